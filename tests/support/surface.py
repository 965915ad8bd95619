"""What the product offers, as the running code states it."""

import asyncio

import typer
from fastmcp import Client
from pydantic import BaseModel

from wechat_article_reader import errors
from wechat_article_reader.cli.app import build_app
from wechat_article_reader.mcp.server import build_server
from wechat_article_reader.settings import Settings
from wechat_article_reader.web import api, pages

PROGRAM = typer.main.get_command(build_app())
ROUTES = [f"{method} {route.path}" for route in (*pages.ROUTES, *api.ROUTES) for method in route.methods - {"HEAD"}]
ERRORS = {each.code: each for each in vars(errors).values() if isinstance(each, type) and hasattr(each, "code")}


def tools(reader):
    async def listed():
        async with Client(build_server(reader, 131_072)) as client:
            return await client.list_tools()

    return asyncio.run(listed())


def settings(model=Settings, prefix=""):
    """Each setting's name without the common prefix, and its default where that is the same on every machine."""
    found = {}
    for name, field in model.model_fields.items():
        if isinstance(field.default, BaseModel):
            found |= settings(field.annotation, f"{name.upper()}__")
        else:
            found[prefix + name.upper()] = None if field.default_factory else field.default
    return found
