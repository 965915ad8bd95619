"""The launcher with the real venv and pip, on a tiny project of our shape that needs nothing from an index."""

import json
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PYPROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
BACKEND = """
import zipfile

def build_wheel(folder, *_, **__):
    name, info = "wechat_article_reader-1-py3-none-any.whl", "wechat_article_reader-1.dist-info"
    with zipfile.ZipFile(f"{folder}/{name}", "w") as wheel:
        wheel.write("src/wechat_article_reader/__main__.py", "wechat_article_reader/__main__.py")
        wheel.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\\nName: wechat-article-reader\\nVersion: 1\\n")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
        wheel.writestr(f"{info}/RECORD", "")
    return name
"""


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("WECHAT_ARTICLE_READER_LANGUAGE", "en")
    monkeypatch.delenv("PYTHONPATH", raising=False)
    (folder := tmp_path / "微信工具 (1)").joinpath("src/wechat_article_reader").mkdir(parents=True)
    shutil.copy(ROOT / "run_web.pyw", folder)
    (folder / "pyproject.toml").write_text(PYPROJECT, encoding="utf-8")
    (folder / "backend.py").write_text(BACKEND, encoding="utf-8")
    return folder


def release(checkout, name):
    program = f"import json, sys; print(json.dumps([{name!r}, *sys.argv[1:]]))"
    (checkout / "src/wechat_article_reader/__main__.py").write_text(program, encoding="utf-8")


def launch(checkout, *arguments):
    command = [sys.executable, checkout / "run_web.pyw", *arguments]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace")


def started(checkout):
    """Whether it installed, and which release then ran with which arguments."""
    done = launch(checkout, "--console", "--port", "9")
    assert done.returncode == 0, done.stderr
    return "Setting up" in done.stdout, json.loads(done.stdout.splitlines()[-1])


def test_it_mends_an_old_environment_and_installs_again_only_after_an_upgrade(checkout):
    venv = checkout / ".venv-web"
    subprocess.check_call([sys.executable, "-m", "venv", "--without-pip", venv])
    (next(venv.rglob("site-packages")) / "editable.pth").write_bytes(b"\x81\xff")  # no code page can read it
    release(checkout, "first")
    assert started(checkout) == (True, ["first", "web", "--port", "9"])
    assert not list(venv.rglob("editable.pth"))

    (checkout / "src/__pycache__").mkdir()
    (checkout / "src/__pycache__/a.pyc").touch()
    checkout = checkout.rename(checkout.with_name("搬走了"))
    assert started(checkout) == (False, ["first", "web", "--port", "9"])
    assert launch(checkout, "--no-browser").stdout == ""
    assert json.loads((checkout / "run_web.log").read_text(encoding="utf-8")) == ["first", "web", "--no-browser"]

    (checkout / "src/wechat_article_reader/__main__.py").unlink()  # half an upgrade
    failed = launch(checkout, "--console")
    assert (failed.returncode, "Setting up failed" in failed.stderr) == (1, True)
    release(checkout, "second")
    assert started(checkout) == (True, ["second", "web", "--port", "9"])


@pytest.mark.skipif(os.name != "nt", reason="the lock rests on Windows refusing to remove an open file")
def test_a_second_double_click_does_not_install_over_the_first(checkout):
    with (checkout / "run_web.lock").open("x"):
        assert "already setting up" in launch(checkout, "--console").stderr
    assert not (checkout / ".venv-web").exists()


@pytest.mark.parametrize(("language", "words"), [("zh", "网页没有启动。"), ("en", "The web page is not running.")])
def test_it_speaks_from_the_programs_catalogue(configure, language, words):
    configure(LANGUAGE=language)
    assert runpy.run_path(str(ROOT / "run_web.pyw"))["tr"]("The web page is not running.") == words
