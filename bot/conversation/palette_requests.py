"""Asking for palettes and editing them, in words or by button."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.conversation import actions, boards_export, pages, palettes, screens, searching
from bot.conversation.intents.arguments import Arguments, arguments
from bot.conversation.intents.labels import Label, Screen
from bot.conversation.intents.wishes import as_excess
from bot.conversation.messages import Post, Reply
from bot.conversation.turn import Turn
from bot.people.history import Search
from core.imaging.palette import packed, unpacked
from core.palettes.compose import MIN_SIZE
from core.palettes.editing import TONES, Draft, Edit
from core.palettes.export import FORMATS
from core.palettes.palette_set import PaletteSet
from core.palettes.phrases import read_choice, read_edits, read_size
from lexicon.parse.edits import step
from lexicon.script import normalise

_BY_BUTTON: dict[actions.Recolouring, Edit] = {
    "warmer": Edit("warmth"),
    "cooler": Edit("warmth", -1),
    "lighter": Edit("lightness"),
    "darker": Edit("lightness", -1),
    "vivid": Edit("vividness"),
    "muted": Edit("vividness", -1),
    "extra": Edit("grow"),
    "fewer": Edit("grow", -1),
    "readable": Edit("readable"),
    "lock": Edit("keep"),
    "unlock": Edit("release"),
    "swap": Edit("swap"),
}
_FOR_PRINT = re.compile("cmyk|rgb|pantone|潘通|专色|印刷", re.I)
_ONLY_NUMBERS = re.compile(r"(?:from |of )?\d\d?\b(?:[\s,，、和&-]+(?:and )?\d\d?\b)*", re.I)


def command(turn: Turn, text: str) -> Reply:
    """Answers /palette: for words, for numbered pictures, or for what is on screen."""
    size, words = read_size(text)
    if _ONLY_NUMBERS.fullmatch(words) and (search := turn.current_search()) and search.page:
        return from_pictures(turn, replace(arguments(words, Label.PALETTE_FROM), count=size))
    return for_words(turn, Arguments(count=size, words=words))


def for_words(turn: Turn, asked: Arguments) -> Reply:
    """Shows palettes for the words or, given none, for what is on screen."""
    current = turn.current_search()
    if asked.words and current and current.steps and turn.app.words.read(asked.words).refines:
        # As in "a palette for this, but no pink".
        search = searching.refined(current, asked.words)
    elif asked.words:
        search = Search((step(asked.words),))
    elif current is None:
        raise turn.refusal("palette.needs_mood")
    elif current.board or current.palette_of or screens.screen_of(turn) is Screen.PICTURE:
        return from_pictures(turn, asked)
    elif current.about_palettes and not palettes.stored(turn, current).name:
        return palettes.show(turn, current, _resized(turn, _in_hand(turn)[1], asked.count))
    else:
        search = current
    return palettes.show(turn, search, palettes.for_search(turn, search, asked.count))


def from_pictures(turn: Turn, asked: Arguments) -> Reply:
    """Takes a palette from the pictures that the words point to, or from all on screen."""
    search = turn.current_search()
    if search is None:
        raise turn.refusal("palette.needs_pictures")
    if (search.board or search.palette_of) and not _points(turn, asked):
        return palettes.show(turn, *_of_board(turn, search, asked.count))
    search = replace(search, palette_of="")
    if search.sent_palette and not search.page:
        shown = palettes.for_search(turn, search, asked.count)
    else:
        chosen = screens.pointed_at(turn, asked, search.page) or _all_on_screen(turn, search)
        shown = palettes.of_pictures(turn, chosen, asked.count)
    return palettes.show(turn, search, shown)


def choose(turn: Turn, asked: Arguments) -> Reply:
    """Opens one of several palettes. Where one is open, "I like the second" locks that colour."""
    search, shown = _in_hand(turn)
    if len(shown.drafts) == 1 and asked.places:
        return lock(turn, asked)
    chosen = _pointed_at(turn, shown, asked)
    place, rest = read_choice(turn.message.text)
    if place and (edits := [edit for edit in read_edits(rest) if edit != Edit("keep")]):
        return _edit(turn, search, shown.chosen(place), edits)
    return palettes.show(turn, search, chosen)


def more(turn: Turn, _: Arguments) -> Reply:
    """Shows more palettes: variations, if the message names one of a list."""
    search, shown, _rest = _narrowed(turn)
    return palettes.more(turn, search, shown)


def show_details(turn: Turn, asked: Arguments) -> Reply:
    """Opens the palette that the message names, or the first, with values for print if asked."""
    search, shown = _in_hand(turn)
    chosen = _pointed_at(turn, shown, asked)
    reply = palettes.show(turn, search, chosen)
    if not _FOR_PRINT.search(turn.message.text):
        return reply
    lines = [" · ".join([swatch.hex, *swatch.values]) for swatch in chosen.palettes[0]]
    values = Post("\n".join([*lines, turn.say("palette.cmyk_note")]))
    return replace(reply, posts=(*reply.posts, values))


def adjust(turn: Turn, asked: Arguments) -> Reply:
    """Edits the palettes on screen or, if the words are no edit, adds them to the brief."""
    search, shown, text = _narrowed(turn)
    if text != turn.message.text:
        asked = arguments(text, Label.PALETTE_ADJUST)
    edits = read_edits(as_excess(normalise(text))) or read_edits(asked.words)
    # Of a list, "make 3 darker" means the third palette.
    numbered = edits and all(e.kind in TONES and e.target == edits[0].target for e in edits)
    if len(shown.drafts) > 1 and numbered and edits[0].target.isdecimal():
        shown = shown.chosen(int(edits[0].target))
        edits = [replace(edit, target="") for edit in edits]
    if edits:
        return _edit(turn, search, shown, edits)
    query, searcher = turn.app.words.read(asked.words), turn.app.searcher
    if not query.terms:
        raise turn.refusal("palette.what_to_change")
    if all(term.senses for term in query.terms):
        drafts = tuple(searcher.restyled(draft, query) for draft in shown.drafts)
        if drafts != shown.drafts:
            brief = searching.refined(search, asked.words) if shown.name else search
            return palettes.show(turn, brief, replace(shown, drafts=drafts, pictures=()))
    wishes = shown.drafts[0].wishes
    brief = replace(search, page=()) if shown.name else Search()
    brief = searching.refined(brief, " ".join([asked.words, *wishes.exact]))
    exclusions = [Edit("remove", target=code) for code in wishes.avoided]
    found = palettes.suggested(turn, brief, max(shown.size, MIN_SIZE))
    return palettes.show(turn, brief, found.edited(exclusions))


def lock(turn: Turn, asked: Arguments) -> Reply:
    """Keeps colours as they are."""
    return _on_colours(turn, asked, Edit("keep"))


def unlock(turn: Turn, asked: Arguments) -> Reply:
    """Lets locked colours change again."""
    return _on_colours(turn, asked, Edit("release"))


def swap(turn: Turn, asked: Arguments) -> Reply:
    """Replaces colours."""
    return _on_colours(turn, asked, Edit("swap"))


def resize(turn: Turn, asked: Arguments) -> Reply:
    """Changes the number of colours."""
    search, shown, text = _narrowed(turn)
    edits = read_edits(text)
    if not edits and asked.count is not None:
        edits = [Edit("grow" if asked.relative else "size", asked.count)]
    return _edit(turn, search, shown, edits)


def make_readable(turn: Turn, _: Arguments) -> Reply:
    """Adjusts the palette until its text pair passes, or as the message says."""
    search, shown, text = _narrowed(turn)
    return _edit(turn, search, shown, read_edits(text) or [Edit("readable")])


def find_pictures(turn: Turn, asked: Arguments) -> Reply:
    """Searches by the palette on screen."""
    search, shown = _in_hand(turn)
    return _search_by(turn, search, _pointed_at(turn, shown, asked))


def export(turn: Turn, asked: Arguments) -> Reply:
    """Exports the palettes on screen, or the one that the message names."""
    search, shown = _in_hand(turn)
    chosen = _pointed_at(turn, shown, asked) if asked.places.numbers else shown
    if asked.file_format in actions.BOARD_FORMATS:
        search = palettes.after(turn, search, chosen)
        board = boards_export.in_hand(turn, search, search.palette_of)
        board = replace(board, palette=palettes.settled(search) or board.palette)
        return boards_export.send(turn, board, asked.file_format)
    if asked.file_format in FORMATS:
        return palettes.exported(turn, chosen.palettes, asked.file_format, chosen.name)
    token = turn.remember(palettes.after(turn, search, chosen))
    return palettes.export_shown(turn, actions.ExportPalettes(token))


def pressed_choose(turn: Turn, action: actions.ChoosePalette) -> Reply:
    search = turn.search(action.token)
    return palettes.show(turn, search, palettes.stored(turn, search).chosen(action.place))


def pressed_edit(turn: Turn, action: actions.EditPalette) -> Reply:
    """Edits the card in place."""
    search = turn.search(action.token)
    edit = replace(_BY_BUTTON[action.change], target=str(action.place or ""))
    reply = _edit(turn, search, palettes.stored(turn, search), [edit])
    return replace(reply, posts=(replace(reply.posts[0], replaces=True),))


def pressed_pictures(turn: Turn, action: actions.PalettePictures) -> Reply:
    search = turn.search(action.token)
    return _search_by(turn, search, palettes.stored(turn, search).chosen(action.place))


def _in_hand(turn: Turn) -> tuple[Search, PaletteSet]:
    """The palettes that the person is looking at, and the search that they came with."""
    search = turn.current_search()
    for action in turn.on_screen:
        if isinstance(action, actions.ExportSwatches):
            own = PaletteSet((Draft(unpacked(action.packed)),))
            return replace(search or Search(), palette_of=""), own
    if search is None:
        raise turn.refusal("palette.needs_mood")
    if search.board:
        return _of_board(turn, search)
    return search, palettes.stored(turn, search)


def _of_board(turn: Turn, search: Search, size: int | None = None) -> tuple[Search, PaletteSet]:
    """The palette of the board in hand, and a search that hands its edits on to the board."""
    contents = turn.contents(turn.boards.get(search.board or search.palette_of)).required()
    palette = contents.palette_of(size) if size and not contents.board.palette else contents.palette
    shown = PaletteSet((Draft.of(palette, contents.query),)).resized(size)
    return replace(search, palette_of=contents.board.id), shown


def _points(turn: Turn, asked: Arguments) -> bool:
    """Whether some pictures are meant, and not all."""
    is_open = screens.screen_of(turn) is Screen.PICTURE
    return bool(asked.places.numbers or asked.described or is_open)


def _narrowed(turn: Turn) -> tuple[Search, PaletteSet, str]:
    """The same, down to one of a list if the message names it; and the rest of the message."""
    search, shown = _in_hand(turn)
    place, rest = read_choice(turn.message.text)
    if place is None or len(shown.drafts) == 1:
        return search, shown, turn.message.text
    return search, shown.chosen(place), rest


def _all_on_screen(turn: Turn, search: Search) -> tuple[str, ...]:
    return tuple(turn.app.gallery.shown(search.page, turn.view))


def _pointed_at(turn: Turn, shown: PaletteSet, asked: Arguments) -> PaletteSet:
    """One palette: that named by its number or by a colour, or else the first."""
    count = len(shown.drafts)
    if count == 1:
        return shown
    places = asked.places.among(count)
    if places is None:
        return shown.chosen(count + 1)
    return shown.chosen(places[0] if places else 1)


def _on_colours(turn: Turn, asked: Arguments, edit: Edit) -> Reply:
    search, shown, text = _narrowed(turn)
    edits = read_edits(text)
    if not edits and text != turn.message.text:
        # "Keep the second one" picks a palette, and "change the second one" varies it.
        return (palettes.more if edit.kind == "swap" else palettes.show)(turn, search, shown)
    if not edits:
        places = asked.places.among(shown.size)
        edits = [replace(edit, target=str(place)) for place in places or ()]
        edits = edits or read_edits(f"{edit.kind} {asked.described} with {asked.words}")
    if not edits and edit.kind == "swap":
        return adjust(turn, arguments(turn.message.text, Label.PALETTE_ADJUST))
    return _edit(turn, search, shown, edits)


def _edit(turn: Turn, search: Search, shown: PaletteSet, edits: Sequence[Edit]) -> Reply:
    if not edits:
        raise turn.refusal("palette.what_to_change")
    if shown.pictures and [edit.kind for edit in edits] in (["size"], ["grow"]):
        size = int(edits[0].amount) + (shown.size if edits[0].kind == "grow" else 0)
        return palettes.show(turn, search, _resized(turn, shown, size))
    changed = shown.edited(edits)
    if search.about_palettes and changed.drafts == palettes.stored(turn, search).drafts:
        readable = all(edit.kind == "readable" for edit in edits)
        raise turn.refusal("palette.readable_already" if readable else "palette.unchanged")
    reply = palettes.show(turn, search, changed)
    if changed.palettes == shown.palettes and all(edit.kind == "remove" for edit in edits):
        post = reply.posts[0]
        text = f"{turn.say('palette.absent_already')}\n{post.text}"
        return replace(reply, posts=(replace(post, text=text),))
    return reply


def _resized(turn: Turn, shown: PaletteSet, size: int | None) -> PaletteSet:
    """Further colours come from the pictures, as far as they have them and are still shown."""
    if visible := tuple(turn.app.gallery.shown(shown.pictures, turn.view)):
        shown = palettes.of_pictures(turn, visible, size or shown.size)
    return shown.resized(size)


def _search_by(turn: Turn, search: Search, chosen: PaletteSet) -> Reply:
    by_colours = Search(colours=packed(chosen.palettes[0]), previous=search.token or None)
    return pages.show(turn, by_colours)
