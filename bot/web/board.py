"""The board's panel: the current board, and the edits that are made by dragging and typing."""

from typing import Literal

from pydantic import BaseModel, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from bot.conversation import actions
from bot.conversation.boards import export_buttons
from bot.conversation.router import Conversation
from bot.conversation.turn import Caller
from bot.texts import wording
from bot.texts.boards import counted, title_of
from bot.texts.errors import explain
from bot.web.caller import host_of
from bot.web.posts import Json, board_tiles, button_json, palette_json
from core.boards.board import Board
from lexicon.errors import Problem

MAX_EDIT_BYTES = 64_000


class BoardEdit(BaseModel):
    """One change to a board. `add` also moves a picture that is there already."""

    board: str
    change: Literal["add", "remove", "rename", "note", "section", "switch"]
    digest: str = ""
    onto: str = ""
    """The picture whose place the added one takes."""
    text: str = ""

    def applied_to(self, board: Board) -> Board:
        digests = [self.digest] if self.digest else []
        match self.change:
            case "add":
                return board.adding(digests).moving(self.digest, self.onto)
            case "remove":
                return board.removing(digests)
            case "rename":
                return board.renamed(self.text)
            case "note":
                return board.noting(digests, self.text)
            case "section":
                return board.grouping(digests, self.text)
            case "switch":
                return board


def routes(conversation: Conversation) -> list[Route]:
    def show(request: Request) -> Response:
        return JSONResponse(_panel(host_of(conversation, request)))

    def apply(request: Request, edit: BoardEdit) -> Response:
        caller = host_of(conversation, request)
        boards, notice = caller.app.boards(caller.person), ""
        try:
            if edit.digest:
                caller.picture(edit.digest)
            boards.edit(edit.board, edit.applied_to)
        except Problem as problem:
            notice = explain(problem, caller.language)
        return JSONResponse(_panel(caller) | {"notice": notice})

    async def receive(request: Request) -> Response:
        try:
            edit = BoardEdit.model_validate_json(await request.body())
        except ValidationError:
            raise HTTPException(400, "That is not an edit of a board.") from None
        return await run_in_threadpool(apply, request, edit)

    return [
        Route("/board/{language}", show),
        Route("/board/{language}", receive, methods=["POST"], max_body_size=MAX_EDIT_BYTES),
    ]


def _panel(caller: Caller) -> Json:
    language = caller.language
    boards = caller.app.boards(caller.person).all() or [Board("")]
    every = list(map(caller.contents, boards))
    board, contents = boards[0], every[0]
    tools = [
        caller.button("board.show", actions.ShowBoard(board.id)),
        caller.button("board.new", actions.NewBoard()),
        caller.button("web.undo_board", actions.UndoBoard()),
        caller.button("web.delete_board", actions.DeleteBoard(board.id)),
    ]
    buttons = [caller.button("board.more", actions.MoreForBoard(board.id)), *export_buttons(board)]
    return {
        "id": board.id,
        "name": board.name,
        "note": board.note,
        "words": wording.listed(contents.mood_words(language), language),
        "palette": palette_json(contents.palette),
        "tiles": board_tiles(caller, contents),
        "boards": [
            {
                "id": each.board.id,
                "summary": wording.SEPARATOR.join(
                    [title_of(each.board, language), counted(len(each.hashes), language)]
                ),
            }
            for each in every
        ],
        "show": tools[0].data,
        "tools": list(map(button_json, tools)),
        "buttons": list(map(button_json, buttons)) if contents.hashes else [],
    }
