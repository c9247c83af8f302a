"""What the tools return. An assistant reads these types, and their descriptions, as schemas."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import BaseModel, Field

from bot.texts import wording
from bot.texts.boards import title_of
from core.boards.contents import Contents
from core.gallery import Picture
from core.imaging.palette import Palette
from core.palettes.export import describe
from core.search import SearchResult
from core.store.credits import Credit
from core.store.paths import printable


class Colour(BaseModel):
    hex: str
    share: Annotated[float, Field(description="Of the area, from 0 to 1.")]
    name: str
    role: str


class PictureRecord(BaseModel):
    number: Annotated[int, Field(description="Its label in the preview.")]
    id: Annotated[str, Field(description="What the other tools take. It survives renames.")]
    path: str
    colours: list[str]
    credit: Credit | None
    why: str = ""
    section: str = ""
    note: str = ""


class OfLibrary(BaseModel):
    indexing: Annotated[
        str, Field(description="While pictures are missing: how much is read, and the time left.")
    ] = ""


class Results(OfLibrary):
    reading: Annotated[list[str], Field(description="How the request was understood.")]
    weak: Annotated[bool, Field(description="The library has little like it.")]
    has_more: bool
    pictures: list[PictureRecord]


class Analysis(BaseModel):
    picture: PictureRecord
    mood: Annotated[dict[str, float], Field(description="Seven dimensions, each from -2 to 2.")]
    mood_words: list[str]
    palette: list[Colour]


class Palettes(BaseModel):
    palettes: list[list[Colour]]


class BoardRecord(OfLibrary):
    name: str
    note: str
    mood_words: list[str]
    palette: list[Colour]
    pictures: list[PictureRecord]
    other_boards: list[str]


class Export(BaseModel):
    path: str
    bytes: int


def colours(palette: Palette) -> list[Colour]:
    return list(map(Colour.model_validate, describe(palette, "en"))) if palette else []


def picture_record(picture: Picture, number: int = 1, **more: str) -> PictureRecord:
    return PictureRecord(
        number=number,
        id=picture.hash,
        path=printable(picture.path or ""),
        colours=[swatch.hex for swatch in picture.palette],
        credit=picture.credit,
        **more,
    )


def results(found: SearchResult) -> Results:
    return Results(
        reading=wording.about_page(found, "en"),
        weak=found.weak,
        has_more=found.has_more,
        pictures=[
            picture_record(picture, number, why=wording.why(picture.reasons, "en"))
            for number, picture in enumerate(found.pictures, 1)
        ],
    )


def board_record(contents: Contents, others: Sequence[str]) -> BoardRecord:
    pairs = zip(contents.pictures, contents.entries, strict=True)
    return BoardRecord(
        name=title_of(contents.board, "en"),
        note=contents.board.note,
        mood_words=contents.mood_words("en"),
        palette=colours(contents.palette),
        pictures=[
            picture_record(picture, number, section=entry.section, note=entry.note)
            for number, (picture, entry) in enumerate(pairs, 1)
        ],
        other_boards=list(others),
    )
