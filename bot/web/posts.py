"""Puts posts and their figures into the JSON that the page lays out."""

import base64
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from typing import Any, TypeAlias, TypeVar, get_args

from PIL import Image

from bot.conversation import actions, messages, screens
from bot.conversation.actions import Action
from bot.conversation.drawing import as_file
from bot.conversation.messages import Button, Figure, Post, Reply
from bot.conversation.turn import Caller
from bot.texts import wording
from bot.texts.filters import describe_filter
from core import render
from core.boards.contents import Contents
from core.gallery import Picture
from core.imaging.decoding import flatten
from core.imaging.palette import Palette
from core.palettes import usage
from core.palettes.names import colour_names
from lexicon.parse.edits import Change
from lexicon.query import Language, Query, Term, Via

Json: TypeAlias = dict[str, Any]
A = TypeVar("A", bound=Action)


def button_json(button: Button) -> Json:
    action = button.action
    return {name: value for name, value in vars(button).items() if name != "action"} | {
        "data": button.data,
        "kind": action.wire if action else "",
        "digest": getattr(action, "digest", ""),
        "place": getattr(action, "place", 0),
        "change": getattr(action, "change", ""),
        "vote": action.value if isinstance(action, actions.Vote) else 0,
    }


def palette_json(palette: Palette) -> list[Json]:
    return [{"hex": swatch.hex, "share": round(swatch.share, 3)} for swatch in palette]


def tile_json(
    caller: Caller, picture: Picture, number: int | None = None, buttons: Iterable[Button] = ()
) -> Json:
    """A picture as the page shows it among others."""
    width, height = Image.open(BytesIO(caller.app.gallery.preview(picture))).size
    credit = picture.credit
    parts = (credit.title, credit.author, credit.licence) if credit else ()
    return {
        "hash": picture.hash,
        "number": number,
        "ratio": round(width / height, 4),
        "palette": palette_json(picture.palette),
        "credit": wording.SEPARATOR.join(filter(None, parts)),
        "buttons": list(map(button_json, buttons)),
    }


def board_tiles(caller: Caller, contents: Contents, token: str = "") -> list[Json]:
    """A board's pictures. Given the token of its search, they can be opened."""
    tiles = []
    pairs = zip(contents.pictures, contents.entries, strict=True)
    for number, (picture, entry) in enumerate(pairs, 1):
        opener = [Button("", actions.Open(token, picture.hash))] if token else []
        tile = tile_json(caller, picture, number, opener)
        tiles.append(tile | {"section": entry.section, "note": entry.note})
    return tiles


def posts_json(caller: Caller, reply: Reply) -> list[tuple[Post, Json]]:
    """The posts that the page shows, each with its JSON. Attachments are left to the caller."""
    posts = reply.posts
    if posts and type(posts[0].figure) is messages.Sheet:
        # A page's palette and credits may follow it, but here they are on the page itself.
        credits = caller.say("search.credits", credits="")
        posts = tuple(
            post
            for post in posts
            if not (isinstance(post.figure, messages.Swatches) or post.text.startswith(credits))
        )
    return [(post, _Layout(caller, reply, post).json()) for post in posts]


