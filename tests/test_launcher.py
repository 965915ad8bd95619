"""The launcher with the real venv and pip, on a tiny project of our shape, with a mirror on loopback."""

import json
import os
import runpy
import shutil
import subprocess
import sys
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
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
        metadata = "Metadata-Version: 2.1\\nName: wechat-article-reader\\nVersion: 1\\nRequires-Dist: helper\\n"
        wheel.writestr(f"{info}/METADATA", metadata)
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
        wheel.writestr(f"{info}/RECORD", "")
    return name
"""
LOCK = '[[package]]\nname = "helper"\nversion = "1"\nwheels = [{ url = "https://blocked.invalid/helper.whl" }]\n'


@pytest.fixture
def mirror(tmp_path):
    """The address of an index that has the locked release of `helper`, and a newer one."""
    (folder := tmp_path / "mirror/helper").mkdir(parents=True)
    for version in (1, 2):
        with zipfile.ZipFile(folder / f"helper-{version}-py3-none-any.whl", "w") as wheel:
            info = f"helper-{version}.dist-info"
            wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: helper\nVersion: {version}\n")
            wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
            wheel.writestr(f"{info}/RECORD", "")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder.parent)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("PIP_", "UV_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)  # pip then reads none of this machine's files
    monkeypatch.setenv("APPDATA", os.environ["XDG_CONFIG_HOME"])
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("WECHAT_ARTICLE_READER_LANGUAGE", "en")
    monkeypatch.delenv("PYTHONPATH", raising=False)
    (folder := tmp_path / "微信工具 (1)").joinpath("src/wechat_article_reader").mkdir(parents=True)
    shutil.copy(ROOT / "run_web.pyw", folder)
    shutil.copy(ROOT / "run.py", folder)
    (folder / "uv.lock").write_text(LOCK, encoding="utf-8")
    (folder / "pyproject.toml").write_text(PYPROJECT, encoding="utf-8")
    (folder / "backend.py").write_text(BACKEND, encoding="utf-8")
    return folder


def release(checkout, name):
    program = f"import json, sys; print(json.dumps([{name!r}, *sys.argv[1:]]))"
    (checkout / "src/wechat_article_reader/__main__.py").write_text(program, encoding="utf-8")


def configure_uv(text):
    (folder := Path(os.environ["XDG_CONFIG_HOME"], "uv")).mkdir(parents=True, exist_ok=True)
    (folder / "uv.toml").write_text(text, encoding="utf-8")


def launch(checkout, *arguments, script="run_web.pyw"):
    command = [sys.executable, checkout / script, *arguments]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace")


def started(checkout):
    """Whether it installed, and which release then ran with which arguments."""
    done = launch(checkout, "--console", "--port", "9")
    assert done.returncode == 0, done.stderr
    return "Setting up" in done.stdout, json.loads(done.stdout.splitlines()[-1])


def test_it_mends_an_old_environment_uses_the_mirror_and_installs_again_only_after_an_upgrade(
    checkout, mirror, monkeypatch
):
    configure_uv(f'[[index]]\nurl = "{mirror}"\ndefault = true\n')
    venv = checkout / ".venv-web"
    subprocess.check_call([sys.executable, "-m", "venv", "--without-pip", venv])
    (next(venv.rglob("site-packages")) / "editable.pth").write_bytes(b"\x81\xff")  # no code page can read it
    release(checkout, "first")
    assert started(checkout) == (True, ["first", "web", "--port", "9"])
    assert not list(venv.rglob("editable.pth"))
    assert [path.name for path in venv.rglob("helper-*")] == ["helper-1.dist-info"]

    (checkout / "src/__pycache__").mkdir()
    (checkout / "src/__pycache__/a.pyc").touch()
    checkout = checkout.rename(checkout.with_name("搬走了"))
    assert started(checkout) == (False, ["first", "web", "--port", "9"])
    assert launch(checkout, "--no-browser").stdout == ""
    assert json.loads((checkout / "run_web.log").read_text(encoding="utf-8")) == ["first", "web", "--no-browser"]

    monkeypatch.setenv("PIP_INDEX_URL", mirror)
    configure_uv("")
    shutil.rmtree(next(checkout.rglob("helper-1.dist-info")))
    (checkout / "src/wechat_article_reader/__main__.py").unlink()  # half an upgrade
    failed = launch(checkout, "--console")
    assert (failed.returncode, "Setting up failed" in failed.stderr) == (1, True)
    release(checkout, "second")
    done = launch(checkout, "fetch", "文章.html", script="run.py")
    assert ("Setting up" in done.stderr, json.loads(done.stdout)) == (True, ["second", "fetch", "文章.html"])
    assert list(checkout.rglob("helper-1.dist-info"))
    assert started(checkout) == (False, ["second", "web", "--port", "9"])


@pytest.mark.parametrize(
    ("variables", "uv_file", "pip_settings", "index"),
    [
        (
            {"UV_DEFAULT_INDEX": "mirror=https://a/?x=1"},
            'index-url = "https://b"',
            "global.index-url='https://c'",
            "https://a/?x=1",
        ),
        ({"UV_INDEX_URL": "https://a"}, "", "", "https://a"),
        ({"UV_INDEX": "https://a https://b"}, "", "", "https://a"),
        ({"UV_DEFAULT_INDEX": "https://a", "PIP_INDEX_URL": "https://b"}, "", "", None),
        ({}, 'index-url = "https://a"', "global.index-url='https://b'", None),
        ({}, '[pip]\nindex-url = "https://a"', "global.extra-index-url='https://b'", "https://a"),
        ({}, 'index = [{ url = "https://a" }, { url = "https://b", default = true }]', "", "https://b"),
        ({}, 'index = [{ url = "https://a", explicit = true }, { url = "https://b" }]', "", "https://b"),
    ],
)
def test_uvs_index_is_handed_to_pip_unless_pips_own_outranks_it(
    checkout, monkeypatch, variables, uv_file, pip_settings, index
):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    configure_uv(uv_file)
    listed = subprocess.CompletedProcess([], 0, pip_settings.encode())
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: listed)  # what `pip config list` prints
    assert runpy.run_path(str(checkout / "run_web.pyw"))["uv_index"]() == index


@pytest.mark.skipif(os.name != "nt", reason="the lock rests on Windows refusing to remove an open file")
def test_a_second_double_click_does_not_install_over_the_first(checkout):
    with (checkout / "run_web.lock").open("x"):
        assert "already setting up" in launch(checkout, "--console").stderr
    assert not (checkout / ".venv-web").exists()


@pytest.mark.parametrize(("language", "words"), [("zh", "网页没有启动。"), ("en", "The web page is not running.")])
def test_it_speaks_from_the_programs_catalogue(configure, language, words):
    configure(LANGUAGE=language)
    assert runpy.run_path(str(ROOT / "run_web.pyw"))["tr"]("The web page is not running.") == words
