"""Read WeChat official-account articles as Markdown. The public names are loaded on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from . import errors, results
    from .bootstrap import open_reader
    from .core.domain.errors import ReaderError
    from .core.domain.results import Article, Export, Page, Picture, Summary
    from .core.export.edition import to_markdown
    from .core.export.options import ExportOptions
    from .core.export.target import Target
    from .core.ingest.selection import Selection
    from .core.reader import Reader

__version__ = "0.1.0"
__all__ = [
    "Article", "Export", "ExportOptions", "Page", "Picture", "Reader", "ReaderError", "Selection", "Summary", "Target",
    "errors", "open_reader", "results", "to_markdown",
]  # fmt: skip

_HOMES = {
    "open_reader": ".bootstrap",
    "to_markdown": ".core.export.edition",
    "ExportOptions": ".core.export.options",
    "Selection": ".core.ingest.selection",
    "Target": ".core.export.target",
    "Reader": ".core.reader",
    "ReaderError": ".core.domain.errors",
}


def __getattr__(name: str) -> Any:
    if name in ("errors", "results"):
        return import_module(f".{name}", __name__)
    if name in __all__:
        return getattr(import_module(_HOMES.get(name, ".core.domain.results"), __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
