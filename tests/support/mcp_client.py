"""Drive the real server process with the official MCP client."""

import json
import os
from contextlib import asynccontextmanager

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.support.running import COMMAND, serving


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
async def connected(transport="stdio", *flags, token=None):
    if transport == "stdio":
        async with Client(StdioServerParameters(command=COMMAND, args=["mcp-server"], env=dict(os.environ))) as client:
            yield Agent(client)
        return
    with serving("mcp-server", "--transport", "http", *flags) as address:
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        async with (
            httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
            Client(streamable_http_client(address, http_client=http)) as client,
        ):
            yield Agent(client)
