"""Take a note's text apart, and say what in it counts as an edit."""

import hashlib
import html
import re
from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Self

from ..domain.messages import tr
from ..projection.export_text import SUMMARY_LABEL
from .embeds import Embed, with_embeds

NOT_UTF8 = tr("It is not saved as UTF-8, so it cannot be kept up to date. Save it as UTF-8.")
_BOM = "\ufeff"
_FENCE = re.compile(r"^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE)
_ID_KEY = re.compile(r"""article_id["']? *:""")
_CODE_FENCE = re.compile(r"^(?:```|~~~)", re.MULTILINE)
_TITLE = re.compile(r"\A\s*+# .*\n\n")
_SUMMARY = re.compile(rf"{_TITLE.pattern}(> \*\*{SUMMARY_LABEL} .*\n(?:>.*\n)*+\n)")
_FAILURES = "image_failed|image_not_cached|network_error|rate_limited|too_large|unsafe_target|not_attempted"
_FAILED = re.compile(f"【图片未下载：(?:{_FAILURES})】".replace("_", r"\\?_"))


@dataclass(frozen=True, slots=True)
class NoteText:
    """Every part has `\\n` for each line end."""

    matter: str
    """The YAML between the two fences."""
    body: str
    """Without the summary."""
    summary: str = ""
    """The block quote that an export may have after the title. It is carried along as it stands."""
    opening: str = "---\n"
    """The first fence, and all that stands above it: a BOM, a line of the user's, another front matter."""
    closing: str = "---\n"
    line_end: str = "\n"
    is_utf8: bool = field(default=True, compare=False)

    @classmethod
    def of(cls, data: bytes) -> Self:
        raw = data.decode(errors="replace")
        text, line_end = raw.replace("\r\n", "\n").replace("\r", "\n"), "\r\n" if "\r\n" in raw else "\n"
        opening, matter, closing, body = _parts(text)
        summary = ""
        if found := _SUMMARY.match(body):
            summary, body = found[1], body[: found.start(1)] + body[found.end() :]
        return cls(matter, body, summary, opening, closing, line_end, raw.encode() == data)

    def encode(self) -> bytes:
        title = _TITLE.match(self.body)
        start = title.end() if title else 0
        text = self.opening + self.matter + self.closing + self.body[:start] + self.summary + self.body[start:]
        return text.replace("\n", self.line_end).encode()

    @property
    def body_hash(self) -> str:
        """Equal only for bodies that are byte for byte the same."""
        return short_hash("exactly", self.body, self.line_end)


def _parts(text: str) -> tuple[str, str, str, str]:
    """Split a text at the two fences that have `article_id` between them. Without those, it is all body."""
    bom = _BOM * text.startswith(_BOM)
    text = text.removeprefix(bom)
    for first, second in pairwise(_FENCE.finditer(text)):
        matter = text[first.end() : second.start()]
        if _ID_KEY.search(matter) and not in_code(text, first.start()):
            return bom + text[: first.end()], matter, second[0], text[second.end() :]
    return "", "", "", bom + text


def in_code(text: str, position: int) -> bool:
    """Whether the position lies in a code fence, where a front matter is only quoted."""
    return len(_CODE_FENCE.findall(text, 0, position)) % 2 == 1


def short_hash(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def normalised(
    text: str, *, labels: bool = True, retyped: Container[str] = (), digests: Mapping[str, str] | None = None
) -> str:
    """Return the text without what tools change: how our files are linked, and space at a line's end.

    A picture's label counts, since `![|300](…)` and `![my words](…)` are the user's, and so does a `retyped` target.
    With `digests`, a picture at one of those web addresses equals its saved file.
    """

    def neutral(embed: Embed) -> str | None:
        identity = embed.identity or (digests or {}).get(embed.target)
        if not identity or embed.target in retyped:
            return None
        label = html.unescape(embed.label).replace("\\", "")
        return f"\0{identity}{label if labels else ''}\0"

    lines = _FAILED.sub("", with_embeds(text, neutral)).strip().split("\n")
    return "\n".join(line.rstrip(" \t") for line in lines)


def fingerprint(body: str, revision: str, retyped: Container[str] = ()) -> str:
    """Hash a normalised body with its revision, so that to paste back what the author took out is an edit."""
    return short_hash(revision, normalised(body, retyped=retyped))


def fingerprints(body: str, revision: str) -> set[str]:
    """Return those that a body may have while it is unedited. `![[001-9f86d081.png]]` has lost its label."""
    return {short_hash(revision, normalised(body, labels=labels)) for labels in (True, False)}


def has_failed_picture(text: str) -> bool:
    return _FAILED.search(text) is not None


def words_of(body: str) -> str:
    """Return a body without its pictures and players, which depend on what a computer could download."""
    return "".join(_FAILED.sub("", with_embeds(body, lambda _: "")).split())
