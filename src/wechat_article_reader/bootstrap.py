"""The one place that wires settings and adapters into a Reader."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path

from .adapters.files import DiskFiles
from .adapters.network.pacing import Pacer
from .adapters.sqlite.article_store import Articles
from .adapters.sqlite.database import Database
from .adapters.sqlite.export_store import Exports
from .adapters.sqlite.image_store import Images
from .adapters.sqlite.summary_store import Summaries
from .adapters.sqlite.usage_store import UsageLog
from .core import ports
from .core.ingest.pipeline import PageLimits
from .core.reader import Reader
from .core.summary.service import SummaryService
from .settings import Settings, load_settings, settings_file


@contextmanager
def open_reader(*, env_file: str | Path | None = None, settings: Settings | None = None) -> Iterator[Reader]:
    """Open the cache, with the given settings or else those of the environment and the settings file."""
    settings = settings or load_settings(settings_file(env_file))
    scraper, deepseek = settings.scraper, settings.deepseek
    limits = PageLimits(scraper.max_response_bytes, scraper.max_content_chars)
    service = SummaryService(
        deepseek.base_url, deepseek.model, bool(deepseek.api_key), deepseek.max_input_chars, deepseek.daily_call_limit
    )
    with closing(Database(settings.database)) as database:
        yield Reader(_Adapters(settings, database), limits, service, settings.export.default_output_dir.absolute())


def proxy_in_use(url: str) -> str | None:
    """The proxy through which this address is reached, without its login."""
    from .adapters.network.proxy import proxy_for

    return proxy.address if (proxy := proxy_for(url)) else None


class _Adapters:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._settings = settings
        self._pacer = Pacer(settings.scraper.min_request_interval_seconds)
        self.articles = Articles(database)
        self.images = Images(database)
        self.exports = Exports(database)
        self.summaries = Summaries(database)
        self.usage = UsageLog(database)
        self.files = DiskFiles()

    @cached_property
    def fetcher(self) -> ports.Fetcher:
        from .adapters.network.fetcher import HttpFetcher

        scraper = self._settings.scraper
        return HttpFetcher(
            scraper.user_agent, scraper.timeout, scraper.max_retries, scraper.max_response_bytes, self._pacer
        )

    @cached_property
    def pixels(self) -> ports.Pixels:
        from .adapters.pixels import PillowPixels

        return PillowPixels()

    @cached_property
    def html(self) -> ports.Html:
        from .adapters.html.rendering import HtmlRenderer

        return HtmlRenderer()

    @cached_property
    def model(self) -> ports.Model:
        from .adapters.network.deepseek import DeepSeekModel

        deepseek = self._settings.deepseek
        return DeepSeekModel(
            deepseek.base_url, deepseek.api_key.get_secret_value(), deepseek.model, deepseek.total_timeout
        )
