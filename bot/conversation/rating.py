"""/rate: a short sitting on one adjective pair. All of its state is in the buttons."""

from dataclasses import replace

from bot.conversation.messages import Attachment, Button, ButtonRow, Post, Reply, in_rows
from bot.conversation.turn import Turn
from bot.texts import wording
from core.learning.emotion.models import PairReport, Report
from core.learning.emotion.pairs import (
    MAX_OWN_PAIRS,
    AmbiguousPair,
    Pair,
    Pairs,
    PairsSeenBy,
    TooManyPairs,
)
from core.learning.emotion.ratings import HIGHEST, LOWEST
from core.learning.emotion.rounds import ROUND_SIZE, next_picture
from lexicon.errors import MoodlensError

SKIP = "0"
MAX_REPORT_LENGTH = 3500
_VALUES = [str(value) for value in range(LOWEST, HIGHEST + 1)]
_STEPS = [str(step) for step in range(ROUND_SIZE)]
_REPORT_WORDS = ("fit", "show", "结果")


def rate(turn: Turn, text: str) -> Reply:
    """The text may name a set, a known pair or, from an editor, a new pair."""
    _require_private(turn)
    sets = known_pairs(turn).sets()
    if text.lower() in _REPORT_WORDS:
        return show_fit(turn)
    for name in sets:
        if text.lower() in (name, turn.say(f"rate.set_{name}").lower()):
            return show_set(turn, name)
    if text:
        return _ask(turn, named_pair(turn, text), 0, replaces=False)
    choices = tuple(turn.button(turn.say(f"rate.set_{name}"), "rateset", name) for name in sets)
    lines = [turn.say("rate.intro", count=ROUND_SIZE)]
    lines.append(turn.say("rate.editor_hint" if turn.rights.editor else "rate.personal_hint"))
    return Reply.of(Post("\n".join(lines), buttons=(choices, (_fit_button(turn),))))


def known_pairs(turn: Turn) -> Pairs:
    if turn.rights.editor:
        return turn.app.ratings.pairs
    return PairsSeenBy(turn.app.library.database, turn.person)


def named_pair(turn: Turn, text: str) -> Pair:
    """An editor adds a pair by naming both of its poles."""
    pairs = known_pairs(turn)
    try:
        written = pairs.read(text)
        adds = written.negative and turn.rights.editor
        pair = pairs.add(written, turn.app.words.reader) if adds else pairs.find(written)
    except AmbiguousPair:
        raise turn.refusal("rate.ambiguous") from None
    except TooManyPairs:
        raise turn.refusal("rate.too_many", limit=MAX_OWN_PAIRS) from None
    except MoodlensError:
        raise turn.refusal("rate.bad_pair") from None
    if pair is None:
        raise turn.refusal("rate.bad_pair" if turn.rights.editor else "rate.editors_add")
    return pair


def show_set(turn: Turn, name: str) -> Reply:
    _require_private(turn)
    pairs = known_pairs(turn).sets().get(name)
    if not pairs:
        raise turn.refusal("rate.expired")
    buttons = [turn.button(pair.label(turn.language), "ratepair", pair.key) for pair in pairs]
    rows = in_rows(buttons, 2)
    return Reply.of(
        Post(turn.say("rate.which_pair"), buttons=rows, replaces=bool(turn.message.button))
    )


def begin(turn: Turn, key: str) -> Reply:
    _require_private(turn)
    return _ask(turn, keyed_pair(turn, key), 0, replaces=False)


def answer(turn: Turn, key: str, digest: str, value: str, step: str) -> Reply:
    _require_private(turn)
    if value not in (SKIP, *_VALUES) or step not in _STEPS:
        raise turn.refusal("rate.expired")
    pair = keyed_pair(turn, key)
    record(turn, pair, digest, int(value) or None)
    return _ask(turn, pair, int(step) + (value != SKIP), replaces=True)


def typed_answer(turn: Turn, text: str) -> Reply | None:
    """A number in reply to a picture to rate stands for its button."""
    for data in turn.message.replied_buttons:
        match data.split(":"):
            case "rated", key, digest, value, step if value == text != SKIP:
                return answer(turn, key, digest, value, step)
    return None


def finish(turn: Turn, key: str) -> Reply:
    _require_private(turn)
    pair = keyed_pair(turn, key)
    buttons = [_fit_button(turn)]
    if upcoming(turn, pair):
        buttons.insert(0, turn.button(turn.say("rate.again"), "ratepair", pair.key))
    return Reply.of(Post(outcome(turn, pair), buttons=(tuple(buttons),), replaces=True))


