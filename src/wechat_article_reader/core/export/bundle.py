"""What an export consists of: the file and, when images are downloaded, its assets and their manifest."""

import hashlib
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from urllib.parse import quote

from ..domain.document import Image
from ..domain.errors import InvalidArgument
from ..domain.port_values import ImageInfo
from ..domain.results import Format, Note, Summary
from ..images.caching import Outcomes
from ..ports import Outside
from ..projection.export_text import UNTITLED, export_markdown, footer, page_header, summary_quote
from ..projection.markdown import joined
from ..projection.notes import images_note
from ..read.library import Opened

SUFFIXES: dict[Format, str] = {"markdown": ".md", "html": ".html"}
MAX_STEM_CHARS = 80
# A name has 255 bytes, which must also hold an id and `.assets`.
MAX_STEM_BYTES = 200


@dataclass(frozen=True, slots=True)
class Options:
    format: Format = "markdown"
    include_images: bool = False
    download_images: bool = False
    summary: Summary | None = None

    def __post_init__(self) -> None:
        if self.format not in SUFFIXES:
            raise InvalidArgument(f"format must be one of: {', '.join(SUFFIXES)}.")


@dataclass(frozen=True, slots=True)
class Part:
    name: str
    """Relative to the export's folder, with `/`."""
    digest: str
    load: Callable[[], bytes]
    """Images are loaded one at a time: an article may have 300 MiB of them."""


@dataclass(frozen=True, slots=True)
class Bundle:
    data: bytes
    assets: list[Part]
    notes: list[Note]
    saved: int
    failed: int


def default_stems(outside: Outside, opened: Opened) -> list[str]:
    """The date and title, then the same with more and more of the id, for when another article has that name."""
    record = opened.record
    words = " ".join(filter(None, (record.byline.date, record.byline.title or UNTITLED)))
    stem = outside.files.safe_name(words[:MAX_STEM_CHARS].encode()[:MAX_STEM_BYTES].decode(errors="ignore"))
    return [stem, f"{stem} ({record.article_id[:8]})", f"{stem} ({record.article_id})"]


def part(name: str, data: bytes) -> Part:
    return Part(name, hashlib.sha256(data).hexdigest(), lambda: data)


def build(outside: Outside, opened: Opened, stem: str, options: Options, outcomes: Outcomes) -> Bundle:
    record, projection = opened.record, opened.content.projection
    folder = f"{stem}.assets"
    files = {
        url: f"{position:03}-{info.digest[:8]}.{info.media_type.removeprefix('image/').replace('jpeg', 'jpg')}"
        for position, (url, info) in enumerate(outcomes.items(), 1)
        if isinstance(info, ImageInfo)
    }

    def locate(image: Image) -> tuple[str, str]:
        outcome = outcomes.get(image.url)
        if isinstance(outcome, ImageInfo):
            return f"{_as_link(folder)}/{files[image.url]}", ""
        return image.url, f"【图片未下载：{outcome.code}】" if outcome else ""

    body = joined(projection.document.nodes, locate if options.include_images else None)
    notes = images_note(len(projection.images), shown=options.include_images, scope="export")
    summary = summary_quote(options.summary) if options.summary else ""
    facts = {
        "source": record.url,
        "read_more": record.read_more_url,
        "article_id": record.article_id,
        "revision": record.revision,
    }
    if options.format == "markdown":
        text = export_markdown(record.byline, facts, opened.content.notes + notes, summary, body)
    else:
        markdown = "\n\n".join(
            filter(
                None,
                (
                    page_header(record.byline),
                    summary,
                    body,
                    footer(record.url, record.read_more_url, opened.content.notes + notes),
                ),
            )
        )
        stated = {name: value for name, value in facts.items() if value}
        text = outside.html.document(record.byline.title or UNTITLED, stated, markdown)
    assets = [
        Part(f"{folder}/{files[url]}", info.digest, partial(outside.images.data, url))
        for url, info in outcomes.items()
        if isinstance(info, ImageInfo)
    ]
    if outcomes:
        assets.append(part(f"{folder}/manifest.json", _manifest(opened, outcomes, files)))
    return Bundle(text.encode(), assets, notes, len(files), len(outcomes) - len(files))


def _manifest(opened: Opened, outcomes: Outcomes, files: dict[str, str]) -> bytes:
    entries = []
    for position, image in enumerate(opened.content.projection.images, 1):
        outcome = outcomes[image.url]
        entry = {"position": position, "image_id": image.image_id, "block_cursor": image.block_cursor}
        entry |= {"url": image.url, "caption": image.caption, "file": files.get(image.url)}
        if isinstance(outcome, ImageInfo):
            entries.append(entry | {"type": outcome.media_type, "outcome": "saved", "error": None})
        else:
            entries.append(entry | {"type": None, "outcome": "failed", "error": str(outcome)})
    manifest = {"article_id": opened.record.article_id, "revision": opened.record.revision, "images": entries}
    return (json.dumps(manifest, ensure_ascii=False, indent=2) + "\n").encode()


def _as_link(name: str) -> str:
    """Letters of any script stay readable. All else is percent-encoded, which every Markdown viewer undoes."""
    return re.sub(r"[^\w.-]", lambda char: quote(char[0]), name)