@dataclass(frozen=True)
class _Layout:
    """Describes one post of a reply."""

    caller: Caller
    reply: Reply
    post: Post

    def json(self) -> Json:
        post = self.post
        figure = self._figure(post.figure) if post.figure else None
        is_laid_out = figure is not None and figure["kind"] != "image"
        rows = post.buttons if is_laid_out else (*post.choices, *post.buttons)
        # One opener, of no picture, tells as much about a screen as every picture's buttons.
        opener = self._first(actions.Open) if post.choices else None
        choices = ((Button("", replace(opener, digest="")),),) if opener else ()
        screen = screens.of_post(replace(post, choices=choices))
        return {
            "text": post.text,
            "figure": figure,
            "buttons": [list(map(button_json, row)) for row in rows],
            "replaces": post.replaces,
            "screen": [action.data for action in screen],
        }

    def _figure(self, figure: Figure) -> Json:
        common = {
            "title": figure.title,
            "subtitle": figure.subtitle,
            "summary": self.post.text.partition("\n")[0] or figure.title,
            "notes": self._notes(),
            "palettes": list(map(palette_json, figure.palettes)),
        }
        match figure:
            case messages.BoardSheet():
                return common | self._board(figure)
            case messages.Enlargement():
                return common | self._enlargement(figure)
            case messages.PaletteCard():
                return common | _palette_card(self.caller, figure)
            case messages.Card():
                return common | self._card(figure)
        # A kind derived from one of these may show more than the page knows how to.
        if type(figure) is messages.Sheet:
            return common | self._sheet(figure)
        if type(figure) is messages.Swatches:
            named = [_named(self.caller, palette) for palette in figure.palettes]
            summary = wording.SEPARATOR.join([self.caller.say("search.palettes"), figure.title])
            return common | {"kind": "swatches", "summary": summary, "palettes": named}
        drawn = as_file(figure, self.caller.app.gallery).data
        ratio = _ratio(Image.open(BytesIO(drawn)))
        return common | {"kind": "image", "image": _encoded(drawn), "ratio": ratio}

    def _sheet(self, figure: Figure) -> Json:
        opener = self._first(actions.Open)
        if opener is None:
            # Pictures that are in no search, such as hidden ones, have no address to load from.
            tiles = [
                tile_json(self.caller, picture, number)
                | {"image": _encoded(self.caller.app.gallery.preview(picture))}
                for number, picture in enumerate(figure.pictures, 1)
            ]
            return {"kind": "sheet", "tiles": tiles, "terms": []}
        token, query = opener.token, self.reply.query
        tiles = [
            tile_json(
                self.caller,
                picture,
                int(row[0].label),
                (*row[:-1], Button("", actions.Similar(token, picture.hash)), row[-1]),
            )
            for picture, row in zip(figure.pictures, self.post.choices, strict=True)
        ]
        scroll = self._first(actions.Scroll)
        if self._first(actions.More):
            scroll = actions.Scroll(token, len(tiles))
        credits = self.caller.say("search.credits", credits="")
        filters = self.caller.say("filter.reading", filters="")
        extras = (
            self.caller.button("search.palettes", actions.ShowPalettes(token)),
            self.caller.button("board.make", actions.MakeBoard(token)),
        )
        return {
            "kind": "sheet",
            "tiles": tiles,
            "terms": [*(self._terms(query, token) if query else ()), *self._filters(token)],
            "notes": self._notes(besides=[credits, filters]),
            "palettes": list(map(palette_json, self.reply.palettes[:1])),
            "extras": list(map(button_json, extras)),
            "recolour": button_json(Button("", actions.ChoosePalette(token))),
            "scroll": scroll and scroll.data,
            "again": actions.Scroll(token, 0).data,
        }

    def _terms(self, query: Query, token: str) -> list[Json]:
        return [
            {
                "label": _chip_label(term, self.caller.language),
                "colour": term.match if term.via is Via.COLOUR else "",
                "unwanted": term.weight < 0,
                "isHint": term.optional,
                "edits": {
                    change: button_json(Button("", actions.EditTerm(token, place, change)))
                    for change in sorted(get_args(Change), reverse=True)
                },
            }
            for place, term in enumerate(query.terms)
        ]

    def _filters(self, token: str) -> list[Json]:
        return [
            {
                "label": describe_filter(each, self.caller.language),
                "isFilter": True,
                "edits": {"remove": button_json(Button("", actions.RemoveFilter(token, place)))},
            }
            for place, each in enumerate(self.reply.filters)
        ]

    def _board(self, figure: messages.BoardSheet) -> Json:
        contents, language = figure.contents, self.caller.language
        opener = self._first(actions.Open)
        # What was done to it, or how its brief was read, stands before its name.
        opening = f"\n{self.post.text}".partition(f"\n{figure.title}{wording.SEPARATOR}")[0]
        opening = f"{opening}\n".lstrip()
        return {
            "kind": "board",
            "tiles": board_tiles(self.caller, contents, opener.token if opener else ""),
            "words": wording.listed(contents.mood_words(language), language),
            "summary": opening
            + wording.SEPARATOR.join([self.caller.say("web.board"), figure.title]),
            "notes": contents.board.note,
            "again": actions.ShowBoard(contents.board.id).data,
        }

    def _enlargement(self, figure: messages.Enlargement) -> Json:
        (picture,), similar = figure.pictures, self._first(actions.Similar)
        opener = [Button("", actions.Open(similar.token, picture.hash))] if similar else []
        return {
            "kind": "picture",
            "tiles": [tile_json(self.caller, picture, buttons=opener)],
            "palettes": [_named(self.caller, palette) for palette in figure.palettes],
            "image": _jpeg(figure.image),
        }

    def _card(self, figure: messages.Card) -> Json:
        profile, language = figure.profile, figure.language
        words = wording.listed(profile.words, language)
        axes = [
            {"name": name, "low": low, "high": high, "value": round(float(value), 2)}
            for (name, low, high), value in zip(wording.axes(language), profile.mood, strict=True)
        ]
        return {
            "kind": "card",
            "words": words,
            "summary": next((line for line in self.post.text.split("\n") if words in line), words),
            "notes": self._notes(besides=[words]),
            "palettes": [_named(self.caller, palette) for palette in figure.palettes],
            "axes": axes,
            "image": _jpeg(profile.image),
            "ratio": _ratio(profile.image),
        }

    def _notes(self, besides: Sequence[str] = ()) -> str:
        """The post's text, less the lines that say what the figure shows: colours and reading."""
        figure = self.post.figure or Figure()
        shown = [*besides, *(swatch.hex for palette in figure.palettes for swatch in palette)]
        reading = self.caller.say("words.reading", terms="")
        return "\n".join(
            line
            for line in self.post.text.split("\n")
            if line != figure.title
            and not line.startswith(reading)
            and not any(each in line for each in shown)
        ).strip()

    def _first(self, kind: type[A]) -> A | None:
        rows = (*self.post.choices, *self.post.buttons)
        return next((b.action for row in rows for b in row if isinstance(b.action, kind)), None)


