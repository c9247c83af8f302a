"""Photos that people send. They are analysed in memory, and only their features are kept."""

from collections.abc import Callable
from functools import partial

from bot.conversation import actions, pages, palettes, searching
from bot.conversation.intents.arguments import Arguments
from bot.conversation.intents.labels import Label, Screen
from bot.conversation.messages import MAX_PICTURES, Card, Intent, Post, Reply
from bot.conversation.turn import Refusal, Turn
from bot.people.history import Search
from bot.texts import traits, wording
from core.imaging.decoding import PictureError
from core.imaging.palette import design_palette, packed
from core.palettes.compose import check_size
from core.palettes.editing import Draft
from core.palettes.palette_set import PaletteSet
from core.search import NoReadablePhoto, Profile
from lexicon.script import normalise

MAX_NAME_LENGTH = 60


def interpret(turn: Turn, caption: str) -> tuple[Intent, Callable[[], Reply]]:
    """A caption may ask for look-alikes; otherwise photos get their card."""
    reading = turn.services.intents.read(caption, Screen.CAPTION)
    asked = reading.arguments
    # Words that say nothing at all are no request.
    speaks = not asked.words or turn.app.words.read(asked.words).terms
    if reading.label is Label.SIMILAR and (speaks or asked.words != normalise(caption)):
        return Intent.SIMILAR, partial(_look_alikes, turn, asked)
    if reading.label is Label.SEARCH:
        return Intent.SEARCH, partial(searching.search, turn, asked)
    wants_palette = reading.label is Label.PALETTE_FROM
    if wants_palette and asked.count is not None:
        return Intent.PALETTE, partial(_palette, turn, asked.count)
    return Intent.PALETTE if wants_palette else Intent.EXPLAIN, partial(_card, turn)


def analyse(turn: Turn, _: str) -> Reply:
    """Answers /analyse when it comes with no photo."""
    raise turn.refusal("photo.which_in_group" if turn.in_group else "photo.which")


def _look_alikes(turn: Turn, asked: Arguments) -> Reply:
    profile, notes = _profiled(turn)
    search = Search(
        sent=profile.features, sent_palette=packed(profile.palette), previous=turn.last_token()
    )
    return pages.show(turn, searching.steered(turn, search, asked), "\n".join(notes))


def _palette(turn: Turn, size: int) -> Reply:
    profile, _ = _profiled(turn)
    search = Search(sent=profile.features, sent_palette=packed(profile.palette))
    draft = Draft(design_palette(profile.image, check_size(size)))
    return palettes.show(turn, search, PaletteSet((draft,)).resized(size))


def _card(turn: Turn) -> Reply:
    profile, notes = _profiled(turn)
    search = Search(
        sent=profile.features,
        sent_palette=packed(profile.palette),
        implied=profile.words[0],
        previous=turn.last_token(),
    )
    token, palette = turn.remember(search), profile.palette
    feeling = turn.say(
        "photo.feels" if profile.count == 1 else "photo.album_feels",
        words=wording.listed(profile.words, turn.language),
    )
    offer = turn.button("photo.find_alike", actions.Compare(token, ""))
    buttons = (
        (offer, palettes.copy_button(turn, palette)),
        pages.aspect_buttons(turn, token),
        palettes.own_export_buttons(palette),
    )
    text = "\n".join(
        [*notes, feeling, traits.sentence(profile, turn.language), palettes.hex_codes(palette)]
    )
    return Reply.of(Post(text, Card(profile, turn.language, palettes=(palette,)), buttons=buttons))


def _profiled(turn: Turn) -> tuple[Profile, list[str]]:
    """The profile of the photos that can be read, and a line about those that cannot."""
    if len(turn.message.pictures) > MAX_PICTURES:
        raise turn.refusal("photo.too_many", limit=MAX_PICTURES)
    try:
        profile = turn.app.searcher.profile(turn.message.pictures, turn.language, turn.view)
    except NoReadablePhoto as error:
        if len(error.problems) > 1:
            raise Refusal("\n".join(_left_out(turn, error.problems))) from None
        raise turn.refusal(f"photo.{error.problems[0].reason}") from None
    return profile, _left_out(turn, profile.problems)


def _left_out(turn: Turn, problems: dict[int, PictureError]) -> list[str]:
    """A line on each photo that cannot be read, by its file's name or else by its number."""
    names = dict(enumerate(turn.message.picture_names))
    return [
        turn.say(
            "photo.left_out_named",
            name=wording.shortened(names.get(place, ""), MAX_NAME_LENGTH)
            or turn.say("photo.numbered", number=place + 1),
            reason=turn.say(f"photo.{error.reason}"),
        )
        for place, error in problems.items()
    ]
