"""What can be done with results: open them, ask about them, vote, hide or take a copy."""

from collections.abc import Callable

from bot.conversation import actions, files, palettes, screens, voting
from bot.conversation.intents.arguments import Arguments
from bot.conversation.messages import Attachment, Enlargement, Post, Reply, in_rows
from bot.conversation.turn import Turn
from bot.people.history import Search
from bot.texts import wording
from core.gallery import Picture

MAX_OPENED = 3
"""Each is a post of its own."""
MAX_DESCRIBED = 12
MAX_ANSWER_LENGTH = 3500
"""Telegram's limit is 4,096 characters, and a reading may come first."""


def open_chosen(turn: Turn, asked: Arguments) -> Reply:
    """Opens the pictures that the words point to."""
    search, digests = screens.chosen(turn, asked)
    opened = digests[: 1 if turn.in_group else MAX_OPENED]
    replies = [open_result(turn, actions.Open(search.token, digest)) for digest in opened]
    if asked.file_format == "original" and turn.rights.originals:
        replies += [full_size(turn, actions.FullSize(search.token, digest)) for digest in opened]
    return Reply.of(*(reply.posts[0] for reply in replies), query=replies[0].query)


def open_neighbour(turn: Turn, offset: int) -> Reply:
    """Opens the picture after or before the opened one, going round at the ends of the page."""
    search, (digest, *_) = screens.chosen(turn, Arguments())
    page = list(turn.app.gallery.shown(search.page, turn.view))
    if digest not in page:
        raise turn.refusal("result.which")
    neighbour = page[(page.index(digest) + offset) % len(page)]
    return open_result(turn, actions.Open(search.token, neighbour))


def open_result(turn: Turn, action: actions.Open) -> Reply:
    """Shows a result large, with its palette, its reasons and its credit."""
    token, digest, searcher = action.token, action.digest, turn.app.searcher
    search = turn.search(token)
    (picture,) = searcher.explain(search, turn.view, turn.person, [digest])
    profile = searcher.profile_of(picture, turn.view, turn.language)
    lines = [
        _why(turn, search, picture),
        turn.say("result.feels", words=wording.listed(profile.words, turn.language)),
        palettes.hex_codes(profile.palette),
        *files.lines(turn, picture),
    ]
    if picture.credit:
        lines.append("\n" + wording.credit_line(picture.credit))

    similar = turn.button("result.more_like", actions.Similar(token, digest))
    keep = turn.button("board.keep", actions.Keep(digest))
    extras = [palettes.copy_button(turn, profile.palette)]
    if turn.rights.originals:
        extras.append(turn.button("result.original", actions.FullSize(token, digest)))
    if turn.rights.owner:
        extras.append(turn.button("result.hide", actions.Hide(digest)))
    buttons = (
        (*voting.buttons(turn, search, [digest])[0], keep, similar),
        palettes.own_export_buttons(profile.palette),
        tuple(extras),
        *in_rows(files.buttons(turn, token, picture), 2),
    )
    figure = Enlargement(profile.image, pictures=(picture,), palettes=(profile.palette,))
    return Reply.of(Post("\n".join(lines), figure, buttons=buttons), query=searcher.read(search))


def full_size(turn: Turn, action: actions.FullSize) -> Reply:
    """Sends a copy of the original without its metadata."""
    if not turn.rights.originals:
        raise turn.refusal("result.no_originals")
    picture = turn.picture(action.digest)
    data, suffix = turn.app.gallery.full_size(picture, turn.view)
    copy = Attachment(data, f"picture-{picture.hash[:8]}{suffix}")
    return Reply.of(Post(wording.credit_line(picture.credit), attachment=copy))


def vote(value: int, turn: Turn, asked: Arguments) -> Reply:
    """Votes on the pictures that the words point to. "But not 5" gets the other vote."""
    reply = voting.typed(turn, *screens.chosen(turn, asked), value)
    if not asked.contrary:
        return reply
    other = voting.typed(turn, *screens.chosen(turn, Arguments(asked.contrary)), -value)
    (first,), (second,) = reply.posts, other.posts
    return Reply.of(Post(f"{first.text}\n{second.text}", buttons=first.buttons + second.buttons))


