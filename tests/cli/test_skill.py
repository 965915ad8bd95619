"""The skill for agents names only commands that work."""

import json
import re
import shlex
from pathlib import Path

import yaml

from tests.support.pages import LINK, PROSE, article, p
from tests.support.running import ROOT, run, saved

SKILL = ROOT / "skills" / "wechat-article-reader" / "SKILL.md"
PAGE = article(f"{p(PROSE)}<h2>🔚 三、结论</h2>{p('水温要稳。' + PROSE)}", title="咖啡", link=LINK)


def test_each_command_of_the_skill_runs(wechat):
    wechat.serve(LINK, PAGE)
    saved(PAGE)
    _, matter, text = SKILL.read_text(encoding="utf-8").split("---\n", 2)
    assert yaml.safe_load(matter)["name"] == SKILL.parent.name
    commands = re.findall("`wechat-article-reader ([^`]+)`", text)
    for command in commands:
        assert run(*shlex.split(command.replace("ARTICLE", LINK))).stdout, command
    assert Path("article.docx").is_file()


def test_find_gives_its_hits_and_the_options_that_read_from_the_first():
    found = json.loads(run("find", saved(PAGE), "水 温", "--json").stdout)
    assert list(found) == ["article_id", "reading_revision", "total", "hits"]
    assert [(hit["section_title"], hit["cursor"], hit["snippet"][:4]) for hit in found["hits"]] == [
        ("🔚 三、结论", 2, "水温要稳")
    ]
    options = re.search("--cursor.*", run("find", "page.html", "水温").stderr)[0].split()
    assert run("read", "page.html", *options).stdout.startswith("水温要稳")
