"""Search as someone types, from any chat: pictures to pick from, in place of a sheet."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from bot.conversation import palettes, voting
from bot.conversation.messages import ButtonRow, Enlargement, Figure, Swatches
from bot.conversation.router import Conversation
from bot.conversation.turn import Caller
from bot.people.access import Sender
from bot.people.history import INLINE_CHAT, Search
from bot.people.rate_limit import RateLimit
from bot.texts import say, wording
from bot.texts.errors import explain
from bot.texts.filters import describe_filters
from core.gallery import Gallery, Picture, PictureGone
from core.imaging.palette import Palette
from core.index.features import View
from core.palettes.phrases import read_size
from lexicon.errors import Problem
from lexicon.parse.edits import step
from lexicon.parse.filter_types import SameDay

PAGE_SIZE = 12
EXAMPLES = 3
"""For the empty query. It comes before every other, and must leave it uploads to spend."""
MAX_OFFSET = 240
PUBLIC_QUERIES_A_MINUTE = 90
PALETTE_ID = "palette"
COMPLETIONS = 4
MAX_HINT_LENGTH = 60
_PALETTE_REQUEST = re.compile(
    r"(?:palettes? (?:for |of )?|配色 ?)(.+)|(.+) palettes?|(.+?)的?配色", re.IGNORECASE
)
MAX_SHARED_WORDS = 128
"""Characters. Telegram cuts an inline query at 256 UTF-16 units."""
_REFERENCE = re.compile(r"\[[A-Za-z0-9_-]{11}\]")


@dataclass(frozen=True)
class InlineResult:
    """A picture or a palette to pick."""

    id: str
    """At most 64 bytes. Pass it to `chosen` if the person picks it."""
    key: str
    """Names the image: the same key always means the same one."""
    caption: str
    buttons: ButtonRow
    figure: Callable[[], Figure | None]
    """Loads it. Gives None if the picture was hidden or removed meanwhile."""
    picture: int | None = None


@dataclass(frozen=True)
class InlineAnswer:
    """A page of inline results."""

    hint: str
    """One short line to show above them."""
    offers: tuple[InlineResult, ...] = ()
    next_offset: int | None = None


class InlineSearch:
    """Answers inline queries, and learns from the results that people pick."""

    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        self._services = conversation.services
        self._public_limit = RateLimit(PUBLIC_QUERIES_A_MINUTE)

    def search(self, sender: Sender, text: str, offset: int = 0) -> InlineAnswer:
        """The page of results that starts at `offset`."""
        caller, searcher = self._conversation.caller(sender, text=text), self._services.app.searcher
        if caller is None:
            return InlineAnswer(say(self._services.languages.of(sender, text), "inline.private"))
        if not caller.rights.invited and not self._public_limit.allows(sender.id):
            return InlineAnswer(caller.say("chat.slow_down"))
        if (request := _PALETTE_REQUEST.fullmatch(text.strip())) and (
            answer := _palettes(caller, request[1] or request[2] or request[3])
        ):
            return answer
        typed = bool(text.strip())
        text, hint = " ".join(text.split()), ""
        if _REFERENCE.fullmatch(text):
            search = self._referred_to(caller, text)
        else:
            search = searcher.worded(Search(), text, caller.view)
            # A place or a month at the end is no unfinished word.
            if not search.filters or text.endswith(search.steps):
                text, hint = _completed(caller, text)
                search = searcher.worded(Search(), text, caller.view)
        if search is None:
            return InlineAnswer(caller.say("inline.expired"))
        query = searcher.read(search)
        if searcher.facts.allowed(search.filters, caller.view) != search.filters:
            return InlineAnswer(caller.say("inline.not_shared"))
        if any(isinstance(each, SameDay) for each in search.filters):
            return InlineAnswer(wording.shortened(caller.say("filter.no_day"), MAX_HINT_LENGTH))
        browses = search.filters and not query.terms
        if not (search.has_examples or browses or searcher.can_rank(query)):
            words = caller.app.words.reader.suggest(text, caller.language)[:COMPLETIONS]
            return InlineAnswer(_try(caller, words))

        offset = min(max(offset, 0), MAX_OFFSET)
        count = offset + PAGE_SIZE if typed else EXAMPLES
        found = searcher.search(search, caller.view, sender.id, count)
        search = replace(search, page=tuple(picture.hash for picture in found.pictures))
        token = self._services.history.add(search, sender.id, INLINE_CHAT)
        title = wording.title(found, caller.app.words.lexicon, caller.language)
        # A caption goes to people who may not know when and where its picture was taken.
        unfiltered = wording.title(
            replace(found, filters=()), caller.app.words.lexicon, caller.language
        )
        caption = "" if browses and not found.aspects else unfiltered
        offers = [_for_picture(caller, token, caption, each) for each in found.pictures[offset:]]
        if typed and not offset:
            offers[1:1] = [_for_palette(caller, caption, searcher.page_palette(found, caller.view))]
        if typed and found.weak:
            hint = caller.say("inline.weak")
        more = typed and found.has_more and offset < MAX_OFFSET
        if found.shortfall:
            hint = caller.say(
                "inline.nothing", filters=describe_filters(found.shortfall.filters, caller.language)
            )
        hint = hint or (
            wording.reading(query, caller.language) if query.terms and not found.filters else title
        )
        hint = " ".join(filter(None, (caller.indexing(briefly=True), hint)))
        return InlineAnswer(
            wording.shortened(hint, MAX_HINT_LENGTH),
            tuple(offers),
            offset + PAGE_SIZE if more else None,
        )

    def _referred_to(self, caller: Caller, reference: str) -> Search | None:
        """The search behind a Share button, from its first page."""
        search = self._services.history.shared(reference[1:-1])
        if search is None or len(caller.app.gallery.shown(search.liked, caller.view)) < len(
            search.liked
        ):
            return None
        return replace(search, seen=(), previous=None)

    def permitted(self, sender: Sender, offers: Sequence[InlineResult]) -> tuple[InlineResult, ...]:
        """For an answer that had to wait: the results not hidden or unshared in the meantime."""
        caller = self._conversation.caller(sender)
        if caller is None:
            return ()
        return tuple(o for o in offers if o.picture is None or caller.view.shows(o.picture))

    def chosen(self, sender: Sender, result_id: str) -> None:
        """Counts picking a picture as a weak vote for it."""
        token, _, digest = result_id.partition(":")
        caller = self._conversation.caller(sender)
        search = self._services.history.get(token, INLINE_CHAT)
        if caller and search and digest in search.page and voting.has_room(caller):
            caller.app.votes.note_choice(sender.id, digest, search.text)

    def everything(self) -> list[str]:
        """The hash of every picture that is not hidden, for the owner's command to copy ahead."""
        gallery = self._services.app.gallery
        return gallery.hashes(gallery.view())

    def offer(self, digest: str) -> InlineResult:
        """One of `everything`."""
        gallery = self._services.app.gallery
        enlarged = partial(_enlarged, gallery, digest, gallery.view())
        return InlineResult(digest, digest, "", (), enlarged)


