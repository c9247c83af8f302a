"""The file behind a picture: its facts, its other versions, and the untouched original."""

import weakref

from bot.conversation import actions, pages
from bot.conversation.messages import Attachment, Button, Post, Reply
from bot.conversation.turn import Turn
from bot.people.history import Search
from bot.texts.facts import describe_file
from core.gallery import Picture, PictureGone
from core.ranking.page import PAGE_SIZE
from core.store.paths import printable


def lines(turn: Turn, picture: Picture, *, missing_too: bool = False) -> list[str]:
    """Says what the person may know of a picture's file, which for a guest may be nothing."""
    facts = turn.app.searcher.facts.of(picture.id, turn.view)
    return describe_file(facts, turn.language, missing_too=missing_too) if facts else []


def buttons(turn: Turn, token: str, picture: Picture) -> list[Button]:
    """The offers under an opened picture."""
    offers = []
    if turn.view.for_owner:
        offers.append(turn.button("file.original", actions.Original(token, picture.hash)))
    if count := len(_versions(turn, picture)):
        offers.append(
            turn.button("file.versions", actions.Versions(token, picture.hash), count=count)
        )
    return offers


def original(turn: Turn, action: actions.Original) -> Reply:
    """Sends the owner the file as it is on disk, with all its metadata."""
    path = turn.app.library.original(turn.picture(action.digest).id, turn.view.folders)
    if path is None:
        raise PictureGone
    if (limit := turn.message.max_file_bytes) and path.stat().st_size > limit:
        raise turn.refusal("file.too_large", limit=limit // 1_000_000)
    opened = path.open("rb")
    attachment = Attachment(opened, printable(path.name))
    weakref.finalize(attachment, opened.close)
    return Reply.of(Post(attachment=attachment))


def versions(turn: Turn, action: actions.Versions) -> Reply:
    """Shows the edits, copies and burst frames that a picture stands for."""
    found = _versions(turn, turn.picture(action.digest))
    if not found:
        raise turn.refusal("search.no_match")
    search = Search(liked=(action.digest,), previous=turn.search(action.token).token)
    return pages.show_exactly(turn, search, found, turn.say("file.versions_shown"))


def _versions(turn: Turn, picture: Picture) -> list[str]:
    return turn.app.searcher.facts.versions(picture.id, turn.view, 3 * PAGE_SIZE)
