"""Which articles a caller wants."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..domain.link import album_link


@dataclass(frozen=True, slots=True)
class Selection:
    sources: Sequence[str] = ()
    """Links, albums, ids, saved pages and folders of them, in the order in which they are wanted."""
    all: bool = False
    """Also every cached article, in order of publication."""
    filter: str = ""
    """Also the cached articles with these words in their title, account or author."""
    album: bool = False
    """Each article stands for its whole album."""
    refresh: bool = False
    single: bool = False
    """Its one source must be an article: an album or a folder is refused."""
    local_files: bool = True
    """False for a caller who may not read this machine's files."""

    @property
    def names_many(self) -> bool:
        """Whether it plainly stands for more than one article. A folder or an album's saved page shows that later."""
        many = self.all or self.album or self.filter or len(self.sources) != 1 or album_link(self.sources[0])
        return bool(many) and not self.single