def hide(turn: Turn, asked: Arguments) -> Reply:
    """Hides the pictures that the words point to, and offers to bring each back."""
    search, digests = screens.chosen(turn, asked)
    # Undo must not bring out one that was hidden before.
    new = turn.app.gallery.shown(digests, turn.view)
    for digest in digests:
        turn.app.gallery.hide(digest, turn.view)
    turn.services.history.note_hidden(turn.person, turn.message.chat, list(new))
    buttons = [
        turn.button("sharing.restore", actions.Unhide(digest), number=_number(search, digest))
        for digest in digests
        if not turn.in_group
    ]
    return Reply.of(Post(turn.say("sharing.hid"), buttons=in_rows(buttons, 3)))


def undo_hiding(turn: Turn) -> Reply | None:
    """Brings back what the owner's last message hid, if it hid anything."""
    digests = turn.services.history.just_hidden(turn.person, turn.message.chat)
    if not (digests and turn.rights.owner):
        return None
    for digest in digests:
        turn.app.gallery.unhide(digest)
    return turn.line("sharing.restored")


def why(turn: Turn, asked: Arguments) -> Reply:
    """Says why pictures are on the page and, for several, how the words were read."""
    search = screens.search_in_hand(turn)
    reply = _answer(turn, asked, lambda picture: _why(turn, search, picture))
    (post,) = reply.posts
    if post.buttons or not (reply.query and reply.query.terms):
        return reply
    order = () if search.board else (turn.say("result.best_first"),)
    lines = (wording.reading(reply.query, turn.language), *order, post.text)
    return Reply.of(Post("\n".join(lines)), query=reply.query)


def credit(turn: Turn, asked: Arguments) -> Reply:
    """Says who made pictures, under which licence, and what that allows."""

    def line(picture: Picture) -> str:
        if picture.credit is None:
            return turn.say("result.no_credit")
        terms = wording.licence_terms(picture.credit.licence, turn.language)
        return f"{wording.credit_line(picture.credit)}\n{terms}"

    return _answer(turn, asked, line)


def origin(turn: Turn, asked: Arguments) -> Reply:
    """Says when and where pictures were taken, to those who may know, and who made them."""

    def line(picture: Picture) -> str:
        parts = *files.lines(turn, picture, missing_too=True), wording.credit_line(picture.credit)
        return "\n".join(filter(None, parts)) or turn.say("result.no_origin")

    return _answer(turn, asked, line)


def feeling(turn: Turn, asked: Arguments) -> Reply:
    """Says what pictures feel like; on a photo's card, what the photo does."""
    search = screens.search_in_hand(turn)
    if search.sent and not search.page:
        words = turn.app.searcher.example_words(search, turn.view, turn.language)
        return turn.line("photo.feels", words=wording.listed(words, turn.language))

    def line(picture: Picture) -> str:
        words = turn.app.searcher.words_for(picture.id, turn.view, turn.language)
        return turn.say("result.feels", words=wording.listed(words, turn.language))

    return _answer(turn, asked, line)


def _answer(turn: Turn, asked: Arguments, line: Callable[[Picture], str]) -> Reply:
    """A line on each picture that a question points to or, with none, on each of the page."""
    search, searcher = screens.search_in_hand(turn), turn.app.searcher
    digests = screens.pointed_at(turn, asked, search.page) or tuple(
        turn.app.gallery.shown(search.page, turn.view)
    )
    if not digests:
        raise turn.refusal("result.which")
    pictures = searcher.explain(search, turn.view, turn.person, digests[:MAX_DESCRIBED])
    room = MAX_ANSWER_LENGTH // len(pictures)
    text = "\n".join(f"{_number(search, p.hash)}. {line(p)}".lstrip(". ")[:room] for p in pictures)
    if len(digests) > MAX_DESCRIBED:
        text += "\n" + turn.say("result.ask_by_number")
    if len(pictures) == 1:
        similar = turn.button("result.more_like", actions.Similar(search.token, digests[0]))
        enlarge = turn.button("result.open", actions.Open(search.token, digests[0]))
        return Reply.of(Post(text, buttons=((enlarge, similar),)), query=searcher.read(search))
    return Reply.of(Post(text), query=searcher.read(search))


def _why(turn: Turn, search: Search, picture: Picture) -> str:
    reasons = wording.why(picture.reasons, turn.language, on_board=bool(search.board))
    return turn.say("result.why", reasons=reasons)


def _number(search: Search, digest: str) -> str:
    return str(search.page.index(digest) + 1) if digest in search.page else ""
