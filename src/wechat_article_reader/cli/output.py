"""Print results to stdout and all else to stderr, safely for any console."""

import functools
import io
import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import typer

from ..core.domain.errors import ReaderError
from ..core.domain.messages import local
from ..core.domain.text import CONTROL
from . import INTERRUPTED
from .advice import advised

PROGRAM = "wechat-article-reader"


def prepare_streams() -> None:
    """A pipe or file gets UTF-8, unless the user chose another encoding that has Chinese.

    What an encoding lacks, such as an emoji in GBK, becomes `&#128512;`, which Markdown reads as the same character.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            was_chosen = "PYTHONIOENCODING" in os.environ and "文".encode(stream.encoding, "ignore")
            stream.reconfigure(encoding=None if stream.isatty() or was_chosen else "utf-8", errors="xmlcharrefreplace")


def say(text: str) -> None:
    print(CONTROL.sub("", local(text)), flush=True)


def notice(text: str) -> None:
    print(CONTROL.sub("", local(text)), file=sys.stderr, flush=True)


def printed_size(lines: Sequence[str]) -> int:
    text = "".join(f"{local(line)}\n" for line in lines).replace("\n", os.linesep)
    return len(text.encode(sys.stdout.encoding, "xmlcharrefreplace"))


def say_json(value: Any) -> None:
    print(json_line(value), flush=True)


def json_line(value: Any) -> str:
    """Return the value on one line. Where the console is not UTF-8 it is all ASCII, the same in any encoding."""
    encoding = sys.__stdout__.encoding if sys.__stdout__ else ""  # a progress bar puts a proxy in sys.stdout
    text = json.dumps(value, ensure_ascii=encoding.lower().replace("-", "") != "utf8")
    return CONTROL.sub(lambda char: f"\\u{ord(char[0]):04x}", text)


def say_table(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Aligned for Chinese too. Nothing is cut, so the longest column should come last."""
    from rich.cells import cell_len

    cells = [
        list(map(local, columns)),
        *(
            ["n/a" if cell is None else local(cell if isinstance(cell, str) else str(cell)) for cell in row]
            for row in rows
        ),
    ]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        say("  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)).rstrip())


def reporting_errors(command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        try:
            command(**arguments)
        except ReaderError as error:
            notice(str(failure := advised(error)))
            if arguments.get("as_json"):
                say_json({"error": failure.as_json()})
            raise typer.Exit(1) from None
        except KeyboardInterrupt:
            raise typer.Exit(INTERRUPTED) from None

    return run


@contextmanager
def progress_bar(total: int | None = None) -> Iterator[Callable[[int, int, str], None]]:
    """A progress callback that draws on stderr if that is a terminal. With a `total` it shows a bar."""
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich import progress
    from rich.console import Console

    columns: list[progress.ProgressColumn] = [
        progress.SpinnerColumn("line"),
        progress.TextColumn("{task.description}", markup=False),
    ]
    columns += [progress.BarColumn(), progress.MofNCompleteColumn()] if total else []
    with progress.Progress(
        *columns, console=Console(stderr=True, soft_wrap=True), transient=True, redirect_stdout=sys.stdout.isatty()
    ) as bar:
        task = bar.add_task("", total=total)

        def show(done: int, of: int, message: str) -> None:
            words = local(message) if total or of <= 2 else f"{local(message)} {done}/{of}"
            bar.update(task, completed=done, total=of if total else None, description=words)

        yield show
