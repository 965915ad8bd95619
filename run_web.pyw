"""Start the web page by double-click, with no console. Errors go to run_web.log beside this file."""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

HERE = Path(__file__).resolve().parent
LOG = HERE / "run_web.log"
OWN_PYTHON = HERE / ".venv-web" / "Scripts" / "pythonw.exe"


def main() -> int:
    python = str(OWN_PYTHON) if OWN_PYTHON.exists() else sys.executable
    if python == sys.executable and not find_spec("wechat_article_reader") and sys.platform == "win32":
        os.startfile(HERE / "run_web.cmd")  # the first start installs, which needs a window to show its progress
        return 0
    with LOG.open("a", encoding="utf-8") as log:
        command = [python, "-X", "utf8", "-m", "wechat_article_reader", "web", *sys.argv[1:]]
        code = subprocess.call(command, cwd=HERE, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
    if code and sys.platform == "win32":
        os.startfile(LOG)  # with no console, this is the only way to be seen
    return code


if __name__ == "__main__":
    sys.exit(main())
