"""The official MCP client. A fixture loads this, since the SDK is slow to import."""

import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from memguard_client import AsyncMemGuard
from memguard_client.mcp.server import Server
from memguard_client.mcp.sessions import Sessions


def apart(function, *arguments):
    """A browser test may hold this thread's event loop."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


def talk(connection, script):
    async def run():
        async with connection as client:
            return await script(client)

    return apart(asyncio.run, run())


@asynccontextmanager
async def in_process(url, key, subject="alice", profile=None):
    async with AsyncMemGuard(url, key, retries=0) as guard:
        server = Server(guard, subject, profile and Sessions(profile.folder))
        async with Client(server) as client:
            yield client


def call(project, tool, key=None, url=None, **arguments):
    connection = in_process(
        url or project.tenant.server.url, key or project.server_key, profile=project.profile
    )
    return talk(connection, lambda client: client.call_tool(tool, arguments))


def use(project, tool, session=None, **arguments):
    """Call a tool. With a session, its hooks run before and after, as in Claude Code."""
    event = {"tool_name": f"mcp__memguard__{tool}", "tool_input": arguments, "tool_use_id": "t1"}
    if session:
        assert project.fire("PreToolUse", session, **event) == {}
    result = call(project, tool, **arguments)
    assert not result.is_error, result.content
    if session:
        assert project.fire("PostToolUse", session, tool_response=result.content[0].text, **event) == {}
    return result.structured_content


def over_stdio(entry):
    launch = StdioServerParameters(command=entry["command"], args=entry["args"], env=dict(os.environ))
    return Client(launch, mode="legacy")


@asynccontextmanager
async def over_http(url, token):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http)) as client,
    ):
        yield client


async def journey(client):
    async def result(tool, **arguments):
        return (await client.call_tool(tool, arguments)).structured_content

    note = await result("remember", content="The staging database listens on port 5544.")
    assert note["outcome"] == "stored"
    found = await result("recall", query="staging database port")
    assert [one["id"] for one in found["evidence"]] == [note["id"]]
    assert (await result("forget", id=note["id"]))["outcome"] == "forgotten"
    assert (await result("recall", query="staging database port"))["evidence"] == []
    return note
