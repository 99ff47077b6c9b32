import asyncio
import json
import os

from mcp import Client, StdioServerParameters

from tests.support import VAULT, page


def test_the_sdks_client_drives_every_tool_over_stdio(repo):
    long = "".join(f"Line {number} of a long page.\n" for number in range(5_000))
    repo.commit(
        {
            "app.py": "def syncVault():\n    return 1\n",
            "wiki/.vault.toml": "",
            "wiki/sync.md": page("Sync", "Intro.\n\n## Sending\n\n`syncVault` sends.\n\n## Other\n\nMore.", ["app.py"]),
            "wiki/long.md": page("Long", f"See [[sync]].\n\n{long}"),
            "private.md": "not in the wiki",
        }
    )

    async def talk():
        parameters = StdioServerParameters(
            command=VAULT[0], args=[*VAULT[1:], "-C", str(repo.path), "mcp"], env=dict(os.environ)
        )
        async with Client(parameters) as client:
            called = set()

            async def call(tool, **arguments):
                called.add(tool)
                result = await client.call_tool(tool, arguments)
                assert not result.is_error and len(json.dumps(result.structured_content)) < 30_000
                return result.structured_content

            assert (await call("search", query="sync vault"))["results"][0]["status"] == "fresh"
            repo.write({"app.py": "def syncVault():\n    return 2\n"})
            section = await call("read_page", page="[[Sync]]", section="Sending")
            assert section["text"] == "## Sending\n\n`syncVault` sends.\n" and section["status"] == "stale"
            assert section["freshness"]["evidence"][0]["section"] == "Sending"
            assert [row["path"] for row in (await call("backlinks", page="sync"))["pages"]] == ["long.md"]
            assert (await call("pages_covering", source_path="./app.py"))["pages"][0]["status"] == "stale"
            assert [row["path"] for row in (await call("drifted_pages"))["pages"]] == ["sync.md"]
            assert (await call("check"))["findings"] == []
            assert (await call("ground", page="sync"))["questions"][0]["text"] == "`syncVault` sends."
            text, offset = "", 0
            while offset is not None:
                part = await call("read_page", page="long", offset=offset)
                text, offset = text + part["text"], part["next_offset"]
            assert text == repo.read("wiki/long.md")
            refused = await client.call_tool("read_page", {"page": "../private.md"})
            assert refused.is_error and "has no page" in refused.content[0].text
            assert called == {tool.name for tool in (await client.list_tools()).tools}

    asyncio.run(talk())
    [found] = repo.json("search", "sync", "vault")["results"]
    assert (found["path"], found["line"], found["status"]) == ("sync.md", 11, "stale")
