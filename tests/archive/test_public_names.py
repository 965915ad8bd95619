"""Programs rely on each line of `data/public.txt`. Lines may be added there, and never changed or removed."""

import dataclasses
import inspect
import json
from pathlib import Path

from pydantic import BaseModel

import wechat_article_reader as package
from tests.support import surface
from wechat_article_reader.web import arguments

PINNED = Path(__file__).with_name("data") / "public.txt"


def python_names():
    yield from (f"name {name}" for name in package.__all__ if getattr(package, name))
    methods = {f"Reader.{name}": each for name, each in vars(package.Reader).items() if not name.startswith("_")}
    yield from (f"property {name}" for name, each in methods.items() if isinstance(each, property))
    methods = {name: each for name, each in methods.items() if not isinstance(each, property)}
    methods |= {name: getattr(package, name) for name in ("ExportOptions", "Selection", "Target")}
    for name, function in {"open_reader": package.open_reader, "to_markdown": package.to_markdown, **methods}.items():
        for place, each in enumerate(inspect.signature(function).parameters.values()):
            default = "" if each.default is each.empty else f" = {each.default!r}"
            yield f"argument {name} {'*' if each.kind is each.KEYWORD_ONLY else place} {each.name}{default}"
    for name, result in vars(package.results).items():
        if dataclasses.is_dataclass(result):
            yield from (f"field {name}.{field.name}" for field in dataclasses.fields(result))
    yield from (f"error {code} {each.__name__}({each.__base__.__name__})" for code, each in surface.ERRORS.items())


def flags():
    for name, command in {"(program)": surface.PROGRAM, **surface.PROGRAM.commands}.items():
        for each in command.params:
            for flag in each.opts if each.param_type_name == "option" else ["ARGUMENT"]:
                yield f"flag {name} {flag}{'' if each.default is None else f' = {each.default}'}"


def tool_schemas(reader):
    for tool in surface.tools(reader):
        required = tool.input_schema.get("required", ())
        for name, schema in tool.input_schema["properties"].items():
            shape = json.dumps({key: value for key, value in schema.items() if key != "description"}, sort_keys=True)
            yield f"tool {tool.name} takes {name}{' (required)' * (name in required)} {shape}"
        yield from (f"tool {tool.name} gives {name}" for name in (tool.output_schema or {}).get("properties", ()))


def routes():
    yield from (f"route {route}" for route in surface.ROUTES)
    for name, model in vars(arguments).items():
        if isinstance(model, type) and issubclass(model, BaseModel) and not name.startswith("_"):
            for key, field in model.model_fields.items():
                yield f"query {name}.{key}{'' if field.is_required() else f' = {field.default!r}'}"


def public_lines(reader):
    settings = (f"setting {name}" for name in surface.settings())
    return {*python_names(), *flags(), *tool_schemas(reader), *routes(), *settings}


def test_names_flags_tool_schemas_routes_and_settings_are_as_pinned(reader):
    pinned, offered = set(PINNED.read_text(encoding="utf-8").splitlines()), public_lines(reader)
    assert sorted(pinned - offered) == [], "these were promised"
    assert sorted(offered - pinned) == [], f"add these to {PINNED.name}"
