"""The manual says what the code does."""

import dataclasses
import json
import re
import runpy
import shutil
from pathlib import Path

import pytest

from tests.support import surface
from tests.support.running import PREFIX, ROOT
from wechat_article_reader import Reader, results
from wechat_article_reader.web.statuses import STATUSES

PAGES = [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")]


def text(name):
    return (ROOT / name).read_text(encoding="utf-8")


def spans(cell):
    return re.findall("`([^`]+)`", cell)


def table(page, first_column):
    """The rows of a table, by the code in their first cell."""
    lines = re.search(rf"^\| {first_column} \|.*\n.*\n((?:\|.*\n)+)", text(f"docs/{page}.md"), re.MULTILINE)[1]
    rows = [line.strip("| ").split(" | ") for line in lines.splitlines()]
    return {name: row[1:] for row in rows for name in spans(row[0])}


def test_commands_and_their_options():
    offered = {
        name: [each.opts[0] for each in command.params if each.param_type_name == "option"]
        for name, command in surface.PROGRAM.commands.items()
    }
    groups = {word: list(table("cli", column)) for word, column in (("filters", "Filter"), ("contents", "Content"))}
    documented = {
        name: sorted(spans(row[1]) + [flag for word in groups if word in row[1] for flag in groups[word]])
        for name, row in table("cli", "Command").items()
    }
    assert documented == {name: sorted(flags) for name, flags in offered.items()}


def test_settings_and_their_defaults():
    documented, defaults = table("settings", "Setting"), surface.settings()
    assert documented.keys() == defaults.keys() == set(re.findall(rf"{PREFIX}(\w+)=", text(".env.example")))
    stated = {name: spans(row[0])[0] for name, row in documented.items() if "`" in row[0]}
    assert stated == {name: str(defaults[name]) for name in stated}
    assert {name for name, value in defaults.items() if isinstance(value, int | float)} <= stated.keys()


def test_error_codes_and_their_statuses():
    assert {code: int(row[0]) for code, row in table("results", "Code").items()} == STATUSES
    assert STATUSES.keys() == surface.ERRORS.keys()


def test_the_tool_table(reader):
    def row(tool):
        hints, given = tool.annotations, tool.input_schema["properties"].items()
        effects = ["writes"] * (not hints.read_only_hint) + ["network"] * hints.open_world_hint
        names = [f"{name}={json.dumps(each['default'])}" if "default" in each else name for name, each in given]
        return names, ", ".join(effects) or "none"

    documented = {name: (spans(cells[0]), cells[1]) for name, cells in table("mcp", "Tool").items()}
    assert documented == {tool.name: row(tool) for tool in surface.tools(reader)}


def test_routes_and_methods():
    assert table("web", "Route").keys() == {route for route in surface.ROUTES if "/static/" not in route}
    methods = {name for name in vars(Reader) if not name.startswith("_")}
    assert {call.partition("(")[0] for call in table("python", "Method")} == methods


@pytest.mark.parametrize("result", [results.Article, results.Page, results.Export, results.Summary])
def test_every_field_of_a_result(result):
    documented = re.findall(r"`(\w+)", text("docs/results.md") + text("docs/summaries.md"))
    assert {field.name for field in dataclasses.fields(result)} <= set(documented)


def test_the_python_example_runs(capsys):
    shutil.copytree(ROOT / "examples", "examples")
    Path("example.py").write_text(re.search(r"(?s)```python\n(.*?)```", text("docs/python.md"))[1], encoding="utf-8")
    runpy.run_path("example.py")
    assert capsys.readouterr().out.count("\n## 01 先定粉水比\n") == 2


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", text(page))
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            assert anchor in [line.lower().replace(" ", "-") for line in re.findall("(?m)^#+ (.*)", text(target))]
