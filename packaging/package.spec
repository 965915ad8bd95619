"""Tell PyInstaller what to put into the package. It runs this file with `Analysis` and the other names defined."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

from PyInstaller.utils.hooks import copy_metadata

sys.path.insert(0, SPECPATH)
import contents


def folder_of(package):
    return Path(find_spec(package).submodule_search_locations[0])


def comes_with_windows(name, source):
    """Windows 10 has the C runtime, and nothing of Wine's may be shipped."""
    if sys.platform != "win32":
        return False
    return name.lower().startswith(("api-ms-win-", "ucrtbase")) or Path(source).is_relative_to(os.environ["SYSTEMROOT"])


ours = folder_of(contents.PACKAGE)
analysis = Analysis(
    [str(Path(SPECPATH, "start.py"))],
    # These load some of their modules by name.
    hiddenimports=[
        name for package in (contents.PACKAGE, "fastmcp", "rich") for name in contents.modules(folder_of(package))
    ],
    datas=[
        *((str(ours.parent / file), str(file.parent)) for file in contents.data_files(ours)),
        *(folder for each in contents.distributions() for folder in copy_metadata(each.name)),  # for their versions
    ],
    excludes=["tkinter", "setuptools", "pkg_resources", "_distutils_hack"],
)
binaries = [entry for entry in analysis.binaries if not comes_with_windows(*entry[:2])]
# Of the metadata, the rest is licences, which have their own folder, and paths of the machine that built it.
datas = [
    entry
    for entry in analysis.datas
    if ".dist-info" not in entry[0] or entry[0].endswith(("METADATA", "entry_points.txt"))
]
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name=contents.NAME, upx=False)
COLLECT(program, binaries, datas, name=contents.NAME, upx=False)
