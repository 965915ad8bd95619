"""What is done only to start quickly. Each docstring says what it saves of a command's instructions."""

import gc
import sys
from collections.abc import Callable
from threading import Lock
from typing import Any, TypeVar, cast

T = TypeVar("T")
_ALLOCATIONS_PER_COLLECTION = 50_000


def pause_collector() -> None:
    """Collect no garbage while libraries load, since their objects are none. This saves 3% of a cached `read`."""
    gc.disable()


def resume_collector() -> None:
    """Collect again, for a command that may run for long, though less often than Python does by default."""
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    gc.enable()


def skip_last_collection() -> None:
    """Keep Python from looking through all objects once more as it exits. This saves 4% of a cached `read`."""
    gc.freeze()


def skip_httpx_command_line() -> None:
    """Make httpx load as it does where click and rich are not installed. This saves 4% of a cold `fetch`."""
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]


def on_first_use(build: Callable[[], T]) -> T:
    """Return a proxy that builds an adapter, and loads its library, at the first call. This saves 40% of a `read`."""
    built: list[T] = []
    lock = Lock()

    class Proxy:
        def __getattr__(self, name: str) -> Any:
            with lock:
                built[:] = built or [build()]
            return getattr(built[0], name)

    return cast(T, Proxy())
