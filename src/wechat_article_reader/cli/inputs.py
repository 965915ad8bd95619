"""The sources of a command that takes many: its arguments, a list of links, and the cache itself."""

from functools import partial

from ..core.domain.errors import InvalidFile
from ..core.domain.link import album_link
from ..core.domain.messages import tr, tr_n
from ..core.ingest.batch import Batch, links_in, other_links_in
from ..core.reader import Reader
from .output import notice
from .sources import expand_folders, folder_of, open_file, read_list


def batch_of(reader: Reader) -> Batch:
    """A batch that also takes the paths of saved pages."""
    return Batch(reader, partial(open_file, reader))


def named_sources(arguments: list[str], from_file: str | None) -> list[str]:
    sources = expand_folders(arguments)
    if from_file and folder_of(from_file):
        sources += expand_folders([from_file])
    elif from_file is not None:
        text = read_list(from_file)
        if not (links := links_in(text)):
            raise InvalidFile(
                tr("{path} holds no link to mp.weixin.qq.com. It must be plain text or a CSV.", path=from_file)
            )
        if others := other_links_in(text):
            notice(
                tr_n(
                    "{count} link to another site in {path} was passed over.",
                    "{count} links to other sites in {path} were passed over.",
                    others,
                    path=from_file,
                )
            )
        sources += links
    return sources


def may_be_many(sources: list[str]) -> bool:
    return len(sources) != 1 or album_link(sources[0]) is not None


def cached_sources(reader: Reader, words: str) -> list[str]:
    """The ids of the cached articles that have these words, in the order in which they were published."""
    items = reversed(reader.articles(filter=words, limit=2**31).items)
    return [item.article_id for item in sorted(items, key=lambda item: item.published or item.fetched_at)]
