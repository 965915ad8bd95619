"""The programs that read our files back. CI sets REQUIRE_TOOLS, so that a missing one fails instead of skipping."""

import os
import shutil
import subprocess

import pytest

from wechat_article_reader.adapters.documents.browser import find_browser


def _needed(name, path):
    if not path:
        (pytest.fail if os.environ.get("REQUIRE_TOOLS") else pytest.skip)(f"needs {name}")
    return path


@pytest.fixture
def tool():
    def run(name, *arguments):
        command = [_needed(name, shutil.which(name)), *map(str, arguments)]
        if name == "epubcheck" and os.path.realpath(command[0]).endswith(".jar"):  # as on Debian
            command[:0] = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar"]  # quicker for a short run
        done = subprocess.run(command, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.fixture
def browser():
    return _needed("Chrome, Edge or Chromium", find_browser())