def query_for(caller: Caller, search: Search) -> str:
    """The inline query for a search: its words if they are all of it, or else a reference."""
    text = search.text
    has_more = search.examples_key or search.filters or search.with_clutter
    is_plain = len(search.steps) == 1 and not has_more and len(text) <= MAX_SHARED_WORDS
    return text if is_plain and _completed(caller, text)[0] == text else f"[{search.token}]"


def _completed(caller: Caller, text: str) -> tuple[str, str]:
    """What to search for while the last word is unfinished or nothing is typed, and a hint."""
    words = caller.app.words
    if not text:
        examples = caller.say("chat.example_words").split(",")
        return examples[0], _try(caller, examples)
    start, last = re.fullmatch(r"(.*?)([A-Za-z]*|[^\sA-Za-z]{1,3})", text).groups()  # type: ignore[union-attr]
    completions = words.lexicon.complete(last, COMPLETIONS)
    if not completions or words.reader.knows(last):
        return text, ""
    return start + completions[0], wording.SEPARATOR.join(completions)


def _try(caller: Caller, words: Sequence[str]) -> str:
    return caller.say("inline.try", words=wording.listed(words, caller.language))


def _for_picture(caller: Caller, token: str, title: str, picture: Picture) -> InlineResult:
    lines = title, palettes.hex_codes(picture.palette), wording.credit_line(picture.credit)
    return InlineResult(
        f"{token}:{picture.hash}",
        picture.hash,
        "\n".join(filter(None, lines)),
        voting.blank_buttons(token, picture.hash),
        partial(_enlarged, caller.app.gallery, picture.hash, caller.view),
        picture.id,
    )


def _enlarged(gallery: Gallery, digest: str, earlier: View) -> Figure | None:
    view = gallery.view(earlier.folders, for_owner=earlier.for_owner)
    try:
        picture = gallery.picture(digest, view)
    except PictureGone:
        return None
    return Enlargement(gallery.large(picture, view), palettes=(picture.palette,))


def _palettes(caller: Caller, text: str) -> InlineAnswer | None:
    """Several palettes and no pictures, for a query such as "wedding palette"."""
    size, words = read_size(text)
    try:
        found = palettes.suggested(caller, Search((step(words),)), size)
    except Problem as problem:
        return InlineAnswer(wording.shortened(explain(problem, caller.language), MAX_HINT_LENGTH))
    offers = tuple(
        replace(_for_palette(caller, found.name, palette), id=f"{PALETTE_ID}{place}")
        for place, palette in enumerate(found.palettes)
    )
    return InlineAnswer(wording.shortened(found.name, MAX_HINT_LENGTH), offers) if offers else None


def _for_palette(caller: Caller, title: str, palette: Palette) -> InlineResult:
    """The image has no title, so that nothing a person typed reaches the storage chat."""
    codes, copy = palettes.hex_codes(palette), palettes.copy_button(caller, palette)
    return InlineResult(
        PALETTE_ID,
        codes,
        f"{title}\n{codes}".strip(),
        (copy,),
        lambda: Swatches(palettes=(palette,)),
    )
