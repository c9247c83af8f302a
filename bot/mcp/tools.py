"""The tools. Each public method is one, and its docstring is what an assistant is told of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal, TypeAlias

from mcp.server.mcpserver import Image
from mcp.types import CallToolResult, TextContent
from pydantic import BaseModel, Field

from bot.conversation.boards_export import EXPORTING
from bot.conversation.drawing import draw
from bot.conversation.messages import BoardSheet, Enlargement, Figure, Sheet, Swatches
from bot.conversation.services import Services
from bot.mcp import records
from bot.texts import say, wording
from bot.texts.boards import board_named, file_stem, title_of, write_board
from core.boards import briefs, choosing
from core.boards.board import Board
from core.boards.contents import MAX_EXAMPLES, Contents
from core.boards.documents import Detail
from core.boards.store import MEMBER_LIMITS, Boards
from core.imaging.palette import DESIGN_COLOURS
from core.index.features import View
from core.ranking.page import PAGE_SIZE
from core.render import encode_jpeg
from core.search import Searcher, SearchRequest, SearchResult
from core.store.paths import printable, unused_path
from lexicon.errors import MoodlensError
from lexicon.mood import named
from lexicon.reader import MAX_QUERY_LENGTH

PREVIEW_SIDE = 1280
"""Assistants scale larger images down, and some refuse a result of over 1 MB."""

Text: TypeAlias = Annotated[str, Field(max_length=MAX_QUERY_LENGTH)]
PictureId: TypeAlias = Annotated[
    str, Field(pattern="^[0-9a-f]{32}$", description="A picture's id, from another tool's result.")
]
PictureIds: TypeAlias = Annotated[Sequence[PictureId], Field(max_length=MEMBER_LIMITS.pictures)]
Count: TypeAlias = Annotated[int, Field(ge=1, le=briefs.MAX_CHOSEN)]
BoardName: TypeAlias = Annotated[str, Field(description="Empty for the current board.")]
Found: TypeAlias = Annotated[CallToolResult, records.Results]
ShownBoard: TypeAlias = Annotated[CallToolResult, records.BoardRecord]


@dataclass(frozen=True)
class Tools:
    """Acts as the owner. Pictures are named by id, so no argument can make it open a file."""

    _services: Services
    _exports: Path

    def search(self, text: Text, count: Count = PAGE_SIZE, skip: PictureIds = ()) -> Found:
        """Finds pictures by mood, subject and colour, in English or Chinese.

        Write as a person would: "quiet and a little lonely, no people", "misty forest #9caf88".
        Dates, places, folders and shapes filter: "happy, last summer in Paris, vertical".
        For the next page, pass the ids so far as `skip`.
        """
        request = replace(self._understood(text), seen=tuple(skip))
        return self._found(self._searcher.search(request, self._view, self._owner, count))

    def find_similar(
        self,
        pictures: Annotated[list[PictureId], Field(min_length=1, max_length=MAX_EXAMPLES)],
        by: Literal["mood", "colour", "layout", "texture"] | None = None,
        text: Text = "",
        count: Count = PAGE_SIZE,
    ) -> Found:
        """Finds look-alikes of some pictures, by one aspect or else by what they have in common.

        `text` steers them, as in "darker".
        """
        request = self._searcher.worded(
            SearchRequest((), tuple(pictures), aspect=by), text, self._view
        )
        return self._found(self._searcher.search(request, self._view, self._owner, count))

    def analyse(self, picture: PictureId) -> Annotated[CallToolResult, records.Analysis]:
        """Shows one picture large, with its mood, its palette and its credit."""
        view = self._view
        shown = self._searcher.gallery.picture(picture, view)
        profile = self._searcher.profile_of(shown, view, "en")
        record = records.Analysis(
            picture=records.picture_record(shown),
            mood=named(profile.mood),
            mood_words=profile.words,
            palette=records.colours(profile.palette),
        )
        return self._result(record, Enlargement(profile.image, palettes=(profile.palette,)))

    def palettes(
        self,
        text: Text = "",
        pictures: PictureIds = (),
        count: Annotated[int, Field(ge=1, le=6)] = 3,
        size: Annotated[int, Field(description="Colours in each, from 2 to 8.")] = DESIGN_COLOURS,
    ) -> Annotated[CallToolResult, records.Palettes]:
        """Suggests `count` palettes for a `text`, or takes one from some `pictures`."""
        if bool(text) == bool(pictures):
            raise MoodlensError("Give either text or pictures.")
        if pictures:
            found = [self._searcher.palette_of(pictures, self._view, size)]
        else:
            query = self._searcher.read(SearchRequest((text,)))
            found = self._searcher.palettes(query, count, size)
        if not found:
            raise MoodlensError("That has no word or colour.")
        record = records.Palettes(palettes=list(map(records.colours, found)))
        return self._result(record, Swatches(palettes=tuple(found)))

    def show_board(self, board: BoardName = "") -> ShownBoard:
        """Shows a board with its palette and mood words, and names the other boards."""
        return self._shown(board_named(self._boards, board))

    def make_board(self, brief: Text, name: str = "", count: Count | None = None) -> ShownBoard:
        """Makes a new board from a brief: pictures that hold together in tone and do not repeat.

        With no `count`, it has as many as the brief says, or twelve.
        """
        chooser = choosing.Chooser(self._searcher, self._view, self._owner)
        board, _ = briefs.make_board(self._boards, chooser, self._understood(brief), name, count)
        return self._shown(board)

    def edit_board(
        self,
        board: Annotated[
            str, Field(description="Empty for the current one. A new name starts one.")
        ] = "",
        add: PictureIds = (),
        remove: PictureIds = (),
        order: Annotated[
            PictureIds, Field(description="These go first, within their sections.")
        ] = (),
        sections: Annotated[
            dict[str, PictureIds] | None,
            Field(description="Pictures by heading; an empty one is none."),
        ] = None,
        notes: Annotated[
            dict[PictureId, str] | None, Field(description="Notes by picture.")
        ] = None,
        note: Annotated[str | None, Field(description="A note on the whole board.")] = None,
        rename: str = "",
    ) -> ShownBoard:
        """Changes a board, in the order of the arguments, and makes it the current one."""
        added = self._checked(add)

        def change(edited: Board) -> Board:
            edited = edited.adding(added)
            grouped = [each for pictures in (sections or {}).values() for each in pictures]
            if absent := {*remove, *order, *grouped, *(notes or {})} - set(edited.hashes):
                raise MoodlensError(f"Not on the board: {', '.join(sorted(absent))}")
            edited = edited.removing(remove).led_by(order)
            for heading, pictures in (sections or {}).items():
                edited = edited.grouping(pictures, heading)
            for picture, text in (notes or {}).items():
                edited = edited.noting([picture], text)
            edited = edited if note is None else edited.noting((), note)
            return edited.renamed(rename) if rename else edited

        try:
            id = board_named(self._boards, board).id
        except MoodlensError:
            return self._shown(self._boards.create(lambda blank: change(blank.renamed(board))))
        return self._shown(self._boards.edit(id, change))

    def undo_board_change(self) -> ShownBoard:
        """Takes back the last change to any board."""
        return self._shown(self._boards.undo())

    def more_for_board(self, board: BoardName = "", count: Count = PAGE_SIZE) -> Found:
        """Finds pictures that suit a board and add variety. It does not add them."""
        return self._found(choosing.for_board(self._filled(board), self._owner, count))

    def export_board(
        self, board: BoardName = "", format: Literal["pdf", "png", "zip"] = "pdf"
    ) -> records.Export:
        """Writes a board to a new file in the exports folder, and says where that is.

        A ZIP holds the pictures, palette files and credits.
        """
        contents = self._filled(board)
        self._exports.mkdir(parents=True, exist_ok=True)
        with EXPORTING:
            name = f"{file_stem(title_of(contents.board, 'en'))}.{format}"
            (path,) = write_board(contents, "en", unused_path(self._exports / name), Detail.NAMED)
        self._services.personal_data.note_export(self._owner, path)
        return records.Export(path=printable(path), bytes=path.stat().st_size)

    @property
    def _searcher(self) -> Searcher:
        return self._services.app.searcher

    @property
    def _view(self) -> View:
        return self._searcher.gallery.view()

    @property
    def _owner(self) -> int:
        return self._services.access.host

    @property
    def _boards(self) -> Boards:
        return self._services.app.boards(self._owner)

    def _understood(self, text: str) -> SearchRequest:
        request = self._searcher.worded(SearchRequest(), text, self._view)
        if not (request.filters or self._searcher.read(request).terms):
            words = wording.listed(self._searcher.words.reader.suggest(text, "en"), "en")
            raise MoodlensError(say("en", "search.not_understood", words=words))
        return request

    def _checked(self, pictures: Sequence[str]) -> Sequence[str]:
        if absent := set(pictures) - set(self._searcher.gallery.shown(pictures, self._view)):
            raise MoodlensError(f"Not in the library: {', '.join(sorted(absent))}")
        return pictures

    def _contents(self, board: Board) -> Contents:
        return Contents(board, self._view, self._searcher)

    def _filled(self, name: str) -> Contents:
        return self._contents(board_named(self._boards, name)).required()

    def _found(self, found: SearchResult) -> CallToolResult:
        sheet = Sheet(
            title=wording.title(found, self._searcher.words.lexicon, "en"), pictures=found.pictures
        )
        return self._result(records.results(found), sheet if found.pictures else None)

    def _shown(self, board: Board) -> CallToolResult:
        contents = self._contents(board)
        others = [title_of(each, "en") for each in self._boards.all() if each.id != board.id]
        figure = BoardSheet(contents, "en") if contents.hashes else None
        return self._result(records.board_record(contents, others), figure)

    def _result(self, record: BaseModel, figure: Figure | None) -> CallToolResult:
        """The record as data and, for clients that read only content, as text; then its preview."""
        if isinstance(record, records.OfLibrary):
            record.indexing = wording.indexing(self._services.app.indexer.progress.of(), "en")
        result = CallToolResult(
            content=[TextContent(text=record.model_dump_json(exclude_defaults=True))],
            structured_content=record.model_dump(mode="json"),
        )
        if figure:
            image = draw(figure, self._searcher.gallery)
            image.thumbnail((PREVIEW_SIDE, PREVIEW_SIDE))
            result.content.append(Image(data=encode_jpeg(image), format="jpeg").to_image_content())
        return result
