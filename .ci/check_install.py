"""Install a wheel or a git URL into a clean environment outside the checkout, and use all three fronts there.

The package for users without Python is built from such an installation, so this also checks its list of data files.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "packaging"))
import contents  # noqa: E402
import smoke  # noqa: E402


def install(requirement, variables):
    venv.create("env", with_pip=True)
    scripts = Path("env", "Scripts" if os.name == "nt" else "bin").absolute()
    for arguments in (["install", "--quiet", requirement], ["check"]):
        subprocess.run([scripts / "python", "-m", "pip", *arguments], check=True, env=variables)
    return scripts / contents.NAME


def check_data_files():
    tracked = subprocess.check_output(["git", "ls-files", "-z", "--", ":!*.py"], cwd=ROOT / "src", encoding="utf-8")
    listed = contents.data_files(next(Path("env").glob(f"**/site-packages/{contents.PACKAGE}")))
    missing = set(tracked.split("\0")[:-1]) - {file.as_posix() for file in listed}
    assert tracked and not missing, f"The package would lack {sorted(missing)}"


def main(source):
    requirement = source if "://" in source else str(Path(source).resolve())
    with_own_proxy = dict(os.environ)
    with smoke.scratch_folder() as stand_in:
        command = install(requirement, with_own_proxy)
        check_data_files()
        smoke.check_fronts(command, stand_in)
    print(f"The CLI, the web page and the MCP server work when installed from {source}")


if __name__ == "__main__":
    main(sys.argv[1])
