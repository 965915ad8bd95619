"""Hand articles over instead of writing them: as a file, a ZIP, or HTML for the web page."""

import io
import zipfile
from collections.abc import Callable, Iterable
from itertools import groupby

from ..domain.document import is_picture, runs_in
from ..domain.port_values import Progress
from ..domain.results import Download, Passage
from ..images.caching import download_all
from ..ports import Outside
from ..projection.markdown import markdown_of
from ..read.library import Opened
from .bundle import SUFFIXES, Options, build, default_stems, part

_MEDIA_TYPES = {"markdown": "text/markdown; charset=utf-8", "html": "text/html; charset=utf-8"}


def download(
    outside: Outside, articles: Iterable[Opened], options: Options, progress: Progress, *, many: bool
) -> Download:
    """One file where it can be; a ZIP for `many` articles or for downloaded images."""
    buffer, stems = io.BytesIO(), dict[str, str]()
    saved = failed = left_out = 0
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for opened in articles:
            article_id, images = opened.record.article_id, opened.content.projection.images
            if article_id in stems.values():
                continue
            stem = next(stem for stem in default_stems(outside, opened) if stem.casefold() not in stems)
            stems[stem.casefold()] = article_id
            outcomes = download_all(outside, article_id, images if options.download_images else [], progress)
            bundle = build(outside, opened, stem, options, outcomes)
            file = part(stem + SUFFIXES[options.format], bundle.data)
            saved, failed = saved + bundle.saved, failed + bundle.failed
            left_out += 0 if options.include_images else len(images)
            if not (many or options.download_images):
                return Download(file.name, _MEDIA_TYPES[options.format], bundle.data, 0, 0, left_out)
            for each in (file, *bundle.assets):
                archive.writestr(each.name, each.load())
    name = "wechat-articles" if many else stem
    return Download(f"{name}.zip", "application/zip", buffer.getvalue(), saved, failed, left_out)


def passages(outside: Outside, opened: Opened, image_address: Callable[[str], str]) -> list[Passage]:
    """The whole body. Each image waits in `data-src`, at the address that `image_address` gives for its id."""
    projection = opened.content.projection
    addresses = {image.url: image_address(image.image_id) for image in projection.images}
    result, cursor, caption = [], 0, False
    for index, blocks in groupby(projection.blocks, lambda block: block.node):
        node = projection.document.nodes[index]
        markdown = markdown_of(node, lambda image: (addresses[image.url], ""))
        start, cursor = cursor, cursor + len(list(blocks))
        result.append(Passage(start, cursor, outside.html.fragment(markdown, deferred_images=True), caption))
        caption = any(run.image and run.image.caption for run in runs_in([node])) and is_picture(node)
    return result
