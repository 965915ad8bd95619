"""Change some lines of a settings file, and keep all the others as they are."""

import io
import os
import tempfile
from collections.abc import Mapping
from pathlib import Path

from dotenv.parser import parse_stream

from ..core.domain.errors import InvalidSettings
from ..core.domain.messages import tr


def write_settings(file: Path, values: Mapping[str, str]) -> None:
    """All values are written or none, into a file that only its owner can read. Names are in capitals."""
    try:
        file = file.resolve()
        file.parent.mkdir(parents=True, exist_ok=True)
        _replace(file, _changed(file.read_text(encoding="utf-8-sig") if file.exists() else "", values))
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InvalidSettings(tr("The settings cannot be saved in {path}: {cause}.", path=file, cause=cause)) from None


def _changed(text: str, values: Mapping[str, str]) -> str:
    kept = "".join(
        line.original.string for line in parse_stream(io.StringIO(text)) if (line.key or "").upper() not in values
    )
    escaped = {name: value.replace("\\", "\\\\").replace("'", "\\'") for name, value in values.items()}
    added = "".join(f"{name}='{value}'\n" for name, value in escaped.items())
    return f"{kept.rstrip()}\n{added}".lstrip()


def _replace(file: Path, text: str) -> None:
    handle, name = tempfile.mkstemp(dir=file.parent)  # private from its first moment
    try:
        with os.fdopen(handle, "w", encoding="utf-8") as temporary:
            temporary.write(text)
        Path(name).replace(file)
    finally:
        Path(name).unlink(missing_ok=True)
