"""The image cache. The pictures live in the database, so that a crash or a delete leaves no stray file."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, cast

from sqlalchemy.orm import defer
from sqlmodel import col, select

from ...core.domain.errors import ImageNotCached
from ...core.domain.messages import tr
from ...core.domain.port_values import ImageInfo
from .database import Database
from .rows import ArticleRow, ImageRow, ImageUseRow


class Images:
    def __init__(self, database: Database) -> None:
        self._database = database

    def info(self, urls: Sequence[str]) -> dict[str, ImageInfo]:
        query = select(ImageRow).where(col(ImageRow.url).in_(urls)).options(defer(cast(Any, ImageRow.data)))
        with self._database.reading() as session:
            return {
                row.url: ImageInfo(row.media_type, row.width, row.height, row.animated, row.size, row.digest)
                for row in session.exec(query)
            }

    def digests(self) -> set[str]:
        with self._database.reading() as session:
            return set(session.exec(select(ImageRow.digest)))

    def data(self, url: str) -> bytes:
        with self._database.reading() as session:
            if row := session.get(ImageRow, url):
                return row.data
        raise ImageNotCached(tr("The image was deleted from the cache just now, with its article."))

    def save(self, article_id: str, url: str, info: ImageInfo, data: bytes) -> None:
        with self._database.writing() as session:
            if session.get(ArticleRow, article_id):
                session.merge(ImageUseRow(article_id=article_id, url=url))
                if not session.get(ImageRow, url):
                    session.add(ImageRow(url=url, **asdict(info), data=data))
