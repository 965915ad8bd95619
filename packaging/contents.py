"""List what the package holds beyond the modules that PyInstaller finds by following imports."""

import json
import re
import sys
import sysconfig
from importlib.metadata import distribution
from pathlib import Path

NAME = "wechat-article-reader"
PACKAGE = "wechat_article_reader"
_LICENCE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def data_files(package):
    """Return the files in a package's folder that are no code, as paths from its parent."""
    files = (path for path in sorted(package.rglob("*")) if path.is_file())
    return [path.relative_to(package.parent) for path in files if path.suffix not in (".py", ".pyc")]


def modules(package):
    """Return the name of every module in a package's folder."""
    paths = (path.relative_to(package.parent).with_suffix("") for path in sorted(package.rglob("*.py")))
    return [".".join(path.parts).removesuffix(".__init__") for path in paths if path.name != "__main__"]


def distributions():
    """Return this project and all that it needs at run time on this platform, as they are installed."""
    from packaging.requirements import Requirement

    found, seen, waiting = {}, set(), [(NAME, "")]
    while waiting:
        name, extra = wanted = waiting.pop()
        if wanted not in seen:
            seen.add(wanted)
            installed = distribution(name)
            found[installed.name] = installed
            for needed in map(Requirement, installed.requires or ()):
                if not needed.marker or needed.marker.evaluate({"extra": extra}):
                    waiting += [(needed.name, each) for each in ("", *needed.extras)]
    return list(found.values())


def licences():
    """Return the text of each licence, by the path that it gets in the package's `licences` folder."""
    texts = _python_licences()
    for each in (*distributions(), distribution("pyinstaller")):  # the .exe is PyInstaller's loader
        folder = f"{each.name}-{each.version}"
        found = {f"{folder}/{_short(file)}": file.read_binary() for file in each.files if _is_licence(file)}
        # A few wheels have no such file, and name their licence and authors only in their metadata.
        texts |= found or {f"{folder}/METADATA.txt": each.read_text("METADATA").encode()}
    return texts


def _is_licence(file):
    return file.suffix not in (".py", ".pyc") and _LICENCE.search("/".join(file.parts[1:]))


def _short(file):
    """Return `LICENSE` for `a-1.dist-info/licenses/LICENSE`. Explorer cannot unzip a path of over 260 characters."""
    return re.sub(r"^[^/]+\.dist-info/(licenses/)?", "", file.as_posix())


def _python_licences():
    """Python's own file covers the libraries that it comes with. From conda, each of those is a package of its own."""
    texts = {}
    for record in Path(sys.base_prefix).glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        folder = Path(package["extracted_package_dir"], "info", "licenses")
        files = filter(Path.is_file, folder.rglob("*"))
        texts |= {
            f"Python/{package['name']}/{file.relative_to(folder).as_posix()}": file.read_bytes() for file in files
        }
    for folder in (sys.base_prefix, sysconfig.get_path("stdlib")):
        texts |= {f"Python/{file.name}": file.read_bytes() for file in Path(folder).glob("LICENSE*.txt")}
    if not texts:
        raise FileNotFoundError(f"Python's licence is not in {sys.base_prefix}")
    return texts
