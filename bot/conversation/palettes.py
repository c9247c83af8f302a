"""Shows palettes, with the buttons that choose, edit and export them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from bot.conversation import actions
from bot.conversation.messages import (
    Attachment,
    Button,
    ButtonRow,
    PaletteCard,
    Post,
    Reply,
    Swatches,
    in_rows,
)
from bot.conversation.turn import Caller, Turn
from bot.people.history import Search
from bot.texts import wording
from bot.texts.boards import title_of
from core.imaging.palette import DESIGN_COLOURS, Palette, packed, unpacked
from core.palettes.editing import Draft
from core.palettes.export import FORMATS, distinct_name, export, file_name
from core.palettes.names import colour_names
from core.palettes.palette_set import PaletteSet
from core.palettes.suggest import look_alike, variations
from core.palettes.usage import roles, text_pair
from core.search import SearchResult
from lexicon.errors import Problem
from lexicon.query import Query

SEVERAL = 5
MAX_OFFERED = 200
_FORMATS_IN_A_ROW = 4
_FORMAT_LABELS = {"tokens": "Tokens", "gpl": "GIMP", "swatches": "Procreate"}
_CHANGES: tuple[tuple[actions.Recolouring, ...], ...] = (
    ("warmer", "cooler", "lighter", "darker"),
    ("muted", "vivid", "fewer", "extra"),
)


def hex_codes(palette: Palette) -> str:
    return " ".join(swatch.hex for swatch in palette)


def copy_button(caller: Caller, palette: Palette) -> Button:
    return Button(caller.say("palette.copy"), copy=hex_codes(palette))


def own_export_buttons(palette: Palette) -> ButtonRow:
    """Buttons that export a picture's palette, and one that opens it for editing."""
    exports = (
        Button(format.upper(), actions.ExportSwatches(packed(palette), format))
        for format in FORMATS[:_FORMATS_IN_A_ROW]
    )
    return *exports, Button("🎨", actions.OpenSwatches(packed(palette)))


def for_page(turn: Turn, found: SearchResult) -> PaletteSet:
    """The palette that goes with a page of results."""
    draft = Draft.of(turn.app.searcher.page_palette(found, turn.view), found.query)
    return PaletteSet(
        (draft,), wording.headline(found.query, turn.app.words.lexicon, turn.language)
    )


def is_new(turn: Turn, shown: PaletteSet) -> bool:
    """Whether a page's palette differs from the one that the person saw last."""
    last = turn.last_search()
    earlier = PaletteSet.loads(last.palettes).palettes if last and last.palettes else ()
    return not any(look_alike(shown.palettes[0], each) for each in earlier)


def beside_page(turn: Turn, search: Search) -> Post:
    """The post for the palette of a page of results."""
    shown, token = PaletteSet.loads(search.palettes), search.token
    buttons = (
        copy_button(turn, shown.palettes[0]),
        turn.button("palette.edit", actions.ChoosePalette(token)),
        turn.button("palette.more", actions.ShowPalettes(token)),
    )
    figure = Swatches(title=shown.name, palettes=shown.palettes)
    return Post(hex_codes(shown.palettes[0]), figure, buttons=(buttons,))


def show(turn: Turn, search: Search, shown: PaletteSet) -> Reply:
    """Puts palettes on screen, as the step after a search."""
    return present(turn, after(turn, search, shown))


def after(turn: Turn, search: Search, shown: PaletteSet) -> Search:
    """The step that shows palettes. Its pictures' numbers still stand, and undo leads back."""
    previous = search.token or turn.last_token()
    return replace(
        search, palettes=shown.dumps(), about_palettes=True, previous=previous, board="", kept=0
    )


def open_own(turn: Turn, action: actions.OpenSwatches) -> Reply:
    """Opens a picture's palette for editing."""
    shown = PaletteSet((Draft(unpacked(action.packed)),))
    return show(turn, replace(turn.current_search() or Search(), palette_of=""), shown)


def present(turn: Turn, search: Search) -> Reply:
    """Shows a search's palettes as they are stored, and makes it the current search."""
    shown = PaletteSet.loads(search.palettes)
    remark = _give_to_board(turn, search.palette_of, shown) if search.palette_of else ""
    last = turn.last_search()
    # Straight after the board, there is no earlier palette for "undo" to put back.
    search = replace(search, kept=int(bool(remark and last and last.board)))
    search = replace(search, token=turn.remember(search))
    post = (_card if len(shown.drafts) == 1 else _list)(turn, search, shown)
    if remark:
        post = replace(post, text=f"{post.text}\n{remark}")
    return Reply.of(post, query=query_of(turn, search) if shown.name else None)


