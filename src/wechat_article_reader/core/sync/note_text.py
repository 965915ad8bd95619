"""Take a note's text apart, and say what in it counts as an edit."""

import hashlib
import html
import re
from dataclasses import dataclass
from typing import Self

from ..projection.export_text import SUMMARY_LABEL

PICTURE_NAME = r"\d{3}-(?P<digest>[0-9a-f]{8})\.[a-z]{3,4}"
"""A picture is named by its place in the article and by the start of its SHA-256: `001-9f86d081.png`."""

_BOM = "\ufeff"
_MATTER = re.compile(r"\s*+---[ \t]*\n(.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_TITLE = re.compile(r"\A\s*+# .*\n\n")
_SUMMARY = re.compile(rf"{_TITLE.pattern}(> \*\*{SUMMARY_LABEL} .*\n(?:>.*\n)*+\n)")
# A path on this machine. Obsidian encodes only spaces, so it may hold brackets: `上篇%20(1).assets/001-9f86d081.png`.
_TARGET = rf"(?P<target>(?:(?:(?!://|!\[|<img)[^\n]){{0,1500}}?(?:[/\\]|%2[fF]))?{PICTURE_NAME})"
_WIKI = re.compile(rf"!\[\[{_TARGET}(?:\\?\|(?P<alt>[^\n]{{0,1500}}?))?\]\](?!\](?!\())")
_MARKDOWN = re.compile(rf"!\[(?P<alt>(?:\\.|[^\[\]\\\n])*+)\]\(<?{_TARGET}>?\)")
_HTML = re.compile(rf'<img src="{_TARGET}" alt="(?P<alt>[^"\n]*+)">')
_EMBEDS = (_WIKI, _MARKDOWN, _HTML)
_FAILED = re.compile(r"【图片未下载：[a-z_\\]+】")


@dataclass(frozen=True, slots=True)
class NoteText:
    matter: str
    """The YAML between the two fences. This and the body have `\\n` for every line end."""
    body: str
    """Without the summary."""
    summary: str = ""
    """The block quote that an export may have after the title. It is carried along as it stands."""
    bom: str = ""
    line_end: str = "\n"

    @classmethod
    def of(cls, data: bytes) -> Self:
        raw = data.decode(errors="surrogateescape")  # bytes that are not UTF-8 are written back as they were
        text = raw.removeprefix(_BOM).replace("\r\n", "\n").replace("\r", "\n")
        matter, body = (found[1], text[found.end() :]) if (found := _MATTER.match(text)) else ("", text)
        summary = ""
        if found := _SUMMARY.match(body):
            summary, body = found[1], body[: found.start(1)] + body[found.end() :]
        return cls(matter, body, summary, _BOM * raw.startswith(_BOM), "\r\n" if "\r\n" in raw else "\n")

    def encode(self) -> bytes:
        body = _TITLE.sub(lambda title: title[0] + self.summary, self.body, count=1)
        text = f"{self.bom}---\n{self.matter}---\n{body}"
        return text.replace("\n", self.line_end).encode(errors="surrogateescape")


def short_hash(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def fingerprint(body: str, revision: str, *, descriptions: bool = True) -> str:
    """Equal for bodies that differ only in what tools change: how a picture is linked, and space at a line's end.

    A picture's description counts, since `![|300](…)` and `![my words](…)` are the user's. So does the revision: to
    paste back what the author took out is an edit.
    """

    def picture(embed: re.Match[str]) -> str:
        alt = html.unescape(embed["alt"] or "").replace("\\", "")
        return f"\0{embed['digest']}{alt if descriptions else ''}\0"

    for pattern in _EMBEDS:
        body = pattern.sub(picture, body)
    return short_hash(revision, "\n".join(line.rstrip(" \t") for line in _FAILED.sub("", body).strip().split("\n")))


def fingerprints(body: str, revision: str) -> set[str]:
    """Those that a body may have while it is unedited. `![[001-9f86d081.png]]` has lost its description."""
    return {fingerprint(body, revision), fingerprint(body, revision, descriptions=False)}


def picture_targets(text: str) -> list[str]:
    """Each link to one of our pictures, as it is written."""
    return [embed["target"] for pattern in _EMBEDS for embed in pattern.finditer(text)]


def relinked(body: str, folder: str) -> str:
    """The body with its pictures linked as an export links them. Obsidian leaves an `<img>` as it is."""

    def link(embed: re.Match[str]) -> str:
        name = embed.string[embed.start("digest") - len("001-") : embed.end("target")]
        return f"![{embed['alt'] or ''}]({folder}/{name})"

    return _WIKI.sub(link, _MARKDOWN.sub(link, body))
