"""The command line: parse arguments, call Reader, print the result. A command imports only what it uses."""

import sys

from .. import startup

INTERRUPTED = 130


def main() -> None:
    startup.pause_collector()
    try:
        from .app import run

        run(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    finally:
        startup.skip_last_collection()
