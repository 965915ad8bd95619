"""Results as a person reads them."""

import shlex
import sys
from pathlib import Path

from ..core.domain.results import Article, Note, Page, Summary
from ..core.domain.text import one_line
from .output import PROGRAM, notice, say


def show_article(article: Article) -> None:
    say(article.title or "(no title)")
    if byline := " · ".join(filter(None, (article.account, article.author, article.published))):
        say(byline)
    say(f"{article.article_id}  {article.kind}, {article.word_count:,} words, {article.image_count} image(s)")


def show_details(article: Article) -> None:
    show_article(article)
    for label, url in (("Source", article.url), ("Read more", article.read_more_url)):
        if url:
            say(f"{label}: {url}")
    say("\nOutline (start cursor, title, characters)")
    for section in article.sections_page.items:
        say(f"{section.start_cursor:>6}  {'  ' * (section.level - 2)}{section.title}  ({section.chars:,})")
    if article.images_page.items:
        say("\nImages")
    for image in article.images_page.items:
        say(f"  {image.image_id}  {image.url}  {image.caption or ''}".rstrip())
    for page in (article.sections_page, article.images_page):
        if page.next:
            notice(f"Only {len(page.items):,} of {page.total:,} items of a list are shown.")
    say(f"\nRevisions (now reading {article.reading_revision})")
    for revision in article.revisions:
        say(f"  {revision.revision}  {revision.fetched_at}")


def show_notes(notes: list[Note]) -> None:
    for note in notes:
        notice(f"note ({note.code}): {note.message}")


def show_summary(summary: Summary) -> None:
    say(f"Summary, written by {summary.model}:\n\n{summary.summary}\n")
    for index, point in enumerate(summary.key_points):
        say(f"{index + 1}. {point.text}{'' if point.has_evidence else '  [no evidence found in the article]'}")
        for found in summary.evidence:
            if found.point == index:
                say(f"   > {one_line(found.quote)}  ({found.section_title}, cursor {found.cursor})")
    if summary.dropped_quotes:
        notice(f"{summary.dropped_quotes} quote(s) from the model did not pass the check, and were dropped.")


def next_command(page: Page, default_max_chars: int, env_file: Path | None) -> str | None:
    """Of the article it holds only ids and numbers, so no article can put words into it."""
    if not (read := page.next_read):
        return None
    words = [PROGRAM, "read", page.article_id, "--cursor", read["cursor"]]
    words += ["--expected-reading-revision", page.reading_revision]
    if "section_start_cursor" in read:
        words += ["--section-start-cursor", read["section_start_cursor"]]
    if read["max_chars"] != default_max_chars:
        words += ["--max-chars", read["max_chars"]]
    if env_file:
        words += ["--env-file", f'"{env_file}"' if sys.platform == "win32" else shlex.quote(str(env_file))]
    return " ".join(map(str, words + ["--images"] * read["include_images"]))
