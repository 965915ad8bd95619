"""An article as an HTML file, which runs no script."""

from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from importlib.resources import files
from typing import BinaryIO

from ...core.domain.document import Image, runs_in
from ...core.domain.edition import Edition
from ...core.domain.file_format import Check
from ...core.domain.results import Look
from .elements import Markup, escape, image_tag
from .original import Source, file_layout

POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src 'self' file: https: data:"
FOOT = "</body>\n</html>\n"
_SHEETS = {
    "plain": ("prose.css", "formulas.css"),
    "styled": ("prose.css", "formulas.css", "styled.css"),
    "original": ("prose.css", "formulas.css", "styled.css", "original.css"),
}


def write_html(edition: Edition, out: BinaryIO, check: Check) -> None:
    for piece in page(edition, Markup(picture_of(edition), check), POLICY):
        out.write(piece.encode())


def picture_of(edition: Edition) -> Callable[[Image], str]:
    """Return the function that gives a picture's tag, with the picture in it if the edition holds it."""

    def picture(image: Image) -> str:
        # WeChat's image host answers a foreign referrer with a stand-in picture.
        more = "" if image.url in edition.files else ' referrerpolicy="no-referrer" loading="lazy"'
        return image_tag(image, _source(edition, image), more)

    return picture


def page(
    edition: Edition, markup: Markup, policy: str, more_head: str = "", source: Source | None = None
) -> Iterator[str]:
    facts = {
        "article_id": edition.article_id,
        "revision": edition.revision,
        "source": edition.url,
        "read_more": edition.metadata.read_more_url,
    }
    plays = any(run.player for run in runs_in(edition.body))
    policy += "; media-src 'self' file:" * plays
    yield head(edition.title, policy, facts, more_head, "styled" if plays and not edition.layout else edition.look)
    yield from article(edition, markup, source)
    yield FOOT


def head(
    title: str, policy: str, facts: Mapping[str, str | None] = {}, more_head: str = "", look: Look = "original"
) -> str:
    """Return a page up to its `<body>`. The facts come first: an id is looked for there, to tell whose a file is."""
    metas = "".join(f'<meta name="{name}" content="{escape(value)}">\n' for name, value in facts.items() if value)
    # A background has no `referrerpolicy` of its own.
    metas += '<meta name="referrer" content="no-referrer">\n' * (look == "original")
    return (
        '<!DOCTYPE html>\n<html lang="zh-CN">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"{metas}<title>{escape(title)}</title>\n<style>\n{stylesheet(_SHEETS[look])}</style>\n{more_head}</head>\n<body>\n"
    )


def article(edition: Edition, markup: Markup, source: Source | None = None) -> Iterator[str]:
    """Yield one `<article>`, which must not be put inside a `<section>`: the `original` look could close that.

    `source` gives the pictures of that look, where they are not to be as in an HTML file.
    """
    yield '<article class="prose exported">\n'
    if edition.layout is None:
        yield from markup.article(edition)
    else:
        yield from markup.article(replace(edition, body=(), closing=()))
        yield from file_layout(edition.layout, markup, source or partial(_source, edition))
        if edition.closing:
            yield from ('<div class="closing">\n', *Markup(markup.picture).blocks(edition.closing), "</div>\n")
    yield "</article>\n"


def stylesheet(names: tuple[str, ...] = _SHEETS["original"]) -> str:
    return "".join(files(__package__).joinpath(name).read_text(encoding="utf-8") for name in names)


def _source(edition: Edition, image: Image) -> str:
    file = edition.files.get(image.url)
    return f"data:{file.info.media_type};base64,{b64encode(file.load()).decode()}" if file else image.url
