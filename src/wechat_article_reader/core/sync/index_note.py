"""A note that this program rewrites and the user may add to, with lines of data that a reader does not see.

    3. [第三回](第三回.md) 读过了     ours, with the user's words after it
    我的想法                          the user's, and it stays under the line above
    <!-- wechat-sync 9f86d081 {…} -->  data, after its checksum

The data has a hash of each line that we wrote. All other lines are the user's.
"""

import json
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from .note_text import short_hash

NO_NOTE = "（无笔记 · no note）"
DATA_MARK = "<!-- wechat-sync "
_DATA = re.compile(rf"{DATA_MARK}([0-9a-f]{{8}}) (\{{[^>]*\}}) -->")
# A line is still ours when the series is renumbered, or when Obsidian follows a moved note.
_MAY_CHANGE = re.compile(r"^\d+(?=\. )|(?<=\]\()(?:[^\s\[\]]*\.md|<[^<>]*\.md>)(?=\)$)", re.IGNORECASE)
_CHAPTER = re.compile(rf"\d+\. (?:\[(.*)\]\((.*)\)|(.*){NO_NOTE})")
_MAX_LINE_CHARS = 1_000
_OWN_TOP = re.compile(r'---\nwechat_sync: "?\w+"?\n---\s*')


@dataclass(slots=True)
class _Line:
    """One of ours, with what the user added."""

    text: str
    rest: str = ""
    below: list[str] = field(default_factory=list)


class IndexNote:
    def __init__(self, text: str) -> None:
        self._line_end = "\r\n" if "\r\n" in text else "\n"
        self._lines: list[str] = []
        self._data_lines: list[str] = []
        self.data: dict[str, list[Any]] = defaultdict(list)
        """The values of its lines of data, by kind."""
        for line in text.replace("\r\n", "\n").removesuffix("\n").split("\n"):
            if (found := _DATA.match(line)) and short_hash(found[2])[:8] == found[1]:  # else the user has typed in it
                self._data_lines.append(found[0])
                self._lines += filter(str.strip, [line[found.end() :]])
                for kind, value in json.loads(found[2]).items():
                    self.data[kind].append(value)
            else:
                self._lines.append(line)

    @classmethod
    def new(cls, kind: str) -> Self:
        return cls(f'---\nwechat_sync: "{kind}"\n---\n\n')

    def is_up_to_date(self, lines: Sequence[str], data: Sequence[dict[str, Any]]) -> bool:
        return self._data_lines == _data_lines(lines, data)

    def has_additions(self) -> bool:
        top, ours, end = self._parsed(())
        added = [*end, *(each for line in ours for each in (line.rest, *line.below))]
        return self.was_retyped() or bool("".join(added).strip()) or not _OWN_TOP.fullmatch("\n".join(top))

    def was_retyped(self) -> bool:
        """Whether lines that count as ours differ from what we wrote, so that rewriting them may lose something."""
        return [_digest(line.text for line in self._parsed(())[1])] != self.data["digest"]

    def rewritten(self, lines: Sequence[str], data: Sequence[dict[str, Any]]) -> str:
        """Return the text with these lines and data in place of ours, and all of the user's where it belongs."""
        new = [_Line(line) for line in lines]
        free = defaultdict(list)
        for line in reversed(new):
            free[_key(line.text)].append(line)
        top, old, end = self._parsed(free)
        successors = [same.pop() if (same := free.get(_key(line.text))) else None for line in old]
        unclaimed = {name: line for same in free.values() for line in same for name in _names(line.text)}
        above = top
        for line, successor in zip(old, successors, strict=True):
            renamed = (unclaimed[name] for name in _names(line.text) if name in unclaimed)
            if kept := successor or next((each for each in renamed if not each.rest), None):
                kept.rest, above = line.rest, kept.below
            elif line.rest:
                above += [line.text + line.rest]
            above += line.below
        shown = list(top)
        for line in new:
            shown += ([line.text + line.rest] if line.text or shown[-1:] != [""] else []) + line.below
        text = "\n\n".join(
            filter(None, ("\n".join(part).strip("\n") for part in (shown, end, _data_lines(lines, data))))
        )
        return f"{text}\n".replace("\n", self._line_end)

    def _parsed(self, coming: Iterable[str]) -> tuple[list[str], list[_Line], list[str]]:
        """Return the user's lines above ours, ours, and the user's closing lines."""
        keys = {*" ".join(self.data["lines"]).split(), *coming} - {_key("")}
        found = [_Line("")]
        for line in self._lines:
            if own := _own_part(line, keys):
                found.append(_Line(own, line[len(own) :]))
            else:
                found[-1].below.append(line)
        last = found[-1].below
        cut = last.index("") if "" in last and len(found) > 1 else len(last)
        found[-1].below, end = last[:cut], last[cut:]
        for each in found[1:]:
            each.below = each.below if "".join(each.below).strip() else []
        return found[0].below, found[1:], end


def _own_part(line: str, keys: Container[str]) -> str:
    """Return the start of the line that we wrote, if any."""
    starts = (line[:end] for end in range(min(len(line), _MAX_LINE_CHARS), 0, -1))
    return next((start for start in starts if _key(start) in keys), "")


def _names(line: str) -> list[str]:
    """Return a chapter's link and title. One of them stays when the author renames it, or the user removes its note."""
    found = _CHAPTER.fullmatch(line)
    return [name for name in found.group(2, 1, 3) if name] if found else []


def _key(line: str) -> str:
    return short_hash(_MAY_CHANGE.sub("", line))[:10]


def _digest(lines: Iterable[str]) -> str:
    return short_hash(*filter(None, lines))


def _data_lines(lines: Sequence[str], data: Sequence[dict[str, Any]]) -> list[str]:
    own = {"lines": " ".join(_key(line) for line in lines if line), "digest": _digest(lines)}
    # In ASCII, and without what would end the comment or start a link, a tag or a plugin, it survives any editor.
    texts = (
        re.sub(r"[<>%#]|(?<=\[)\[", lambda char: f"\\u{ord(char[0]):04x}", json.dumps(each)) for each in (own, *data)
    )
    return [f"{DATA_MARK}{short_hash(text)[:8]} {text} -->" for text in texts]
