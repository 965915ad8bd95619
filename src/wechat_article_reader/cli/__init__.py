"""The command line: parse arguments, call Reader, print the result. A command imports only what it uses."""

import gc
import sys

from .app import PROGRAM, app
from .output import prepare_streams

# Most of a command's time goes on imports, whose objects are no garbage. Python's default would scan them many times.
_ALLOCATIONS_PER_COLLECTION = 50_000


def main() -> None:
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    prepare_streams()
    app(args=_settings_file_first(sys.argv[1:]) if "--env-file" in " ".join(sys.argv) else None, prog_name=PROGRAM)


def _settings_file_first(arguments: list[str]) -> list[str]:
    """`--env-file` belongs to the program, but people put options after the command."""
    for index, argument in enumerate(arguments):
        if argument.partition("=")[0] == "--env-file":
            end = index + (1 if "=" in argument else 2)
            return arguments[index:end] + arguments[:index] + arguments[end:] if end <= len(arguments) else arguments
    return arguments
