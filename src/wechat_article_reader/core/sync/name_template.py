"""Name a new note from the user's template. The fields are article text, so they never add or leave a folder."""

import re
from pathlib import PureWindowsPath

from ..domain.errors import InvalidArgument
from ..domain.messages import tr
from ..domain.metadata import Metadata
from ..domain.results import Album, FolderOptions
from ..domain.text import CONTROL, quoted
from ..export.names import MAX_STEM_BYTES, MAX_STEM_CHARS, safe_stem
from ..ports import Files
from ..projection.export_text import UNTITLED

FIELDS = ("title", "date", "year", "account", "author", "album", "id", "position")
MAX_TEMPLATE_CHARS = 200

_FIELD = re.compile(r"\{([^{}]*)\}")
# Windows opens no longer path unless it is told to, and a note's longest path is that of its pictures.
_MAX_PATH_CHARS = 259 - len("/ (9f86d081).assets/001-9f86d081.webp")
_MIN_FIELD_CHARS = 16


def checked_template(template: str) -> str:
    known = " ".join(f"{{{name}}}" for name in FIELDS)
    wrong = [field[0] for field in _FIELD.finditer(template) if field[1] not in FIELDS]
    if wrong := wrong or re.findall("[{}]", _FIELD.sub("", template)):
        message = tr(
            "The name has the unknown field {field}. The fields are {known}.", field=quoted(wrong[0]), known=known
        )
        raise InvalidArgument(message)
    return checked_path(template.removesuffix(".md")).removeprefix(".") or FolderOptions.name


def checked_path(path: str) -> str:
    """Return a path below the folder, with `/`. The folder itself is `.`, and an empty path stays empty."""
    parsed = PureWindowsPath(path.strip())
    if parsed.anchor or parsed.parts[:1] == ("~",) or any(part.strip().startswith(".") for part in parsed.parts):
        raise InvalidArgument(
            tr("{path} must be relative to the folder, and no part of it may start with a dot.", path=quoted(path))
        )
    if len(path) > MAX_TEMPLATE_CHARS or CONTROL.search(path):
        limit = MAX_TEMPLATE_CHARS
        raise InvalidArgument(
            tr("{path} has control characters, or more than {limit} characters.", path=quoted(path), limit=limit)
        )
    return parsed.as_posix() if path.strip() else ""


def note_name(
    files: Files, template: str, article_id: str, metadata: Metadata, place: tuple[Album, int] | None, root: str
) -> str:
    """Return the path below `root`, without a suffix. Long fields are cut until it fits on every system.

    `place` is the followed album that lists the article, and its position there.
    """
    album, position = place or (metadata.album, None)
    fields = {
        "title": metadata.title or UNTITLED,
        "date": metadata.date,
        "year": (metadata.date or "")[:4],
        "account": metadata.account,
        "author": metadata.author,
        "album": album and album.title,
        "position": position and f"{position:03}",
    }
    for limit in range(MAX_STEM_CHARS, _MIN_FIELD_CHARS - 1, -1):
        values = {name: str(value or "")[:limit] for name, value in fields.items()} | {"id": article_id}
        *folders, stem = (part.format_map(values).strip() for part in template.split("/"))
        parts = [*filter(None, folders), stem or UNTITLED]  # `{album}/{title}` without an album is `{title}`
        fits = all(len(part) <= MAX_STEM_CHARS and len(part.encode()) <= MAX_STEM_BYTES for part in parts)
        if fits and len(root + "/".join(parts)) <= _MAX_PATH_CHARS:
            break
    return "/".join(safe_stem(files, part) for part in parts)
