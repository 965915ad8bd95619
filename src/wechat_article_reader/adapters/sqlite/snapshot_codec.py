"""A Snapshot as the cache stores it: its fields as JSON, compressed."""

import json
import zlib
from dataclasses import asdict
from typing import Any

from ...core.domain.metadata import AlbumRef, Metadata
from ...core.domain.snapshot import Snapshot

SNAPSHOT_VERSION = 2


def pack(snapshot: Snapshot) -> bytes:
    return zlib.compress(json.dumps({"version": SNAPSHOT_VERSION, **asdict(snapshot)}, ensure_ascii=False).encode())


def unpack(blob: bytes) -> Snapshot | None:
    """None if it is damaged. Fields that a later version has added are passed over."""
    try:
        stored = json.loads(zlib.decompress(blob))
        metadata = _fields_of(Metadata, stored["metadata"])
        metadata["album"] = AlbumRef(**album) if (album := metadata.get("album")) else None
        return Snapshot(**_fields_of(Snapshot, stored | {"metadata": Metadata(**metadata)}))
    except (zlib.error, ValueError, TypeError, KeyError):
        return None


def _fields_of(kind: Any, stored: dict[str, Any]) -> dict[str, Any]:
    return {name: _frozen(value) for name, value in stored.items() if name in kind.__dataclass_fields__}


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
