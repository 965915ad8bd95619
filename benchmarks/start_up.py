"""Whole commands beside the bare import of the libraries that they cannot do without."""

import os
import subprocess
import sys
from functools import partial

from benchmarks.measuring import compare, invented_page, scratch_cache
from tests.support.running import COMMAND


def running(*command):
    return partial(subprocess.run, command, check=True, capture_output=True)


def main():
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # with it, the runs would time the compiler
    with scratch_cache() as (reader, _):
        name = reader.import_page(invented_page(1)).article_id
        for arguments, libraries, target in (
            (["--help"], "typer, rich.console", "<= 2.5"),
            (["read", name], "sqlmodel, typer", "<= 1.4"),
        ):
            bare = running(sys.executable, "-c", f"import {libraries}")
            compare(f"{arguments[0]} / import {libraries}", target, running(COMMAND, *arguments), bare, rounds=21)


if __name__ == "__main__":
    main()
