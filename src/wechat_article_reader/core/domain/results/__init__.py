"""The results that the library returns, and that the CLI, the web API and MCP give as JSON.

Defining them all would take 4% of a cached `read`, so a module is loaded when one of its names is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ..choices import Format as Format
from ..choices import Look as Look

_MOST_USED_FIRST = ("article", "summary", "export", "batch", "history", "cache", "sync")

if TYPE_CHECKING:
    from .article import *
    from .batch import *
    from .cache import *
    from .export import *
    from .history import *
    from .summary import *
    from .sync import *
else:

    def __getattr__(name: str) -> Any:
        modules = (vars(import_module(f".{each}", __name__)) for each in _MOST_USED_FIRST)
        if name == "__all__":
            return [each for names in modules for each in names if not each.startswith("_")]
        for names in modules:
            if name in names:
                return globals().setdefault(name, names[name])
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
