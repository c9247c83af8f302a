"""What can be done with one result: open it, or take its palette or a full copy."""

from bot.conversation import pages, palettes, voting
from bot.conversation.messages import Attachment, Post, Reply
from bot.conversation.turn import Turn
from bot.texts import wording
from core.imaging.decoding import PictureError, clean_copy, flatten
from core.imaging.palette import design_palette
from core.render import draw_picture, encode_jpeg


def open_result(turn: Turn, token: str, digest: str) -> Reply:
    search, picture, app = turn.search(token), turn.picture(digest), turn.app
    image = app.large(picture, turn.view)
    palette = design_palette(image)
    query = app.words.read_steps(search.steps)
    reasons = app.ranker.reasons(
        query, turn.view, turn.person, picture, pages.likeness_of(turn, search)
    )
    words = app.mood_words(turn.view.pictures[[picture]], turn.language)
    lines = [
        turn.say("result.why", reasons=wording.why(reasons, turn.language)),
        turn.say("result.feels", words=wording.listed(words, turn.language)),
        palettes.hex_codes(palette),
    ]
    if credit := app.credit(picture, turn.view):
        lines.append("\n" + wording.credit_line(credit))

    like = turn.button(turn.say("result.more_like"), "like", token, digest)
    extras = [palettes.copy_button(turn, palette)]
    if turn.rights.originals:
        extras.append(turn.button(turn.say("result.original"), "original", token, digest))
    if turn.rights.owner:
        extras.append(turn.button(turn.say("result.hide"), "hide", digest))
    buttons = (
        (*voting.buttons(turn, search, [digest])[0], like),
        palettes.own_export_buttons(turn, palette),
        tuple(extras),
    )
    turn.services.history.note_opened(turn.person, turn.message.chat, digest)
    drawing = encode_jpeg(draw_picture(flatten(image), palette))
    return Reply.of(Post("\n".join(lines), Attachment(drawing, "picture.jpg"), buttons=buttons))


def replied_picture(turn: Turn) -> tuple[str, ...]:
    """The hash of the opened result that the message replies to, if it does."""
    buttons = turn.message.replied_buttons
    return tuple(data.rpartition(":")[2] for data in buttons if data.startswith("like:"))


def like(turn: Turn, token: str, digest: str) -> Reply:
    return voting.pressed(turn, token, digest, 1)


def dislike(turn: Turn, token: str, digest: str) -> Reply:
    return voting.pressed(turn, token, digest, -1)


def original(turn: Turn, _: str, digest: str) -> Reply:
    if not turn.rights.originals:
        raise turn.refusal("result.no_originals")
    picture = turn.picture(digest)
    path = turn.app.library.original(picture, turn.view.folders)
    try:
        if path is None:
            raise turn.refusal("chat.picture_gone")
        data, suffix = clean_copy(path)
    except PictureError:
        raise turn.refusal("chat.picture_gone") from None
    credit = turn.app.credit(picture, turn.view)
    attachment = Attachment(data, f"picture-{digest[:8]}{suffix}", download=True)
    return Reply.of(Post(wording.credit_line(credit) if credit else "", attachment))
