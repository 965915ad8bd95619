"""Run the installed command."""

import json
import re
import shutil
import subprocess
import sysconfig
from contextlib import contextmanager
from pathlib import Path

import pytest

from wechat_article_reader import ReaderError

PREFIX = "WECHAT_ARTICLE_READER_"
ROOT = Path(__file__).parents[2]
COMMAND = shutil.which("wechat-article-reader", path=sysconfig.get_path("scripts"))
DEEPSEEK = "https://api.deepseek.com/chat/completions"


def run(*arguments, status=0, encoding="utf-8", **options):
    options.setdefault("input", "")
    done = subprocess.run(
        [COMMAND, *map(str, arguments)], capture_output=True, encoding=encoding, timeout=120, **options
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stderr
    return done


def run_json(*arguments, **options):
    return json.loads(run(*arguments, "--json", **options).stdout)


def start(*arguments):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([COMMAND, *map(str, arguments)], encoding="utf-8", **pipes)


@contextmanager
def serving(*arguments):
    """A server process on a free port, and its address."""
    with start(*arguments, "--port", 0) as process:
        try:
            yield re.search(r"http://\S+", process.stderr.readline())[0]
        finally:
            process.kill()


def saved(page, name="page.html"):
    Path(name).write_bytes(page)
    return name


@contextmanager
def refused(code, words=""):
    with pytest.raises(ReaderError) as caught:
        yield caught
    assert caught.value.code == code, caught.value
    assert words in caught.value.message
