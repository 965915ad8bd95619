"""The plain text of the lean tools' results. The last line is always ours: `end`, or the next call's arguments."""

import base64
from bisect import bisect_right
from collections import Counter
from itertools import accumulate, groupby
from pathlib import PurePath

from mcp.types import ContentBlock, ImageContent, TextContent

from ..core.domain.results import Arguments, BookExport, Diff, Export, History, Listed, RunResult
from ..core.domain.text import one_line, quoted, shortened
from ..core.images.gallery import Gallery, View
from ..core.read.agent_markdown import mark
from ..core.read.agent_page import UNTRUSTED, size_of
from ..core.read.diff import marked
from ..core.read.handles import resume_at
from ..core.read.history_words import described
from ..core.read.search import Found, Hit
from .advice import worded
from .budget import as_text

MAX_HITS = 1_000
_MAX_LINE_CHARS = 3_000
_SAID = ("images_failed", "media_failed", "summary_outdated", "paid_preview", "chapter_incomplete")
_HITS_CHARS, _REST_CHARS = 1_450, 250


def text(words: str) -> TextContent:
    return TextContent(type="text", text=words)


def image(data: bytes, media_type: str) -> ImageContent:
    return ImageContent(type="image", data=base64.b64encode(data).decode(), mime_type=media_type)


def last_line(following: Arguments | None) -> str:
    return f"next: {as_text(following)}" if following else "end"


def hits(found: Found, source: str) -> str:
    """Under 2,000 characters. If the hits need more, a paragraph shows only its first, and the rest are counted."""
    if not found.total:
        lines = ["0 hits. The text is one phrase, so try a single word. Text inside pictures is not searched."]
        if found.nearest:
            lines += [f"The nearest passage, which is no match. {UNTRUSTED}"]
            lines += _hit_lines([found.nearest], found.reading_revision, source)
        return "\n".join([*lines, "end"])
    shown = found.hits
    if len(lines := _hit_lines(shown, found.reading_revision, source)) < found.total:
        shown = [next(group) for _, group in groupby(found.hits, lambda hit: hit.cursor)]
        lines = _hit_lines(shown, found.reading_revision, source)
    count = f"{found.total} hit{'s' * (found.total > 1)}"
    if len(lines) < found.total:
        count += f", of which {len(lines)} shown, one for each paragraph"
        if rest := Counter(hit.section_title for hit in found.hits if hit.cursor > shown[len(lines) - 1].cursor):
            places = ", ".join(f"{number} in {quoted(title)}" for title, number in rest.items())
            lines.append(shortened(f"Further on: {places}", _REST_CHARS))
    return "\n".join([f"{count}. open_article with a hit's arguments reads from there. {UNTRUSTED}", *lines, "end"])


def _hit_lines(hits: list[Hit], reading_revision: str, source: str) -> list[str]:
    """As many as fit: each hit's words and the arguments that read from there, under its section's title."""
    lines, section = [], None
    for hit in hits:
        title = f"In {quoted(hit.section_title)}:\n" if hit.section_title != section else ""
        arguments = {"source": source, "resume": resume_at(reading_revision, hit.cursor)}
        lines.append(f"{title}- {hit.snippet} {as_text(arguments)}")
        section = hit.section_title
    return lines[: bisect_right(list(accumulate(map(len, lines))), _HITS_CHARS)]


def pictures(gallery: Gallery) -> list[ContentBlock]:
    blocks: list[ContentBlock] = []
    for view in gallery.views:
        blocks.append(text(_label(view)))
        blocks += [] if view.failure else [image(view.data, view.media_type)]
    return [*blocks, text(f"{UNTRUSTED}\n{last_line(gallery.next)}")]


def _label(view: View) -> str:
    words = [mark(view.number)]
    words += [f"part {view.part} of {view.parts}"] * (view.parts > 1) + ["(animated; first frame)"] * view.animated
    if error := view.failure:
        words.append(
            f"{error} {'Call view_images for it again later.' if error.retryable else 'A retry will not help.'}"
        )
    return one_line(" ".join([*words, view.image.caption or ""]))


