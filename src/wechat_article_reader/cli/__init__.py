"""The command line: parse arguments, call Reader, print the result. A command imports only what it uses."""

import gc
import sys

INTERRUPTED = 130


def main() -> None:
    # A short command's time goes on imports, whose objects are no garbage. Long commands turn this on again.
    gc.disable()
    try:
        from .app import run

        run(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    finally:
        gc.freeze()  # Python would otherwise look through all of them once more as it exits
