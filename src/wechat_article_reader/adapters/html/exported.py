"""An article as an HTML file, which runs no script."""

from base64 import b64encode
from collections.abc import Iterator
from importlib.resources import files
from typing import BinaryIO

from ...core.domain.document import Image
from ...core.domain.edition import Edition
from ...core.domain.file_format import Check
from .elements import Markup, escape, image_tag

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src 'self' file: https: data:"


def write_html(edition: Edition, out: BinaryIO, check: Check) -> None:
    def picture(image: Image) -> str:
        if file := edition.files.get(image.url):
            return image_tag(image, f"data:{file.info.media_type};base64,{b64encode(file.load()).decode()}")
        # WeChat's image host answers a foreign referrer with a stand-in picture.
        return image_tag(image, image.url, ' referrerpolicy="no-referrer" loading="lazy"')

    for piece in page(edition, Markup(picture, check), _POLICY):
        out.write(piece.encode())


def page(edition: Edition, markup: Markup, policy: str, more_head: str = "") -> Iterator[str]:
    """The id comes first: it is looked for at the start of the file, to tell whose the file is."""
    facts = {
        "article_id": edition.article_id,
        "revision": edition.revision,
        "source": edition.url,
        "read_more": edition.metadata.read_more_url,
    }
    metas = "".join(f'<meta name="{name}" content="{escape(value)}">\n' for name, value in facts.items() if value)
    yield (
        '<!DOCTYPE html>\n<html lang="zh-CN">\n<head>\n<meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"{metas}<title>{escape(edition.title)}</title>\n<style>\n{stylesheet()}</style>\n{more_head}</head>\n"
        '<body>\n<article class="prose exported">\n'
    )
    yield from markup.article(edition)
    yield "</article>\n</body>\n</html>\n"


def stylesheet(names: tuple[str, ...] = ("prose.css", "formulas.css")) -> str:
    return "".join(files(__package__).joinpath(name).read_text(encoding="utf-8") for name in names)
