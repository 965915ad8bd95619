"""What the page keeps between starts: JSON files in the `web` folder beside the cache."""

import secrets
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import PlainSerializer, PlainValidator, TypeAdapter

from ..core.domain.errors import StorageError
from ..core.domain.messages import Message, tr

T = TypeVar("T")
_adapter = cache(TypeAdapter)


def _to_json(value: object) -> object:
    if isinstance(value, Message):
        values = {name: _to_json(each) for name, each in value.values.items()}
        return {"text": str(value), "forms": value.forms, "values": values}
    return value if isinstance(value, int | float) else str(value)


def _from_json(stored: Any) -> Any:
    if not isinstance(stored, dict):
        return stored
    message = Message(stored["text"])
    message.forms = tuple(stored["forms"])
    message.values = {name: _from_json(each) for name, each in stored["values"].items()}
    return message


Words = Annotated[str, PlainSerializer(_to_json), PlainValidator(_from_json)]
"""A message that is stored with its template, so that it can still be translated after a restart."""


def load(path: Path, kind: type[T]) -> T | None:
    """Read a value, or None if there is no file. A damaged file is renamed, so that it fails only once."""
    try:
        try:
            value: T = _adapter(kind).validate_json(path.read_bytes())  # type: ignore[arg-type]
        except (ValueError, LookupError) as error:
            aside = path.replace(path.with_suffix(".damaged"))
            raise StorageError(tr("A file of this page was damaged, and was set aside: {path}", path=aside)) from error
    except FileNotFoundError:
        return None
    except OSError as error:
        raise unusable(path, error) from error
    return value


def save(path: Path, kind: type[T], value: T) -> None:
    """Write a value atomically."""
    temporary = path.with_name(f"{secrets.token_hex(6)}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        temporary.write_bytes(_adapter(kind).dump_json(value))  # type: ignore[arg-type]
        temporary.replace(path)
    except OSError as error:
        remove(temporary)
        raise unusable(path, error) from error


def remove(path: Path) -> None:
    """Delete a file if that is possible. Windows refuses while it is being read."""
    with suppress(OSError):
        path.unlink()


def unusable(path: Path, error: OSError) -> StorageError:
    return StorageError(tr("{path} cannot be used: {cause}.", path=path, cause=error.strerror or error))
