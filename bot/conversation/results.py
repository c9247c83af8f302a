"""What can be done with one result: open it, or take a full-size copy."""

from bot.conversation import actions, palettes, voting
from bot.conversation.messages import Attachment, Enlargement, Post, Reply
from bot.conversation.turn import Turn
from bot.texts import wording


def open_result(turn: Turn, action: actions.Open) -> Reply:
    """Shows a result large, with its palette, its reasons and its credit."""
    token, digest, searcher = action.token, action.digest, turn.app.searcher
    search = turn.search(token)
    picture = searcher.explain(search, turn.view, turn.person, digest)
    profile = searcher.profile_of(picture, turn.view, turn.language)
    lines = [
        turn.say("result.why", reasons=wording.why(picture.reasons, turn.language)),
        turn.say("result.feels", words=wording.listed(profile.words, turn.language)),
        palettes.hex_codes(profile.palette),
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
    )
    turn.services.history.note_opened(turn.person, turn.message.chat, digest)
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
