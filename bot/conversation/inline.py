"""Search as someone types, from any chat: pictures to pick from, in place of a sheet."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from bot.conversation import palettes, results, voting
from bot.conversation.messages import ButtonRow, Message, Sender
from bot.conversation.router import Conversation
from bot.conversation.routes import BUTTONS
from bot.conversation.turn import Turn
from bot.people.history import INLINE_CHAT, Search
from bot.people.rate_limit import RateLimit
from bot.texts import say, wording
from core.app import App
from core.imaging.decoding import flatten
from core.imaging.palette import Palette
from core.index.features import View
from core.ranking.page import Result
from core.render import draw_palettes, draw_picture, encode_jpeg, encode_png
from lexicon.query import Query

PAGE_SIZE = 12
EXAMPLES = 3
"""For the empty query. It comes before every other, and must leave it uploads to spend."""
MAX_OFFSET = 240
PUBLIC_QUERIES_A_MINUTE = 90
PALETTE_ID = "palette"
COMPLETIONS = 4
MAX_HINT_LENGTH = 60


@dataclass(frozen=True)
class InlineResult:
    id: str
    """At most 64 bytes. Pass it to `chosen` if the person picks it."""
    key: str
    """Names the image: the same key always means the same one."""
    caption: str
    buttons: ButtonRow
    render: Callable[[], bytes | None]
    """None if the picture was hidden or removed meanwhile."""
    picture: int | None = None


@dataclass(frozen=True)
class InlineAnswer:
    hint: str
    """One short line to show above them."""
    offers: tuple[InlineResult, ...] = ()
    next_offset: int | None = None


def is_vote(button: str) -> bool:
    route = BUTTONS.get(button.partition(":")[0])
    return route is not None and route.handler in (results.like, results.dislike)


class InlineSearch:
    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        self._public_limit = RateLimit(PUBLIC_QUERIES_A_MINUTE)

    def search(self, sender: Sender, text: str, offset: int = 0) -> InlineAnswer:
        language = self._conversation.services.languages.of(sender, text)
        turn = self._conversation.turn(Message(sender, INLINE_CHAT))
        if turn is None:
            return InlineAnswer(say(language, "inline.private"))
        turn = replace(turn, language=language)
        if not turn.rights.invited and not self._public_limit.allows(sender.id):
            return InlineAnswer(turn.say("chat.slow_down"))
        typed = bool(text.strip())
        text, hint = _completed(turn, " ".join(text.split()))
        query = turn.app.words.read(text)
        if not turn.app.ranker.can_rank(query):
            return InlineAnswer(_suggestions(turn, text))

        offset = min(max(offset, 0), MAX_OFFSET)
        count = offset + PAGE_SIZE if typed else EXAMPLES
        page = turn.app.ranker.page(query, turn.view, sender.id, count)
        shown = tuple(result.hash for result in page.results)
        token = turn.services.history.add(Search((text,), page=shown), sender.id, INLINE_CHAT)
        offers = [_picture_offer(turn, token, query, result) for result in page.results[offset:]]
        if typed and not offset:
            offers[1:1] = [
                _palette_offer(turn, query, p) for p in palettes.suggested(turn, query, 1)
            ]
        if typed and page.weak:
            hint = turn.say("inline.weak")
        more = typed and page.has_more and offset < MAX_OFFSET
        return InlineAnswer(
            wording.shortened(hint or wording.reading(query, language), MAX_HINT_LENGTH),
            tuple(offers),
            offset + PAGE_SIZE if more else None,
        )

    def permitted(self, sender: Sender, offers: Sequence[InlineResult]) -> tuple[InlineResult, ...]:
        """For an answer that had to wait: those not hidden or unshared in the meantime."""
        turn = self._conversation.turn(Message(sender, INLINE_CHAT))
        if turn is None:
            return ()
        return tuple(o for o in offers if o.picture is None or turn.view.shows(o.picture))

    def chosen(self, sender: Sender, offer_id: str) -> None:
        """Picking a picture counts as a weak vote for it."""
        token, _, digest = offer_id.partition(":")
        turn = self._conversation.turn(Message(sender, INLINE_CHAT))
        search = turn and turn.services.history.get(token, INLINE_CHAT)
        if turn and search and digest in search.page and voting.has_room(turn):
            turn.app.votes.note_choice(sender.id, digest, search.text)

    def everything(self) -> Iterator[InlineResult]:
        """Every picture that is not hidden, for the owner's command to copy them all ahead."""
        app = self._conversation.services.app
        view = app.index.view()
        for picture in view.showable(view.rows).tolist():
            digest = app.library.hash_of(picture)
            yield InlineResult(
                digest, digest, "", (), partial(_rendered, app, picture, view), picture
            )


def _completed(turn: Turn, text: str) -> tuple[str, str]:
    """What to search for while the last word is unfinished or nothing is typed, and a hint."""
    words = turn.app.words
    if not text:
        examples = turn.say("chat.example_words").split(",")
        return examples[0], turn.say("inline.try", words=wording.listed(examples, turn.language))
    start, last = re.fullmatch(r"(.*?)([A-Za-z]*|[^\sA-Za-z]{1,3})", text).groups()  # type: ignore[union-attr]
    completions = words.lexicon.complete(last, COMPLETIONS)
    if not completions or words.reader.knows(last):
        return text, ""
    return start + completions[0], wording.SEPARATOR.join(completions)


def _suggestions(turn: Turn, text: str) -> str:
    words = turn.app.words.reader.suggest(text, turn.language)[:COMPLETIONS]
    return turn.say("inline.try", words=wording.listed(words, turn.language))


def _picture_offer(turn: Turn, token: str, query: Query, result: Result) -> InlineResult:
    credit = turn.app.credit(result.id, turn.view)
    lines = [
        wording.headline(query, turn.language),
        palettes.hex_codes(result.palette),
        wording.credit_line(credit) if credit else "",
    ]
    return InlineResult(
        f"{token}:{result.hash}",
        result.hash,
        "\n".join(filter(None, lines)),
        voting.blank_buttons(turn, token, result.hash),
        partial(_rendered, turn.app, result.id, turn.view),
        result.id,
    )


def _rendered(app: App, picture: int, earlier: View) -> bytes | None:
    view = app.index.view(earlier.folders, for_owner=earlier.for_owner)
    if not view.shows(picture):
        return None
    image = app.large(picture, view)
    return encode_jpeg(draw_picture(flatten(image), view.pictures.palette(picture)))


def _palette_offer(turn: Turn, query: Query, palette: Palette) -> InlineResult:
    """The image has no title, so that nothing a person typed reaches the storage chat."""
    codes = palettes.hex_codes(palette)
    title = wording.headline(query, turn.language)
    return InlineResult(
        PALETTE_ID,
        codes,
        f"{title}\n{codes}",
        (palettes.copy_button(turn, palette),),
        lambda: encode_png(draw_palettes("", [palette])),
    )