def settled(search: Search) -> str:
    """The packed palette that the person has come to, if they are looking at one."""
    shown = PaletteSet.loads(search.palettes) if search.about_palettes else None
    return packed(shown.palettes[0]) if shown and (len(shown.drafts) == 1 or shown.edits) else ""


def _give_to_board(turn: Turn, id: str, shown: PaletteSet) -> str:
    """Makes an edited palette its board's, and returns a line that says so."""
    board, colours = turn.boards.find(id), packed(shown.palettes[0])
    if board is None or len(shown.drafts) > 1:
        return ""
    contents = turn.contents(board)
    if packed(contents.palette) == colours:
        return ""
    # Back at the pictures' own colours, as after "undo", it follows them again.
    if board.palette and colours == packed(contents.palette_of(board.colours)):
        colours = ""
    turn.boards.edit(id, lambda edited: replace(edited, palette=colours))
    return turn.say("board.palette_kept", name=title_of(board, turn.language))


def suggested(turn: Caller, search: Search, size: int | None = None, skip: int = 0) -> PaletteSet:
    """Several palettes for a search's words; none if they have run out."""
    query, size = query_of(turn, search), DESIGN_COLOURS if size is None else size
    palettes = turn.app.searcher.palettes(query, SEVERAL, size, skip)
    name = wording.headline(query, turn.app.words.lexicon, turn.language) or wording.shortened(
        query.text, 60
    )
    return PaletteSet(tuple(Draft.of(each, query) for each in palettes), name, skip)


def for_search(turn: Turn, search: Search, size: int | None = None) -> PaletteSet:
    """Palettes for the words, or the colours of the examples that a search starts from."""
    if search.has_examples and not search.steps:
        if search.liked:
            return of_pictures(turn, search.liked, size)
        if search.sent_palette:
            return PaletteSet((Draft(unpacked(search.sent_palette)),)).resized(size)
    if search.page and (search.has_examples or search.colours or not query_of(turn, search).terms):
        if search.palettes:
            return PaletteSet.loads(search.palettes).resized(size)
        return of_pictures(turn, tuple(turn.app.gallery.shown(search.page, turn.view)), size)
    if (found := suggested(turn, search, size)).drafts:
        return found
    raise turn.refusal("palette.needs_mood")


def of_pictures(turn: Turn, digests: Sequence[str], size: int | None = None) -> PaletteSet:
    """The palette of pictures that the person may see."""
    if not digests:
        raise turn.refusal("palette.needs_pictures")
    size = DESIGN_COLOURS if size is None else size
    palette = turn.app.searcher.palette_of(digests, turn.view, size)
    return PaletteSet((Draft(palette),), pictures=tuple(digests))


def stored(turn: Turn, search: Search) -> PaletteSet:
    """The palettes that were shown with a search. One from an earlier version has none stored."""
    return PaletteSet.loads(search.palettes) if search.palettes else for_search(turn, search)


def query_of(turn: Caller, search: Search) -> Query:
    return turn.app.words.read_steps(search.steps or (search.implied,))


def show_several(turn: Turn, action: actions.ShowPalettes) -> Reply:
    """Shows the palettes for a search."""
    search = turn.search(action.token)
    return show(turn, search, for_search(turn, search))


def pressed_more(turn: Turn, action: actions.MorePalettes) -> Reply:
    search = turn.search(action.token)
    return more(turn, search, stored(turn, search))


def more(turn: Turn, search: Search, shown: PaletteSet) -> Reply:
    """Shows the next palettes of a list, or variations on a single one."""
    if len(shown.drafts) == 1:
        shown = PaletteSet((), shown.name, like=shown.drafts[0])
    skip = shown.earlier + len(shown.drafts)
    if like := shown.like:
        drafts = tuple(Draft(each, like.wishes) for each in variations(like, SEVERAL, skip))
    else:
        drafts = suggested(turn, search, shown.size, skip).drafts
    if not drafts or skip >= MAX_OFFERED:
        raise turn.refusal("palette.no_more")
    following = replace(shown, drafts=drafts, earlier=skip, edits=())
    with suppress(Problem):
        following = following.edited(shown.edits)
    return show(turn, search, following)


