"""The owner's lists of pictures that others cannot see: hidden ones and withheld ones."""

from collections.abc import Sequence
from hashlib import sha256

from bot.conversation import actions
from bot.conversation.messages import Button, Post, Reply, Sheet, in_rows
from bot.conversation.turn import Turn
from core.ranking.page import PAGE_SIZE


def hide(turn: Turn, action: actions.Hide) -> Reply:
    """Hides a picture, and with it its copies, from everyone."""
    turn.app.gallery.hide(action.digest, turn.view)
    return turn.acknowledge("sharing.hid")


def hidden(turn: Turn, action: actions.ListHidden) -> Reply:
    """Shows the hidden pictures and their copies."""
    digests = _from(turn.app.gallery.hidden(), action.start)
    if not digests:
        return turn.line("sharing.none_hidden")
    buttons = [
        turn.button("sharing.restore", actions.Unhide(digest), number=number)
        for number, digest in enumerate(digests[:PAGE_SIZE], 1)
    ]
    buttons += [turn.button("search.more", actions.ListHidden(d)) for d in digests[PAGE_SIZE:][:1]]
    return _listing(turn, "", turn.say("sharing.hidden_title"), digests, buttons)


def unhide(turn: Turn, action: actions.Unhide) -> Reply:
    """Shows a hidden picture again, with its copies."""
    turn.app.gallery.unhide(action.digest)
    return turn.acknowledge("sharing.restored")


def withheld(turn: Turn, action: actions.ListWithheld) -> Reply:
    """Shows the pictures that came into shared folders from more private places."""
    privacy = turn.app.library.privacy
    everything = privacy.withheld()
    if not everything:
        return turn.line("sharing.none_withheld")
    privacy.mark_seen(everything)
    digests, release_all = (
        _from(everything, action.start),
        actions.Release(_fingerprint(everything)),
    )
    buttons = [
        turn.button("sharing.release", actions.Release(digest), number=number)
        for number, digest in enumerate(digests[:PAGE_SIZE], 1)
    ]
    buttons.append(turn.button("sharing.release_all", release_all, count=len(everything)))
    buttons += [
        turn.button("search.more", actions.ListWithheld(d)) for d in digests[PAGE_SIZE:][:1]
    ]
    text, title = turn.say("sharing.withheld"), turn.say("sharing.withheld_title")
    return _listing(turn, text, title, digests, buttons)


def release(turn: Turn, action: actions.Release) -> Reply:
    """Shares one withheld picture, or all of them if none has come since they were listed."""
    privacy = turn.app.library.privacy
    everything = privacy.withheld()
    if action.which == _fingerprint(everything):
        privacy.release(everything)
    elif action.which in everything:
        privacy.release([action.which])
    else:
        return withheld(turn, actions.ListWithheld())
    return turn.acknowledge("sharing.released")


def _fingerprint(digests: Sequence[str]) -> str:
    return sha256("".join(digests).encode()).hexdigest()[:16]


def _from(digests: list[str], start: str) -> list[str]:
    return digests[digests.index(start) :] if start in digests else digests


def _listing(turn: Turn, text: str, title: str, digests: list[str], buttons: list[Button]) -> Reply:
    sheet = Sheet(title=title, pictures=turn.app.gallery.for_review(digests[:PAGE_SIZE]))
    return Reply.of(Post(text, sheet, buttons=in_rows(buttons, 3)))
