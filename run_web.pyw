"""Start the web page by double-click. The first start, and the first after an upgrade, installs into .venv-web.

By itself this has no console, and errors go to run_web.log. run_web.cmd runs it in a window, with `--console`.
Nothing is installed yet when it runs, so it uses the standard library alone.
"""

import gettext
import hashlib
import locale
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

HERE = Path(__file__).absolute().parent
PACKAGE = "wechat_article_reader"
WINDOWS = sys.platform == "win32"
LOG = HERE / "run_web.log"
VENV = HERE / ".venv-web"
PYTHON = VENV / ("Scripts/python.exe" if WINDOWS else "bin/python")
INSTALLED = VENV / "installed.sha256"
LOCK = HERE / "run_web.lock"
NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)
OLDEST_PYTHON = (3, 11)


class CannotStart(Exception):
    """Its text says why, and what to do."""


def tr(text):
    language = os.environ.get("WECHAT_ARTICLE_READER_LANGUAGE") or locale.setlocale(locale.LC_CTYPE)
    chinese = language.lower().startswith(("zh", "chinese"))  # `zh_CN.UTF-8`, or `Chinese (Simplified)_China.936`
    catalogues = HERE / "src" / PACKAGE / "locale"
    return gettext.translation("messages", catalogues, ["zh" if chinese else "en"], fallback=True).gettext(text)


def fingerprint():
    """Changes with any file that is installed. The version number would miss most upgrades of a checkout."""
    digest = hashlib.sha256()
    for path in [HERE / "pyproject.toml", *sorted((HERE / "src").rglob("*"))]:
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(os.fsencode(path.relative_to(HERE)) + b"\0" + path.read_bytes())
    return digest.hexdigest().encode()


def runs(*arguments):
    """Whether .venv-web's Python can do this. It cannot once the Python that it was made from has been removed."""
    try:
        return subprocess.run([PYTHON, *arguments], capture_output=True, creationflags=NO_WINDOW).returncode == 0
    except OSError:
        return False


def is_ready():
    return INSTALLED.is_file() and INSTALLED.read_bytes() == fingerprint() and runs("-c", "pass")


def install():
    """Never an editable install: in a folder with a Chinese name, its .pth file kills Python 3.11 on Chinese Windows.

    pip replaces one that an earlier release left, and an environment that it has killed is made anew.
    """
    print(tr("Setting up. This takes a few minutes, once."), flush=True)
    installing = fingerprint()
    INSTALLED.unlink(missing_ok=True)
    if not runs("-m", "pip", "--version"):
        subprocess.check_call([sys.executable, "-m", "venv", "--clear", VENV])
    # No compiler is needed: pip takes an older release where the newest has no wheel, and PyYAML, which has none
    # for Python 3.11 on Windows on Arm, is built as pure Python.
    pip = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check", "--prefer-binary", HERE]
    if subprocess.call(pip, env={**os.environ, "PYYAML_FORCE_LIBYAML": "0"}):
        raise CannotStart(
            tr("Setting up failed, for the reason above. It needs the internet: check the network or proxy.")
        )
    INSTALLED.write_bytes(installing)


def install_alone():
    """People double-click twice. Windows lets no process remove a file that another holds open."""
    try:
        LOCK.unlink(missing_ok=True)
    except PermissionError:
        raise CannotStart(tr("Another window is already setting up. Wait for that one.")) from None
    with LOCK.open("x"):
        install()
    LOCK.unlink(missing_ok=True)


def serve(python, arguments, **options):
    return subprocess.call([python, "-X", "utf8", "-m", PACKAGE, "web", *arguments], cwd=HERE, **options)


def in_console(arguments):
    try:
        if not is_ready():
            if sys.version_info < OLDEST_PYTHON:
                raise CannotStart(tr("Python 3.11 or newer is needed. Install it from python.org, and start again."))
            install_alone()
        return serve(PYTHON, arguments)
    except (CannotStart, OSError, subprocess.CalledProcessError) as error:
        print(tr("The web page is not running."), error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 0


def without_console(arguments):
    if not VENV.exists() and find_spec(PACKAGE):
        python = sys.executable
    elif is_ready():
        python = PYTHON
    elif WINDOWS:  # installing needs a window to show its progress
        os.startfile(HERE / "run_web.cmd", arguments=subprocess.list2cmdline(arguments))
        return 0
    else:
        return in_console(arguments)
    with LOG.open("a", encoding="utf-8") as log:
        code = serve(python, arguments, stdin=subprocess.DEVNULL, stdout=log, stderr=log, creationflags=NO_WINDOW)
    if code and WINDOWS:
        os.startfile(LOG)  # with no console, this is the only way to be seen
    return code


if __name__ == "__main__":
    sys.exit(in_console(sys.argv[2:]) if sys.argv[1:2] == ["--console"] else without_console(sys.argv[1:]))
