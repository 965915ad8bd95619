"""Drive the real server process with the official MCP client."""

import json
import os
from contextlib import asynccontextmanager

import fastmcp
import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.support.running import COMMAND, serving
from wechat_article_reader.mcp.server import build_server


class Agent:
    def __init__(self, client):
        self.client, self.largest = client, 0

    async def raw(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        self.largest = max(self.largest, len(result.model_dump_json(by_alias=True, exclude_none=True).encode()))
        return result

    async def call(self, tool, **arguments):
        result = await self.raw(tool, **arguments)
        assert not result.is_error, result.content[0].text
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    async def text(self, tool, **arguments):
        result = await self.raw(tool, **arguments)
        assert (result.is_error, result.structured_content) == (False, None), result.content[0].text
        return result.content[-1].text

    async def follow(self, tool, **arguments):
        """The content of each result, up to the one whose last line is `end`."""
        results = []
        while True:
            results.append((await self.raw(tool, **arguments)).content)
            if (last := results[-1][-1].text.rpartition("\n")[2]) == "end":
                return results
            assert last.startswith("next: "), last
            arguments = json.loads(last.removeprefix("next: "))

    async def refused(self, code, tool, **arguments):
        """The recovery, if the error has one."""
        result = await self.raw(tool, **arguments)
        message, _, recovery = result.content[0].text.partition("\n")
        assert result.is_error
        assert message.startswith(f"{code}: "), message
        return json.loads(recovery or "null")

    async def pages(self, arguments):
        found = []
        while arguments:
            found.append(await self.call("read_article", **arguments))
            arguments = found[-1]["next_read"]
        return found


@asynccontextmanager
async def in_process(reader, *, lean=True):
    """The same server and client, at the smallest budget and without the seconds that a process takes to start."""
    async with fastmcp.Client(build_server(reader, 65_536, lean=lean)) as client:
        yield Agent(client.session)


@asynccontextmanager
async def connected(transport="stdio", *flags, token=None):
    if transport == "stdio":
        server = StdioServerParameters(command=COMMAND, args=["mcp-server", *flags], env=dict(os.environ))
        async with Client(server) as client:
            yield Agent(client)
        return
    with serving("mcp-server", "--transport", "http", *flags) as address:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        async with (
            httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
            Client(streamable_http_client(address, http_client=http)) as client,
        ):
            yield Agent(client)