def _chip_label(term: Term, language: Language) -> str:
    """A colour's chip has a swatch in place of its hex code."""
    return (wording.graded_name if term.via is Via.COLOUR else wording.term_reading)(term, language)


def _named(caller: Caller, palette: Palette) -> list[Json]:
    names = colour_names(palette, caller.language)
    return [each | {"name": name} for each, name in zip(palette_json(palette), names, strict=True)]


def _palette_card(caller: Caller, figure: messages.PaletteCard) -> Json:
    (palette,) = figure.palettes
    colours = [
        colour | {"role": f"{caller.say(f'palette.card_{role}')} · {colour['share']:.0%}"}
        for colour, role in zip(_named(caller, palette), usage.roles(palette), strict=True)
    ]

    def pair(each: usage.ColourPair) -> Json:
        background, text = palette[each.background].hex, palette[each.text].hex
        return {"background": background, "text": text, "ratio": each.ratio}

    return {
        "kind": "recolouring",
        "summary": wording.SEPARATOR.join([caller.say("web.palette"), figure.title]),
        "palettes": [colours],
        "best": pair(usage.text_pair(palette)),
        "pairs": list(map(pair, usage.passing_pairs(palette))),
        "visions": {
            caller.say(f"palette.card_{kind}"): palette_json(usage.as_seen_with(palette, kind))
            for kind in usage.DEFICIENCIES
        },
    }


def _ratio(image: Image.Image) -> float:
    return image.width / image.height


def _jpeg(image: Image.Image) -> str:
    return _encoded(render.encode_jpeg(flatten(image)))


def _encoded(data: bytes) -> str:
    return base64.b64encode(data).decode()
