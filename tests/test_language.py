"""All that a person reads has its Chinese, and the command line speaks it."""

import ast
import os
import string
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import catalogue, surface
from tests.support.pages import article, img
from tests.support.running import PREFIX, run, run_json, saved
from wechat_article_reader.core.domain.messages import LANGUAGE, chain, local, tr, tr_n


def fields(template):
    return {name for _, name, _, _ in string.Formatter().parse(template) if name}


def test_every_message_has_a_translation_with_the_same_values():
    known, wrong = catalogue.translated(), []
    for english in catalogue.in_code():
        chinese = message.string if (message := known.get(english)) else ""
        english, chinese = (each if isinstance(each, str) else each[-1] for each in (english, chinese))
        if not chinese or fields(chinese) != fields(english):
            wrong.append(english)
    assert wrong == []
    assert len(known) == len(catalogue.in_code()), "the catalogue has messages that the code has not"
    assert catalogue.PO.with_suffix(".mo").read_bytes() == catalogue.compiled(known)


def test_no_error_note_or_notice_is_made_from_a_bare_string():
    makers = {each.__name__: 0 for each in surface.ERRORS.values()} | {"Note": 1, "notice": 0, "BadParameter": 0}
    bare = [
        f"{path.name}:{call.lineno}"
        for path in catalogue.sources()
        for name, call in catalogue.calls(path)
        if "mcp" not in path.parts and name in makers and len(call.args) > makers[name]
        if isinstance(call.args[makers[name]], ast.Constant | ast.JoinedStr)
    ]
    assert bare == []


def test_a_message_is_english_until_it_is_shown_and_article_text_stays_text():
    count = tr_n("{count} image", "{count} images", 1)
    message = chain(tr("Cache: {contents}", contents=count), "{none} none")
    assert (message, tr_n("{count} image", "{count} images", 2)) == ("Cache: 1 image {none} none", "2 images")
    token = LANGUAGE.set("zh")
    try:
        assert local(message) == "缓存：1 张图片 {none} none"
        assert local(chain("甲。", "乙", "丙")) == "甲。乙 丙"
        assert local(chain("甲", "b.md", "丙", separator=", ")) == "甲，b.md, 丙"
    finally:
        LANGUAGE.reset(token)


def test_the_command_line_follows_the_system_or_the_setting(monkeypatch):
    monkeypatch.delenv(f"{PREFIX}LANGUAGE")
    monkeypatch.setenv("LANGUAGE", "zh_CN:zh")
    assert "用法： wechat-article-reader fetch" in run("fetch", "--help").stdout
    assert "没有这个选项" in run("fetch", "--nothing", status=2).stderr
    failed = run("read", "abc", "--json", status=1)
    assert failed.stderr.startswith("article_not_found: 缓存中没有")
    assert "No cached article" in failed.stdout
    exported = run_json("export", saved(article(img("a"))), "--format", "html")
    assert "1 张图片" in Path(exported["path"]).read_text(encoding="utf-8")
    Path(".env").write_text(f"{PREFIX}LANGUAGE=en", encoding="utf-8")
    assert "Usage:" in run("--help").stdout


def test_a_pipe_gets_utf_8_whatever_the_code_page(monkeypatch):
    monkeypatch.delenv("PYTHONIOENCODING")
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert run("fetch", saved(article(title="在家😀")), env=plain).stdout.startswith("在家😀\n")
    assert "在家😀" in run("list", env=os.environ | {"PYTHONIOENCODING": "cp1252"}).stdout


def test_ctrl_c_while_the_program_loads_prints_no_traceback():
    script = """
import signal, sys
sys.addaudithook(lambda event, what: event == "import" and what[0] == "typer" and signal.raise_signal(signal.SIGINT))
from wechat_article_reader.cli import main
main()"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "")


@pytest.mark.parametrize(("command", "collects"), [("list", False), ("report", True)])
def test_only_short_commands_go_without_garbage_collection(command, collects):
    script = "import atexit, gc; atexit.register(lambda: print(gc.isenabled())); import wechat_article_reader.__main__"
    assert subprocess.check_output([sys.executable, "-c", script, command]).split()[-1] == str(collects).encode()
