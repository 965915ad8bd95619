"""Results as a person reads them."""

import shlex
import sys
from pathlib import Path

from ..core.domain.messages import chain, tr, tr_n
from ..core.domain.results import Article, Note, OutlineLine, Page, Summary
from ..core.domain.text import one_line, shortened
from .output import PROGRAM, notice, say, say_table

MARKS = {
    "new": tr("new"),
    "changed": tr("changed"),
    "unchanged": tr("unchanged"),
    "cached": tr("cached"),
    "gone": tr("gone"),
}
_LINE_CHARS = 60


def show_article(article: Article) -> None:
    say(article.title or tr("(no title)"))
    if byline := " · ".join(filter(None, (article.account, article.author, article.published))):
        say(byline)
    words = tr_n("{count:,} word", "{count:,} words", article.word_count)
    facts = chain(article.kind, words, tr_n("{count} image", "{count} images", article.image_count), separator=", ")
    say(chain(article.article_id, facts, "" if article.status == "cached" else MARKS[article.status], separator="  "))
    if article.status == "changed":
        notice(tr("See what changed: {command}", command=f"{PROGRAM} diff {article.article_id[:8]}"))
    if gone := article.gone:
        notice(
            tr("Gone from WeChat since {day} ({code}). This is the cached copy.", day=gone.since[:10], code=gone.code)
        )


def show_details(article: Article) -> None:
    show_article(article)
    album = chain(article.album.title or "", article.album.url) if article.album else None
    labels = (tr("Source"), tr("Read more"), tr("Album"), tr("Cover"), tr("Description"))
    for label, value in zip(
        labels, (article.url, article.read_more_url, album, article.cover, article.description), strict=True
    ):
        if value:
            say(chain(label, value, separator=": "))
    say(chain("\n", tr("Outline (start cursor, title, characters)"), separator=""))
    for section in article.sections_page.items:
        say(f"{section.start_cursor:>6}  {'  ' * (section.level - 2)}{section.title}  ({section.chars:,})")
    if article.images_page.items:
        say(chain("\n", tr("Images"), separator=""))
    for image in article.images_page.items:
        say(f"  {image.image_id}  {image.url}  {image.caption or ''}".rstrip())
    for page in (article.sections_page, article.images_page):
        if page.next:
            notice(
                tr("Only {shown:,} of {total:,} items of a list are shown.", shown=len(page.items), total=page.total)
            )
    say(
        chain(
            "\n",
            tr("Revisions (first seen, last seen; now reading {revision})", revision=article.reading_revision),
            separator="",
        )
    )
    for revision in article.revisions:
        say(f"  {revision.revision}  {revision.first_seen_at}  {revision.last_seen_at}")


def show_candidates(lines: list[OutlineLine]) -> None:
    if not lines:
        return notice(tr("No line of this article is tagged, numbered or styled like a heading."))
    rows = [("#" * (line.level or 0) or "-", line.rule, shortened(one_line(line.text), _LINE_CHARS)) for line in lines]
    say_table((tr("LEVEL"), tr("RULE"), tr("LINE")), rows)
    say("")
    for rule, why in {line.rule: line.why for line in lines}.items():
        say(chain(rule, why, separator=": "))
    return None


def note_line(note: Note) -> str:
    return tr("note ({code}): {message}", code=note.code, message=note.message)


def show_notes(notes: list[Note]) -> None:
    for note in notes:
        notice(note_line(note))


def show_summary(summary: Summary) -> None:
    say(tr("Summary, written by {model}:", model=summary.model))
    say(f"\n{summary.summary}\n")
    for index, point in enumerate(summary.key_points):
        say(
            chain(
                f"{index + 1}. {point.text}",
                "" if point.has_evidence else tr("[no evidence found in the article]"),
                separator="  ",
            )
        )
        for found in summary.evidence:
            if found.point == index:
                say(
                    tr(
                        "   > {quote}  ({section}, cursor {cursor})",
                        quote=one_line(found.quote),
                        section=found.section_title,
                        cursor=found.cursor,
                    )
                )
    if summary.dropped_quotes:
        notice(
            tr_n(
                "{count} quote from the model did not pass the check, and was dropped.",
                "{count} quotes from the model did not pass the check, and were dropped.",
                summary.dropped_quotes,
            )
        )


def next_command(page: Page, default_max_chars: int, env_file: Path | None, max_bytes: int | None) -> str | None:
    """Of the article it holds only ids and numbers, so no article can put words into it."""
    if not (read := page.next_read):
        return None
    words = [PROGRAM, "read", page.article_id, "--cursor", read["cursor"]]
    words += ["--expected-reading-revision", page.reading_revision]
    if "section_start_cursor" in read:
        words += ["--section-start-cursor", read["section_start_cursor"]]
    if read["max_chars"] != default_max_chars:
        words += ["--max-chars", read["max_chars"]]
    if max_bytes:
        words += ["--max-bytes", max_bytes]
    if "revision" in read:
        words += ["--revision", page.revision]
    if env_file:
        words += ["--env-file", f'"{env_file}"' if sys.platform == "win32" else shlex.quote(str(env_file))]
    return " ".join(map(str, words + ["--images"] * read["include_images"]))
