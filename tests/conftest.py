"""Each test gets its own cache, working folder and stand-in, and can reach nothing beyond loopback."""

import gc
import os
import re
import signal
import sys

import pytest
from hypothesis import HealthCheck, settings

from tests.support.running import PREFIX
from tests.support.stand_in import StandIn
from wechat_article_reader import open_reader

_OUTSIDE_SETTING = re.compile(f"{PREFIX}.*|OPENAI_.*|.*_PROXY|PYTHONDONTWRITEBYTECODE|NO_COLOR", re.IGNORECASE)
_QUIET = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=150, derandomize=True, **_QUIET)
settings.register_profile("long", max_examples=20_000, **_QUIET)
settings.load_profile("quick")


def _only_loopback(event, arguments):
    if event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event == "socket.getaddrinfo":
        host = arguments[0]
    else:
        return
    assert host in ("127.0.0.1", "::1", "localhost", None), f"a test reached for {host}"


sys.addaudithook(_only_loopback)
# A shell starts a background job with Ctrl-C ignored, and the processes that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_finish():
    """The modules and the collected tests are no garbage, so the collector need not look through them."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture
def wechat(tmp_path_factory):
    with StandIn(tmp_path_factory.getbasetemp()) as server:
        yield server


@pytest.fixture(autouse=True)
def environment(tmp_path, monkeypatch, wechat):
    """Subprocesses inherit it, so their only way out is the stand-in too."""
    for name in list(os.environ):
        if _OUTSIDE_SETTING.fullmatch(name):
            monkeypatch.delenv(name)
    variables = {
        **wechat.environment,
        f"{PREFIX}RUNTIME_DIR": str(tmp_path / "cache"),
        f"{PREFIX}SCRAPER__MIN_REQUEST_INTERVAL_SECONDS": "0",
        f"{PREFIX}LANGUAGE": "en",
        "XDG_CONFIG_HOME": str(tmp_path / "config"),
        "PYTHONIOENCODING": "utf-8",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def configure(monkeypatch):
    """Set settings by their names without the prefix. Call it before the reader is opened."""

    def set_all(**values):
        for name, value in values.items():
            monkeypatch.setenv(PREFIX + name, str(value))

    return set_all


@pytest.fixture
def reader(environment):
    with open_reader() as opened:
        yield opened
