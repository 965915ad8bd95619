"""Run the command line."""

import io
import json
import re
import shutil
import subprocess
import sys
import sysconfig
from contextlib import contextmanager
from contextvars import copy_context
from pathlib import Path
from unittest import mock

import pytest

from wechat_article_reader import ReaderError
from wechat_article_reader.cli import app

PREFIX = "WECHAT_ARTICLE_READER_"
ROOT = Path(__file__).parents[2]
COMMAND = shutil.which("wechat-article-reader", path=sysconfig.get_path("scripts"))
DEEPSEEK = "https://api.deepseek.com/chat/completions"


def run(*arguments, status=0, input="", **options):
    """Run a command in this process. Given `env` or `encoding`, it gets a process of its own."""
    arguments = list(map(str, arguments))
    if options:
        options.setdefault("encoding", "utf-8")
        done = subprocess.run([COMMAND, *arguments], capture_output=True, input=input, timeout=120, **options)
    else:
        done = copy_context().run(_run_here, arguments, input)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stderr
    return done


def _run_here(arguments, typed):
    given, out, err = (io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8") for text in (typed, "", ""))
    with (
        mock.patch.multiple(sys, argv=[COMMAND, *arguments], stdin=given, stdout=out, stderr=err),
        pytest.raises(SystemExit) as ended,
    ):
        app.run(arguments)
    return subprocess.CompletedProcess(
        arguments, ended.value.code or 0, *(each.seek(0) or each.read() for each in (out, err))
    )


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