def articles(items: dict[str, Listed], total: int, asked: Arguments, room: int) -> str:
    """`items` are by their short ids, and `asked` has the call's arguments."""
    if not items:
        return f"No articles here: {total} in the cache match. open_article adds one by its link.\nend"
    lines = [_row(name, item) for name, item in items.items()]
    shown = bisect_right(list(accumulate(map(size_of, lines))), room)
    first, end = asked["offset"], asked["offset"] + shown
    opening = f"Cached articles {first + 1} to {end} of {total}, as id | published | account | title. {UNTRUSTED}"
    return "\n".join([opening, *lines[:shown], last_line(asked | {"offset": end} if end < total else None)])


def _row(name: str, item: Listed) -> str:
    cells = (name, (item.published or "")[:10], item.account, item.title)
    gone = f" ({item.gone.code})" if item.gone else ""
    return " | ".join(shortened(one_line(cell or "-"), 120) for cell in cells) + gone


def changes(history: History, diff: Diff, room: int) -> str:
    """The history and then the changes. Where there are too many, the oldest entries and the last changes go."""
    entries = [f"- {each.at} {each.revision or each.code}: {described(each)}" for each in history.history]
    lines = ["Revisions, oldest first:", *_fitting(entries[::-1], room // 4, "earlier entries")[::-1]]
    if diff.from_revision is None:
        return "\n".join([*lines, "There is no earlier revision. open_article with refresh looks for a change.", "end"])
    count = f"{len(diff.changes)} change{'s' * (len(diff.changes) != 1)}"
    lines.append(f"\nFrom {diff.from_revision} to {diff.to_revision}: {count}, as [-old-]{{+new+}}. {UNTRUSTED}")
    changed = [f"- In {quoted(each.section_title)}: {marked(each)}" for each in diff.changes]
    rest = "more changes; open_article with revision reads either text whole"
    return "\n".join([*lines, *_fitting(changed, room - sum(map(size_of, lines)), rest), "end"])


def saved(result: RunResult, files: list[Export], room: int) -> str:
    """The counts and the place, then each failure and all that the files lack."""
    made: list[Export | BookExport] = [result.book] if result.book else [*{each.path: each for each in files}.values()]
    lines = [f"{len(result.article_ids)} saved, {len(result.failures)} failed. {UNTRUSTED}"]
    if made:
        lines.append(f"path: {made[0].path if len(made) == 1 else PurePath(made[0].path).parent}")
    for kind in ("images", "media"):
        done, failed = (sum(getattr(each, f"{kind}_{name}") for each in made) for name in ("saved", "failed"))
        lines += [f"{kind}: {done} saved, {failed} failed"] if done or failed else []
    said = [f"note: {note.message}" for note in result.notes]
    said += ["note: The file lacks the articles that failed."] if result.book and result.failures else []
    said += [f"failed: {each.title or ''} [{each.input}] {worded(each.error)}" for each in result.failures]
    for each in made:
        notes = (note for note in each.content_notes if note.code in _SAID)
        said += [f"note: {PurePath(each.path).name}: {note.message}" for note in notes]
    causes = ", ".join(
        f"{code} {count}" for code, count in Counter(each.error.code for each in result.failures).items()
    )
    return "\n".join([*lines, *_fitting(said, room - sum(map(size_of, lines)), f"more lines ({causes})"), "end"])


def _fitting(lines: list[str], room: int, rest: str) -> list[str]:
    """Each on one line, so that no article can forge the last line; and a count of those that do not fit."""
    lines = [shortened(one_line(line), _MAX_LINE_CHARS) for line in lines]
    shown = bisect_right(list(accumulate(map(size_of, lines))), room - _REST_CHARS)
    return lines[:shown] + [f"(and {len(lines) - shown} {rest})"] * (shown < len(lines))
