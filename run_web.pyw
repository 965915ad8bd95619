"""Start the web page by double-click. The first start, and the first after an upgrade, installs into .venv-web.

By itself this has no console, and errors go to run_web.log. run_web.cmd runs it in a window, with `--console`.
run.py uses the same installation for the other commands.
Nothing is installed yet when it runs, so it uses the standard library alone.
"""

import gettext
import hashlib
import locale
import os
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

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
    for path in [HERE / "pyproject.toml", HERE / "uv.lock", *sorted((HERE / "src").rglob("*"))]:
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


def read_toml(path):
    import tomllib  # here, so that a Python too old to have it is still told so

    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.is_file() else {}
    except ValueError as error:
        raise CannotStart(f"{path}: {error}") from None


def uv_index_in_environment():
    for name in ("UV_DEFAULT_INDEX", "UV_INDEX_URL", "UV_INDEX"):
        if indexes := os.environ.get(name, "").split():
            return re.sub(r"^[\w.-]+=", "", indexes[0])  # `mirror=https://...` gives it a name
    return None


def uv_settings_files():
    """Return the files that uv reads, the strongest first."""
    get = os.environ.get
    if named := get("UV_CONFIG_FILE"):
        return [Path(named)]
    if WINDOWS:
        folders = [get("APPDATA"), get("PROGRAMDATA")]
    else:
        user = get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
        folders = [user, *(get("XDG_CONFIG_DIRS") or "/etc/xdg").split(":"), "/etc"]
    return [HERE / "uv.toml", *(Path(folder, "uv", "uv.toml") for folder in folders if folder)]


def uv_index_in_files():
    for settings in map(read_toml, uv_settings_files()):
        indexes = [index for index in settings.get("index", []) if not index.get("explicit")]
        addresses = [index.get("url") for index in indexes if index.get("default")]
        addresses += [settings.get("index-url"), settings.get("pip", {}).get("index-url")]
        addresses += [index.get("url") for index in indexes]
        if address := next(filter(None, addresses), None):
            return address
    return None


def uv_index():
    """Return the index that is set for uv, unless one is set for pip. For both, a variable outranks a file."""
    if os.environ.get("PIP_INDEX_URL"):
        return None
    if address := uv_index_in_environment():
        return address
    pip_settings = subprocess.run([PYTHON, "-m", "pip", "config", "list"], capture_output=True).stdout
    return None if b".index-url=" in pip_settings else uv_index_in_files()


def pip_install(index=None):
    """Install the checkout from this index or else from pip's own, and return whether that worked."""
    # The lock file's addresses would defeat a mirror, so only its versions are used. They are upper bounds: pip takes
    # an older release where a mirror lags or there is no wheel, and so needs no compiler. PyYAML, which has no wheel
    # for Python 3.11 on Windows on Arm, is built as pure Python.
    packages = read_toml(HERE / "uv.lock").get("package", [])  # of two releases of one package, the newer is last
    locked = {each["name"]: each["version"] for each in packages if "editable" not in each.get("source", {})}
    (bounds := VENV / "constraints.txt").write_text("".join(f"{name}<={locked[name]}\n" for name in locked), "utf-8")
    variables = {**os.environ, "PYYAML_FORCE_LIBYAML": "0"}
    if index:
        variables["PIP_INDEX_URL"] = index
        if index.startswith("http://"):  # uv takes such an index as it is, and pip only when told to
            variables["PIP_TRUSTED_HOST"] = urlsplit(index).netloc.rpartition("@")[2]
    options = ["--disable-pip-version-check", "--prefer-binary", "--no-compile", "--constraint", bounds]
    return subprocess.call([PYTHON, "-m", "pip", "install", *options, HERE], env=variables, stdout=sys.stderr) == 0


def install():
    """Never an editable install: in a folder with a Chinese name, its .pth file kills Python 3.11 on Chinese Windows.

    pip replaces one that an earlier release left, and an environment that it has killed is made anew.
    """
    installing = fingerprint()
    INSTALLED.unlink(missing_ok=True)
    if not runs("-m", "pip", "--version"):
        subprocess.check_call([sys.executable, "-m", "venv", "--clear", VENV], stdout=sys.stderr)
    index = uv_index()  # it may hold only a company's own packages, so pip's is tried after it
    if not ((index and pip_install(index)) or pip_install()):
        raise CannotStart(
            tr("Setting up failed, for the reason above. It needs the internet: check the network or proxy.")
        )
    INSTALLED.write_bytes(installing)


def install_alone(messages):
    """People double-click twice. Windows lets no process remove a file that another holds open."""
    try:
        LOCK.unlink(missing_ok=True)
    except PermissionError:
        raise CannotStart(tr("Another window is already setting up. Wait for that one.")) from None
    with LOCK.open("x"):
        print(tr("Setting up. This takes a few minutes, once."), file=messages, flush=True)
        install()
    LOCK.unlink(missing_ok=True)


def serve(python, arguments, **options):
    return subprocess.call([python, "-X", "utf8", "-m", PACKAGE, "web", *arguments], cwd=HERE, **options)


def make_ready(messages):
    if not is_ready():
        if sys.version_info < OLDEST_PYTHON:
            raise CannotStart(tr("Python 3.11 or newer is needed. Install it from python.org, and start again."))
        install_alone(messages)


def run_command(arguments):
    """Run any command, in the caller's folder. Only its result goes to stdout."""
    try:
        make_ready(sys.stderr)
        return subprocess.call([PYTHON, "-P", "-m", PACKAGE, *arguments])
    except (CannotStart, OSError, subprocess.CalledProcessError) as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def in_console(arguments):
    try:
        make_ready(sys.stdout)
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
