"""Read and update a note's front matter. Only the values that change are touched, so all else stays byte for byte."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from ..domain.errors import InvalidFile
from ..domain.messages import tr
from ..domain.port_values import Property, YamlValue
from ..export.seen_at import SEEN_AT, format_time, stated_time
from ..ports import Yaml
from ..projection.export_text import yaml_value
from .note_text import short_hash

# These two say which text the note holds, so they are never the user's.
_SHAPES = {"article_id": r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", "revision": r"[0-9a-f]{16}"}


def stated(yaml: Yaml, matter: str, key: str) -> str | None:
    """Return the `article_id` or `revision`. The usual spelling needs no parser, so broken YAML has it too."""
    shape = _SHAPES[key]
    if found := re.search(rf"""^["']?{key}["']? *:\s*["']?({shape})\b""", matter, re.MULTILINE | re.IGNORECASE):
        return found[1].lower()
    with suppress(InvalidFile):
        value = values_of(yaml, matter).get(key) if key in matter else None
        return value if isinstance(value, str) and re.fullmatch(shape, value) else None
    return None


def values_of(yaml: Yaml, matter: str) -> dict[str, YamlValue]:
    return {key: found.value for key, found in yaml.properties(matter).items()}


def marks(values: Mapping[str, YamlValue]) -> set[str]:
    """Return the hashes that record these values as written: of each key, and of each key with its value."""
    revision = values["revision"]
    return {
        mark for key, value in values.items() for mark in (short_hash(revision, key), short_hash(revision, key, value))
    }


def tag_marks(tags: Sequence[str]) -> set[str]:
    return {short_hash("tags", tag) for tag in tags}


def with_facts(yaml: Yaml, matter: str, revision: str, ours: Mapping[str, YamlValue], written: set[str]) -> str:
    """Bring our values up to date from `revision`. What the user added, changed or took out stays so."""
    present = values_of(yaml, matter)
    changes: dict[str, YamlValue] = {}
    for key in {**present, **ours}:
        as_written = short_hash(revision, key, present.get(key)) in written
        is_ours = as_written if key in present else short_hash(revision, key) not in written
        if key not in ("tags", SEEN_AT) and (is_ours or key in _SHAPES) and present.get(key) != ours.get(key):
            changes[key] = ours.get(key)
    return with_values(yaml, matter, changes)


def with_tags(yaml: Yaml, matter: str, tags: Sequence[str], written: set[str]) -> str:
    """Add each tag that has never been written to this note."""
    if not (wanted := [tag for tag in tags if not tag_marks([tag]) <= written]):
        return matter
    had = values_of(yaml, matter).get("tags", "")
    listed = re.findall(r"[^,\s]+", had) if isinstance(had, str) else had  # `tags: one, two` is an older form
    new = [tag for tag in wanted if listed is not None and tag not in listed]
    return with_values(yaml, matter, {"tags": [*(listed or ()), *new]}) if new else matter


def with_values(yaml: Yaml, matter: str, changes: Mapping[str, YamlValue]) -> str:
    """Set these keys, or remove those whose value is None."""
    if not changes:
        return matter
    present = values_of(yaml, matter)
    for key, value in changes.items():
        matter = _with(matter, key, value, yaml.properties(matter).get(key))
    wanted = {key: value for key, value in {**present, **changes}.items() if value is not None or key not in changes}
    if values_of(yaml, matter) != wanted:  # an alias such as `subject: *title` would follow our value
        raise InvalidFile(tr("Changing one of its keys would change another. Write it without anchors."))
    return matter


def own_keys_retyped(yaml: Yaml, matter: str) -> bool:
    """Whether the user has typed in a value that is always ours, so that to write it anew would lose that."""
    present, time = values_of(yaml, matter), stated_time(matter)
    ours = {key: stated(yaml, matter, key) for key in _SHAPES} | {SEEN_AT: time and format_time(time)}
    return any(present[key] not in (value, "") for key, value in ours.items() if key in present)


def _with(matter: str, key: str, value: YamlValue, old: Property | None) -> str:
    if old is None:
        return matter if value is None else f"{matter}{key}: {yaml_value(value)}\n"
    if value is None:
        return matter[: old.start] + matter[old.end :].lstrip(" ").removeprefix("\n")
    if old.last_item and isinstance(value, list) and isinstance(old.value, list) and key == "tags":
        return _extended(matter, *old.last_item, value[len(old.value) :])
    comments = re.findall(r"(?<=\s)#.*", matter[old.key_end : old.end]) if old.last_item else []
    before = "".join(f"{comment}\n" for comment in comments)  # those between a list's items
    return f"{matter[: old.start]}{before}{matter[old.start : old.key_end]}: {yaml_value(value)}{matter[old.end :]}"


def _extended(matter: str, start: int, end: int, items: list[str]) -> str:
    """Add to a list in its own style: `[a, b]`, or lines that open with `  - `."""
    opening = matter[matter.rfind("\n", 0, start) + 1 : start]
    if opening.strip() != "-":
        return matter[:end] + "".join(f", {yaml_value(item)}" for item in items) + matter[end:]
    end = matter.index("\n", end - 1)
    return matter[:end] + "".join(f"\n{opening.rstrip()} {yaml_value(item)}" for item in items) + matter[end:]