def show_fit(turn: Turn) -> Reply:
    _require_private(turn)
    posts = []
    for title, report in reports(turn).items():
        lines = [turn.say(title), *(_report_line(turn, line) for line in report.pairs)]
        if report.factors:
            lines.append(
                turn.say("rate.factors", count=report.factors, share=f"{report.explained:.0%}")
            )
        posts += _paged(lines)
    return Reply.of(*posts) if posts else turn.line("rate.nothing_yet")


def reports(turn: Turn) -> dict[str, Report]:
    """By the key of their title. The common one is for editors, and stands for a lone rater's."""
    own = turn.app.rating_models.report(turn.person)
    if not turn.rights.editor:
        pairs = known_pairs(turn).by_name()
        lines = [replace(line, pair=pairs[line.pair.name]) for line in own.pairs]
        return {"rate.personal": replace(own, pairs=lines)} if lines else {}
    common = turn.app.rating_models.report(None)
    titled = {"rate.common": common} | ({} if own == common else {"rate.personal": own})
    return {title: report for title, report in titled.items() if report.pairs}


def keyed_pair(turn: Turn, key: str) -> Pair:
    pair = known_pairs(turn).by_key(key)
    if pair is None:
        raise turn.refusal("rate.expired")
    return pair


def record(turn: Turn, pair: Pair, digest: str, value: int | None) -> None:
    turn.picture(digest)
    turn.app.ratings.rate(turn.person, digest, pair, value, owner=turn.rights.owner)


def upcoming(turn: Turn, pair: Pair) -> int | None:
    return next_picture(
        turn.app.library,
        turn.app.ratings,
        turn.view,
        turn.person,
        pair,
        editor=turn.rights.editor,
    )


def ends(turn: Turn, pair: Pair) -> tuple[str, str]:
    """The words at the low and the high end of the scale."""
    high, low = pair.poles(turn.language)
    return low or turn.say("rate.not", word=high), high


def outcome(turn: Turn, pair: Pair) -> str:
    """Fits the spaces now, so that the next search need not."""
    spaces, label = turn.app.rating_models, pair.label(turn.language)
    count = turn.app.ratings.counts(turn.person).get(pair.name, 0)
    spaces.space(None)
    done = turn.say("rate.done", count=count, pair=label)
    if space := spaces.trusted(pair, turn.person):
        return f"{done} {turn.say('rate.in_use', r=f'{space.fits[pair.name].r:.2f}')}"
    return f"{done} {turn.say('rate.keep_going')}"


def _ask(turn: Turn, pair: Pair, step: int, *, replaces: bool) -> Reply:
    picture = upcoming(turn, pair) if step < ROUND_SIZE else None
    if picture is None:
        return finish(turn, pair.key) if replaces else turn.line("rate.none_left")
    digest = turn.app.library.hash_of(picture)
    low, high = ends(turn, pair)

    def button(label: str, value: str) -> Button:
        return turn.button(label, "rated", pair.key, digest, value, step)

    buttons: tuple[ButtonRow, ...] = (
        tuple(button(value, value) for value in _VALUES),
        (
            button(turn.say("rate.skip"), SKIP),
            turn.button(turn.say("rate.stop"), "rateend", pair.key),
        ),
    )
    lines = [turn.say("rate.question", low=low, high=high, number=step + 1, count=ROUND_SIZE)]
    if credit := turn.app.credit(picture, turn.view):
        lines.append(wording.credit_line(credit))
    preview = Attachment(turn.app.library.preview_jpeg(picture), "picture.jpg")
    return Reply.of(Post("\n".join(lines), preview, buttons=buttons, replaces=replaces))


def _report_line(turn: Turn, line: PairReport) -> str:
    parts = [turn.say("rate.picture_count", count=line.pictures), turn.say(f"rate.{line.state}")]
    if line.r is not None:
        loadings = " ".join(f"{loading:+.2f}" for loading in line.loadings)
        parts += [f"r = {line.r:.2f}", turn.say("rate.loadings", values=loadings)]
    return f"{line.pair.label(turn.language)}: {wording.SEPARATOR.join(parts)}"


def _paged(lines: list[str]) -> list[Post]:
    pages = [""]
    for line in lines:
        if len(pages[-1]) + len(line) > MAX_REPORT_LENGTH:
            pages.append("")
        pages[-1] += f"{line}\n"
    return [Post(page.strip()) for page in pages]


def _fit_button(turn: Turn) -> Button:
    return turn.button(turn.say("rate.show_fit"), "ratefit")


def _require_private(turn: Turn) -> None:
    if turn.in_group:
        raise turn.refusal("chat.in_private")
