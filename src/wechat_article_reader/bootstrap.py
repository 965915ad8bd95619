"""The one place that wires settings and adapters into a Reader."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path

from .adapters.files import DiskFiles
from .adapters.formats import FORMATS
from .adapters.saved_files import DiskSavedFiles
from .adapters.sqlite.article_store import Articles
from .adapters.sqlite.database import Database
from .adapters.sqlite.export_store import Exports
from .adapters.sqlite.image_store import Images
from .adapters.sqlite.summary_store import Summaries
from .adapters.sqlite.usage_store import UsageLog
from .adapters.vault import DiskVault
from .core import ports
from .core.ingest.arrival import PageLimits
from .core.reader import Reader
from .core.summary.service import SummaryService
from .settings import DeepSeek, Scraper, Settings, load_settings, settings_file
from .startup import on_first_use


@contextmanager
def open_reader(*, env_file: str | Path | None = None, settings: Settings | None = None) -> Iterator[Reader]:
    """Open the cache, with the given settings or else those of the environment and the settings file."""
    settings = settings or load_settings(settings_file(env_file))
    limits = PageLimits(settings.scraper.max_response_bytes, settings.scraper.max_content_chars)
    with closing(Database(settings.database)) as database, ExitStack() as closers:
        adapters = ports.Ports(
            articles=Articles(database),
            images=Images(database),
            exports=Exports(database),
            summaries=Summaries(database),
            usage=UsageLog(database),
            fetcher=on_first_use(partial(_fetcher, settings.scraper, closers)),
            files=DiskFiles(),
            saved_files=DiskSavedFiles(),
            vault=DiskVault(),
            yaml=on_first_use(_yaml),
            pixels=on_first_use(_pixels),
            html=on_first_use(_html),
            formats=FORMATS,
        )
        folder = settings.export.default_output_dir.absolute()
        reader = Reader(adapters, limits, _summary_service(settings.deepseek), folder)
        reader.keep_originals, reader.runtime_dir = settings.keep_originals, settings.runtime_dir.absolute()
        yield reader


def use_summary_settings(reader: Reader, deepseek: DeepSeek) -> None:
    """Later summaries go to this service, with no restart."""
    reader.summary_service = _summary_service(deepseek)


def save_settings(file: Path, values: Mapping[str, str]) -> None:
    """Set these variables in a settings file, which only its owner may then read."""
    from .adapters.settings_file import write_settings

    write_settings(file, values)


def links_in_sheet(data: bytes) -> list[str] | None:
    """The links of a list of articles that an export wrote, with "" for a row without one. None for other files."""
    from .adapters.documents.sheets import links_in

    return links_in(data)


def pdf_browser() -> str | None:
    """The browser that would print PDFs."""
    from .adapters.documents.browser import find_browser

    return find_browser()


def proxy_in_use(url: str) -> str | None:
    """The proxy through which this address is reached, without its login."""
    from .adapters.network.proxy import proxy_for

    return proxy.address if (proxy := proxy_for(url)) else None


def _summary_service(deepseek: DeepSeek) -> SummaryService:
    limits = deepseek.max_input_chars, deepseek.daily_call_limit
    client = on_first_use(partial(_model, deepseek))
    return SummaryService(deepseek.base_url, deepseek.model, bool(deepseek.api_key), *limits, client)


def _fetcher(scraper: Scraper, closers: ExitStack) -> ports.Fetcher:
    from .adapters.network.fetcher import HttpFetcher
    from .adapters.network.timers import Pacer

    pacer = Pacer(scraper.min_request_interval_seconds)
    fetcher = HttpFetcher(scraper.user_agent, scraper.timeout, scraper.max_retries, scraper.max_response_bytes, pacer)
    return closers.enter_context(closing(fetcher))


def _pixels() -> ports.Pixels:
    from .adapters.pixels import PillowPixels

    return PillowPixels()


def _yaml() -> ports.Yaml:
    from .adapters.front_matter import RuamelYaml

    return RuamelYaml()


def _html() -> ports.Html:
    from .adapters.html.renderer import HtmlRenderer

    return HtmlRenderer()


def _model(deepseek: DeepSeek) -> ports.Model:
    from .adapters.network.deepseek import DeepSeekModel

    return DeepSeekModel(deepseek.base_url, deepseek.api_key.get_secret_value(), deepseek.model, deepseek.total_timeout)
