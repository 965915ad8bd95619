"""Run a command from this checkout: `python run.py fetch "LINK"`.

The first run, and the first after an upgrade, installs into .venv-web from the index that is set for pip or uv.
"""

import runpy
import sys
from pathlib import Path

if __name__ == "__main__":
    launcher = runpy.run_path(str(Path(__file__).with_name("run_web.pyw")))
    sys.exit(launcher["run_command"](sys.argv[1:]))
