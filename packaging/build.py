"""Build the package for this system: `python packaging/build.py FOLDER`.

The project and its `package` group must be installed, and not in editable mode.
"""

import platform
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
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


def start_up_ratio(program, runs=15):
    """Return the median ratio of the time that `--help` takes in the package to that in the installed project."""

    def seconds(*command):
        started = time.perf_counter()
        subprocess.run([*command, "--help"], input=b"", capture_output=True, check=True)
        return time.perf_counter() - started

    pairs = ((seconds(program / contents.NAME), seconds(sys.executable, "-m", contents.PACKAGE)) for _ in range(runs))
    return statistics.median(packaged / installed for packaged, installed in pairs)


def main(folder):
    with tempfile.TemporaryDirectory() as work:
        program = freeze(Path(work))
        add_documents(program)
        archive = zip_up(program, Path(folder).absolute())
        ratio = start_up_ratio(program)
    megabytes = archive.stat().st_size / 1e6
    print(f"{archive.name}: {megabytes:.1f} MB. --help takes {ratio:.2f} times as long as when installed.")
    if megabytes >= MAX_MEGABYTES:
        sys.exit(f"The package must stay under {MAX_MEGABYTES} MB.")


if __name__ == "__main__":
    main(*sys.argv[1:])
