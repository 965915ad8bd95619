"""One page of an album's numbered list, as plain text for an agent."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from ..domain.errors import InvalidCursor, next_call
from ..domain.messages import tr
from ..domain.results import Album, Note
from ..domain.text import one_line, quoted, shortened
from .agent_page import UNTRUSTED, AgentPage, size_of

_MAX_TITLE_CHARS = 200


def album_page(album: Album, notes: Sequence[Note], resume: str | None, max_bytes: int) -> AgentPage:
    """`resume` is `item-N`, the position to start at."""
    found = re.fullmatch(r"item-([1-9][0-9]{0,8})", resume.strip() if resume else "item-1")
    if not found or (start := int(found[1]) - 1) >= max(len(album.items), 1):
        message = tr("{resume} is no value of resume. Copy one exactly.", resume=quoted(resume or ""))
        raise InvalidCursor(message, next_call("open_article", source=album.url))
    header = [
        f"# {_line(album.title or 'Album')}",
        f"album of {len(album.items)} articles" + (f" by {_line(album.account)}" if album.account else ""),
        *(f"note: {_line(note.message)}" for note in notes),
        UNTRUSTED,
        "\nIn the author's order, as position. date | title | link. save_articles takes the album's link.",
    ]
    rows = [
        f"{item.position}. {(item.published or '-')[:10]} | {_line(item.title)} | {item.url or '(no link)'}"
        for item in album.items[start:]
    ]
    shown = max(bisect_right(list(accumulate(map(size_of, rows))), max_bytes - sum(map(size_of, header))), 1)
    following = {"source": album.url, "resume": f"item-{start + shown + 1}"} if shown < len(rows) else None
    return AgentPage("\n".join(header + rows[:shown]), following)


def _line(text: str) -> str:
    return shortened(one_line(text), _MAX_TITLE_CHARS)
