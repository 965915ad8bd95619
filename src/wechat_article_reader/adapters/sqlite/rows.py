"""The rows of the current storage format. `migrations` creates their tables. Times are seconds since the epoch."""

from sqlalchemy.orm import registry
from sqlmodel import Field, SQLModel


class Row(SQLModel, registry=registry()):
    """A registry of our own keeps these tables out of the metadata of a program that also uses SQLModel."""

    model_config = {"defer_build": True}  # rows are never validated, and building validators slows every start


class ArticleRow(Row, table=True):
    __tablename__ = "article"
    id: str = Field(primary_key=True)
    provisional: bool
    url: str | None = None
    url_rank: int = -1
    revision: str
    first_cached_at: float
    fetched_at: float
    gone_code: str | None = None
    gone_since: float | None = None
    seen_at: float = 0


class RevisionRow(Row, table=True):
    """The Snapshot holds all the metadata. Some of it stands here again, only to list and to filter by."""

    __tablename__ = "revision"
    article_id: str = Field(primary_key=True)
    revision: str = Field(primary_key=True)
    first_seen_at: float
    seen_at: float
    fetched_at: float
    origin: str
    title: str | None
    account: str | None
    author: str | None
    published: str | None
    kind: str
    album_id: str | None
    album_title: str | None
    album_url: str | None
    search: str
    snapshot: bytes


class HistoryRow(Row, table=True):
    __tablename__ = "history"
    id: int | None = Field(default=None, primary_key=True)
    article_id: str
    at: float
    origin: str
    revision: str | None
    code: str | None
    sha256: str | None
    late: bool


class OriginalRow(Row, table=True):
    """`headers` is a JSON list of pairs, and `body` is compressed with zlib."""

    __tablename__ = "original"
    history_id: int = Field(primary_key=True)
    at: float
    url: str
    status: int
    headers: str
    sha256: str
    body: bytes


class AliasRow(Row, table=True):
    __tablename__ = "alias"
    id: str = Field(primary_key=True)
    article_id: str


class ImageUseRow(Row, table=True):
    __tablename__ = "image_use"
    article_id: str = Field(primary_key=True)
    url: str = Field(primary_key=True)


class ImageRow(Row, table=True):
    __tablename__ = "image"
    url: str = Field(primary_key=True)
    media_type: str
    width: int
    height: int
    animated: bool
    size: int
    digest: str
    data: bytes


class SummaryRow(Row, table=True):
    __tablename__ = "summary"
    article_id: str = Field(primary_key=True)
    input_hash: str = Field(primary_key=True)
    endpoint: str = Field(primary_key=True)
    model: str = Field(primary_key=True)
    prompt_version: int = Field(primary_key=True)
    max_length: int = Field(primary_key=True)
    generated_at: float
    reply: str
    revision: str | None


class SummaryCallsRow(Row, table=True):
    __tablename__ = "summary_calls"
    day: str = Field(primary_key=True)
    calls: int = 0


class ExportRow(Row, table=True):
    __tablename__ = "export"
    path: str = Field(primary_key=True)
    digest: str = Field(primary_key=True)
    article_id: str
    contents: str | None = None


class UsageRow(Row, table=True):
    __tablename__ = "usage"
    id: int | None = Field(default=None, primary_key=True)
    at: float
    operation: str
    outcome: str
    elapsed_ms: int
    attempts: int
    cache_hit: bool
    tokens: int | None
