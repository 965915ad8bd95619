"""Bring an article into the cache, from a link or from a saved page."""

from contextlib import suppress
from dataclasses import dataclass

from ..domain.errors import FetchError, InvalidFile, NetworkError, SourceError, next_call
from ..domain.link import link_or_none, parse_link
from ..domain.port_values import Progress
from ..images.caching import keep_image
from ..ports import Outside
from ..read.library import Library, Opened
from ..usage import counting, measured
from ..wechat.page.extraction import is_finished
from .converting import open_saved, read_arrival


@dataclass(frozen=True, slots=True)
class PageLimits:
    max_bytes: int
    max_chars: int


def ingest_link(
    outside: Outside, library: Library, limits: PageLimits, text: str, refresh: bool, progress: Progress
) -> Opened:
    link = parse_link(text)
    with measured(outside, "fetch") as usage:
        cached = outside.articles.resolve(link.key)
        if cached and not refresh:
            usage.cache_hit = True
            return library.open(cached)
        try:
            fetched = outside.fetcher.page(link.url, counting(usage, lambda: progress(0, 2, "Fetching the article")))
            progress(1, 2, "Reading the article")
            if not is_finished(fetched.body):
                raise NetworkError("The connection ended before the page did. Nothing was cached; try again.")
            came_by = [link, link_or_none(fetched.url)]
            arrival, _ = read_arrival(fetched.body, came_by, limits.max_bytes, limits.max_chars)
        except InvalidFile as error:
            raise NetworkError("WeChat's answer was empty, cut off or no web page. Nothing was cached.") from error
        except SourceError as error:
            if not cached:
                raise
            recovery = error.recovery or next_call("get_cached_article", article_id=cached)
            raise type(error)(f"{error.message} (The cached copy, {cached}, stays readable.)", recovery) from None
        return library.open(outside.articles.save(arrival))


def import_page(outside: Outside, limits: PageLimits, data: bytes) -> str:
    saved = open_saved(data)
    arrival, _ = read_arrival(saved.html, [link_or_none(saved.address)], limits.max_bytes, limits.max_chars)
    article_id = outside.articles.save(arrival)
    for image in arrival.images:
        if picture := saved.images.get(image.url):
            with suppress(FetchError):  # a picture that is refused here can still be downloaded later
                keep_image(outside, article_id, image.url, image.width, picture)
    return article_id
