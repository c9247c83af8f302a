"""Every MCP tool, through the SDK's client."""

import asyncio

from mcp import Client

from benchmarks.interfaces.home import Home
from bot.mcp.server import build_server
from core.boards.briefs import MAX_CHOSEN
from core.boards.contents import MAX_EXAMPLES


def run(home: Home) -> list[str]:
    """Returns the names of all that there is to time."""
    return asyncio.run(_run(home))


async def _run(home: Home) -> list[str]:
    pictures, count = home.hashes[: home.inputs.board], min(home.inputs.page, MAX_CHOSEN)
    calls = {
        "search": {"text": home.brief(), "count": count, "skip": pictures},
        "find_similar": {"pictures": pictures[:MAX_EXAMPLES], "text": "darker", "count": count},
        "analyse": {"picture": pictures[0]},
        "palettes": {"pictures": pictures},
        "make_board": {"brief": home.brief("zh"), "count": count},
        "export_board": {},
        "edit_board": {"add": pictures, "order": pictures[::-1], "note": "For Monday"},
        "show_board": {},
        "more_for_board": {"count": count},
        "undo_board_change": {},
    }
    async with Client(build_server(home.services, home.folder / "exports")) as client:
        tools = (await client.list_tools()).tools
        for tool, arguments in calls.items():
            with home.timed(f"Tool: {tool}"):
                result = await client.call_tool(tool, arguments)
                assert not result.is_error, result.content
    return [f"Tool: {tool.name}" for tool in tools]