def export_shown(turn: Turn, action: actions.ExportPalettes) -> Reply:
    """Exports the palettes of a post or, given no format, asks for one."""
    shown = stored(turn, turn.search(action.token))
    if not action.format:
        return Reply.of(Post(turn.say("palette.which_format"), buttons=_exports(action.token)))
    return exported(turn, shown.palettes, action.format, shown.name)


def export_own(turn: Turn, action: actions.ExportSwatches) -> Reply:
    """Exports a picture's palette."""
    return exported(turn, [unpacked(action.packed)], action.format)


def exported(turn: Turn, palettes: Sequence[Palette], format: str, words: str = "") -> Reply:
    """A file whose name, and those of its variables, no other palette has."""
    name = distinct_name(palettes, words, turn.language)
    data = export(palettes, format, name, turn.language)
    return Reply.of(Post(attachment=Attachment(data, file_name(name, format))))


def _list(turn: Turn, search: Search, shown: PaletteSet) -> Post:
    token, numbered = search.token, list(enumerate(shown.palettes, 1))
    buttons = (
        tuple(Button(f"🎨 {n}", actions.ChoosePalette(token, n)) for n, _ in numbered),
        tuple(
            Button(turn.say("palette.copy_one", number=n), copy=hex_codes(each))
            for n, each in numbered
        ),
        *_exports(token),
        _moves(turn, search),
    )
    lines = *map(hex_codes, shown.palettes), turn.say("palette.choose_hint")
    figure = Swatches(title=shown.name, palettes=shown.palettes)
    return Post("\n".join(lines), figure, buttons=buttons)


def _card(turn: Turn, search: Search, shown: PaletteSet) -> Post:
    token, draft = search.token, shown.drafts[0]
    palette, locks = draft.palette, list(enumerate(draft.kept.tolist(), 1))
    uses = [
        copy_button(turn, palette),
        turn.button("palette.export", actions.ExportPalettes(token)),
        turn.button("palette.pictures", actions.PalettePictures(token)),
    ]
    if not text_pair(palette).passes:
        uses.append(turn.button("palette.change_readable", actions.EditPalette(token, "readable")))
    buttons = (
        tuple(
            Button(
                f"{'🔒' if locked else '🔓'}{n}",
                actions.EditPalette(token, "unlock" if locked else "lock", n),
            )
            for n, locked in locks
        ),
        tuple(Button(f"↻{n}", actions.EditPalette(token, "swap", n)) for n, _ in locks),
        *(
            tuple(turn.button(f"palette.change_{c}", actions.EditPalette(token, c)) for c in row)
            for row in _CHANGES
        ),
        tuple(uses),
        _moves(turn, search),
    )
    title = shown.name or wording.SEPARATOR.join(colour_names(palette, turn.language)[:2])
    figure = PaletteCard(turn.language, draft.wishes.exact, title=title, palettes=(palette,))
    return Post(_described(turn, draft), figure, buttons=buttons)


def _described(turn: Turn, draft: Draft) -> str:
    palette, lines = draft.palette, []
    details = zip(palette, colour_names(palette, turn.language), roles(palette), strict=True)
    for place, (swatch, name, role) in enumerate(details):
        parts = name, f"{swatch.share:.0%}", turn.say(f"palette.card_{role}")
        lock = " 🔒" if draft.kept[place] else ""
        lines.append(f"{place + 1} {swatch.hex} {wording.SEPARATOR.join(parts)}{lock}")
    pair = text_pair(palette)
    verdict = turn.say(
        "palette.passes" if pair.passes else "palette.fails",
        text=pair.text + 1,
        background=pair.background + 1,
        ratio=pair.ratio,
    )
    return "\n".join([*lines, verdict] if len(palette) > 1 else lines)


def _moves(turn: Turn, search: Search) -> ButtonRow:
    more = turn.button("palette.more", actions.MorePalettes(search.token))
    undo = turn.button("search.undo", actions.Undo(search.token))
    board = turn.button("board.show", actions.ShowBoard(search.palette_of))
    offers = (search.previous, undo), (search.palette_of, board), (True, more)
    return tuple(button for wanted, button in offers if wanted)


def _exports(token: str) -> tuple[ButtonRow, ...]:
    buttons = [
        Button(_FORMAT_LABELS.get(format, format.upper()), actions.ExportPalettes(token, format))
        for format in FORMATS
    ]
    return in_rows(buttons, _FORMATS_IN_A_ROW)
