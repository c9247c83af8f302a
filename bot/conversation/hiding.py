"""The owner's lists of pictures that others cannot see: hidden ones and withheld ones."""

from collections.abc import Sequence
from hashlib import sha256

from bot.conversation.messages import Attachment, ButtonRow, Post, Reply, in_rows
from bot.conversation.turn import Turn
from core.ranking.page import PAGE_SIZE
from core.render import Tile, draw_sheet, encode_jpeg


def hide(turn: Turn, digest: str) -> Reply:
    """Hides a picture, and with it its copies, from everyone."""
    if digest not in turn.app.library.hidden():
        turn.picture(digest)
    turn.app.library.hide(digest)
    return turn.acknowledge("sharing.hid")


def hidden(turn: Turn, start: str = "") -> Reply:
    """Shows the hidden pictures and their copies, from the one whose hash is `start`."""
    digests = _from(list(map(turn.app.library.hash_of, turn.view.hidden_with_copies())), start)
    if not digests:
        return turn.line("sharing.none_hidden")
    return _listing(turn, "hidden", "restore", digests, turn.say("sharing.hidden_title"))


def restore(turn: Turn, digest: str) -> Reply:
    """Shows a hidden picture again, with its copies."""
    turn.app.unhide(digest)
    return turn.acknowledge("sharing.restored")


def withheld(turn: Turn, start: str = "") -> Reply:
    """Shows the pictures that came into shared folders from more private places."""
    privacy = turn.app.library.privacy
    everything = privacy.withheld()
    if not everything:
        return turn.line("sharing.none_withheld")
    privacy.mark_seen(everything)
    label = turn.say("sharing.release_all", count=len(everything))
    release_all = turn.button(label, "release", _fingerprint(everything))
    title, text = turn.say("sharing.withheld_title"), turn.say("sharing.withheld")
    return _listing(
        turn, "withheld", "release", _from(everything, start), title, text, (release_all,)
    )


def release(turn: Turn, which: str) -> Reply:
    """Shares one withheld picture, or all of them if none has come since they were listed."""
    privacy = turn.app.library.privacy
    everything = privacy.withheld()
    if which == _fingerprint(everything):
        privacy.release(everything)
    elif which in everything:
        privacy.release([which])
    else:
        return withheld(turn)
    return turn.acknowledge("sharing.released")


def _fingerprint(digests: Sequence[str]) -> str:
    return sha256("".join(digests).encode()).hexdigest()[:16]


def _from(digests: list[str], start: str) -> list[str]:
    return digests[digests.index(start) :] if start in digests else digests


def _listing(
    turn: Turn,
    name: str,
    action: str,
    digests: Sequence[str],
    title: str,
    text: str = "",
    last: ButtonRow = (),
) -> Reply:
    library, shown = turn.app.library, list(enumerate(digests[:PAGE_SIZE], 1))
    ids = library.ids(digests[:PAGE_SIZE])
    tiles = [Tile(library.preview(ids[digest]), (), str(number)) for number, digest in shown]
    sheet = encode_jpeg(draw_sheet(title, tiles))
    buttons = [
        turn.button(turn.say(f"sharing.{action}", number=number), action, digest)
        for number, digest in shown
    ]
    if len(digests) > PAGE_SIZE:
        last += (turn.button(turn.say("search.more"), name, digests[PAGE_SIZE]),)
    rows = (*in_rows(buttons, 3), *filter(None, [last]))
    return Reply.of(Post(text, Attachment(sheet, f"{name}.jpg"), buttons=rows))
