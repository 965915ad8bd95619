"""Tell what this program wrote in a note that the folder does not remember: an export, or a note from another machine.

There are two proofs. The note's body is today's Markdown of its revision; or, with the front matter and the links put
back as an export writes them, the file has a digest that the cache recorded. Without either, the body is the user's.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from urllib.parse import quote

from ..domain.port_values import YamlValue
from ..export.names import as_link
from ..projection.export_text import yaml_value
from .front_matter import marks
from .note_text import NoteText, fingerprint, fingerprints, relinked

# Every export has had these where the article states them, so a note without one has lost it by the user's hand.
_FIRST_KEYS = ("title", "account", "author", "published", "source", "read_more", "article_id", "revision", "notes")


def proven_ours(
    note: NoteText,
    values: Mapping[str, YamlValue],
    today: Mapping[str, YamlValue],
    bodies: Iterable[str],
    digests: set[str],
    assets: Sequence[str],
) -> set[str]:
    """Hashes for `Known.written`.

    `values` are the note's front matter, and `assets` names the folders that hold its pictures. `today` and `bodies`
    are what an export of its revision would have now.
    """
    revision = str(today["revision"])
    for exported, text in _as_exported(note, values, today, assets) if digests else ():
        if hashlib.sha256(text.encode()).hexdigest() in digests:
            return marks(exported) | fingerprints(note.body, revision)
    ours = marks({key: value for key, value in today.items() if key in values or key in _FIRST_KEYS})
    own, unedited = fingerprint(note.body, revision), (fingerprints(body, revision) for body in bodies)
    return ours | next((prints for prints in unedited if own in prints), set())


def _as_exported(
    note: NoteText, values: Mapping[str, YamlValue], today: Mapping[str, YamlValue], assets: Sequence[str]
) -> Iterator[tuple[dict[str, YamlValue], NoteText]]:
    """Each file that the note may have been before the user tagged, changed or moved it."""
    links = {link for name in assets for link in (as_link(name), _as_first_linked(name))}
    bodies = {f"\n{body.strip(chr(10))}\n" for body in (note.body, *(relinked(note.body, link) for link in links))}
    untouched = {key: values[key] for key in ("article_id", "revision", "notes") if key in values}
    forms = (_FIRST_KEYS, _as_first_written), (today, yaml_value)
    for (keys, write), stated, body in product(forms, (values, {**today, **untouched}), bodies):
        exported = {key: value for key in keys if (value := stated.get(key)) is not None}
        matter = "".join(f"{key}: {write(value)}\n" for key, value in exported.items())
        yield dict(exported), replace(note, matter=matter, body=body, bom="", line_end="\n")


def _as_first_written(value: str | list[str]) -> str:
    """Version 0.1 wrote plain JSON."""
    return json.dumps(value, ensure_ascii=False)


def _as_first_linked(name: str) -> str:
    """Version 0.1 percent-encoded all but letters and digits."""
    return "".join(char if char.isalnum() else quote(char) for char in name)
