"""Build the package for this system: `python packaging/build.py FOLDER`.

The project and its `package` group must be installed, and not in editable mode.
"""

import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import contents

HERE = Path(__file__).absolute().parent
MAX_MEGABYTES = 80


def freeze(work):
    """Run PyInstaller, and return the folder that it made."""
    options = ["--log-level", "WARN", "--workpath", work / "build", "--distpath", work / "dist"]
    subprocess.run([sys.executable, "-m", "PyInstaller", *options, HERE / "package.spec"], check=True)
    return work / "dist" / contents.NAME


def add_documents(program):
    for name, text in contents.licences().items():
        (path := program / "licences" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text)
    note = (HERE / "note.zh.txt").read_text(encoding="utf-8")
    if sys.platform != "win32":
        note = note.replace(".exe", "")
    (program / "使用说明.txt").write_text(note, encoding="utf-8-sig")  # without the mark, an old Notepad assumes GBK


def zip_up(program, folder):
    folder.mkdir(parents=True, exist_ok=True)
    if sys.platform == "darwin":  # ditto keeps the symbolic links of Python's framework
        archive = folder / f"{contents.NAME}-macos-{platform.machine()}.zip"
        subprocess.run(["ditto", "-c", "-k", "--keepParent", program, archive], check=True)
        return archive
    name = f"{contents.NAME}-{platform.system().lower()}"
    return Path(shutil.make_archive(str(folder / name), "zip", program.parent, program.name))


def main(folder):
    with tempfile.TemporaryDirectory() as work:
        program = freeze(Path(work))
        add_documents(program)
        archive = zip_up(program, Path(folder).absolute())
    megabytes = archive.stat().st_size / 1e6
    print(f"{archive.name}: {megabytes:.1f} MB")
    if megabytes >= MAX_MEGABYTES:
        sys.exit(f"The package must stay under {MAX_MEGABYTES} MB.")


if __name__ == "__main__":
    main(*sys.argv[1:])
