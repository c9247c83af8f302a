"""The real command, driven by the SDK's client over standard input and output."""

import asyncio
import base64
import io
import sys
import zipfile
from pathlib import Path

from mcp import Client, StdioServerParameters
from PIL import Image

from tests.conftest import OWNER
from tests.half_indexed import half_indexed

ROOT = Path(__file__).parents[3]


def drive(settings, script):
    variables = {
        "MOODLENS_HOME": str(settings.home),
        "MOODLENS_ENGINE": "colour",
        "MOODLENS_OWNERS": str(OWNER),
        "PYTHONPATH": str(ROOT),
    }
    arguments = ["-c", "from bot.cli import main; main()", "mcp"]

    async def run():
        server = StdioServerParameters(command=sys.executable, args=arguments, env=variables)
        async with Client(server) as client:
            await script(Assistant(client))

    asyncio.run(run())


class Assistant:
    def __init__(self, client):
        self.client = client

    async def use(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content
        images = [base64.b64decode(part.data) for part in result.content if part.type == "image"]
        self.previews = [Image.open(io.BytesIO(data)) for data in images]
        return result.structured_content

    async def refused(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error
        return result.content[0].text


def ids(record):
    return [picture["id"] for picture in record["pictures"]]


def test_an_assistant_goes_from_a_search_to_an_export(make_settings, services, gallery):
    async def script(assistant):
        tools = (await assistant.client.list_tools()).tools
        assert len(tools) == 10 and all(tool.description and tool.output_schema for tool in tools)

        found = await assistant.use("search", text="calm", count=4)
        a, b, c, d = ids(found)
        assert max(assistant.previews[0].size) <= 1280
        assert Path(found["pictures"][0]["path"]).parent == gallery
        assert not {a, b, c, d} & set(
            ids(await assistant.use("search", text="calm", skip=ids(found)))
        )
        assert a not in ids(await assistant.use("find_similar", pictures=[a], by="colour"))
        assert len((await assistant.use("analyse", picture=a))["mood"]) == 7
        assert len((await assistant.use("palettes", text="cosy", count=2))["palettes"]) == 2
        assert len((await assistant.use("palettes", pictures=[a, b]))["palettes"]) == 1

        assert len(ids(await assistant.use("make_board", brief="eerie, dark"))) == 12
        board = await assistant.use(
            "edit_board",
            board="../../茶",
            add=[a, b, c, d],
            remove=[b],
            order=[d],
            sections={"Cover": [a]},
            notes={c: "crop"},
        )
        assert ids(board) == [d, c, a] and board["other_boards"] == ["Eerie, dark"]
        assert [(p["section"], p["note"]) for p in board["pictures"]][1:] == [
            ("", "crop"),
            ("Cover", ""),
        ]
        assert not {a, c, d} & set(ids(await assistant.use("more_for_board")))
        await assistant.use("edit_board", remove=[a])
        assert ids(await assistant.use("undo_board_change")) == [d, c, a]
        paths = [(await assistant.use("export_board", format="zip"))["path"] for _ in range(2)]
        assert paths == [str(settings.home / "exports" / name) for name in ("茶.zip", "茶-2.zip")]
        assert "credits.csv" in zipfile.ZipFile(paths[0]).namelist()

    drive(settings := make_settings(), script)
    assert [board.name for board in services.app.boards(OWNER).all()] == ["../../茶", "Eerie, dark"]


def test_mistakes_are_explained_and_change_nothing(make_settings, services, gallery):
    view = services.app.gallery.view()
    hidden, shown = services.app.gallery.hashes(view)[:2]
    services.app.gallery.hide(hidden, view)

    async def script(assistant):
        assert "pattern" in await assistant.refused("analyse", picture=str(next(gallery.iterdir())))
        assert "not available" in await assistant.refused("analyse", picture=hidden)
        assert hidden in await assistant.refused("edit_board", add=[shown, hidden])
        assert "Not on the board" in await assistant.refused("edit_board", board="x", order=[shown])
        assert "no board called" in await assistant.refused("show_board", board="x")
        assert "no pictures" in await assistant.refused("export_board")
        assert "either" in await assistant.refused("palettes")
        assert "Try" in await assistant.refused("search", text="")

    drive(make_settings(), script)
    assert services.app.boards(OWNER).all() == []


def test_results_and_boards_say_how_much_is_indexed(make_settings, services):
    async def script(assistant):
        with half_indexed(services.app, services.app.library.folders.own()[0]):
            found = await assistant.use("search", text="calm")
            board = await assistant.use("make_board", brief="calm")
        assert "about 7 min left" in found["indexing"] and board["indexing"] == found["indexing"]
        assert (await assistant.use("search", text="calm"))["indexing"] == ""

    drive(make_settings(), script)
