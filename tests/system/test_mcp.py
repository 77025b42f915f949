"""Which memory the MCP server opens, when it is started as a client starts it: without the user's environment."""

import anyio
import mcp
from support.service import WHYSO, tell

from whyso.model.home import Home


def recall_over_mcp(user_folder, *arguments):
    async def ask():
        server = mcp.StdioServerParameters(
            command=WHYSO, args=["mcp", *map(str, arguments)], env={"HOME": str(user_folder)}
        )
        async with mcp.Client(server) as client:
            return await client.call_tool("whyso_recall", {"query": "Where do I live?"})

    result = anyio.run(ask)
    return result.is_error, result.content[0].text


def test_it_opens_the_folder_that_it_is_given(service, client, space, tmp_path):
    tell(client, "I live in Porto.")
    failed, text = recall_over_mcp(tmp_path, "--home", service.home.path, "--space", space)
    assert not failed
    assert "Porto" in text


def test_it_begins_no_memory_in_a_folder_that_nobody_named(tmp_path):
    failed, text = recall_over_mcp(tmp_path)
    assert failed
    assert f"There is no memory in {tmp_path.resolve()}" in text
    assert "--home" in text
    assert list(tmp_path.iterdir()) == []


def test_it_begins_no_graph_in_a_folder_whose_graph_was_set_in_the_environment(tmp_path):
    home = Home.locate(tmp_path / "memory")
    home.create()
    home.token_file("agent").write_text("left by an earlier service")
    failed, text = recall_over_mcp(tmp_path, "--home", home.path)
    assert failed
    assert "WHYSO_NEO4J_URI" in text
    assert list(home.neo4j.iterdir()) == []
