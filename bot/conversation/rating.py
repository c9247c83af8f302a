"""/rate: a short round on one adjective pair. All of its state is in the buttons."""

from dataclasses import replace
from functools import partial

from bot.conversation import actions
from bot.conversation.messages import Button, Post, Preview, Reply, in_rows
from bot.conversation.turn import Caller, Turn
from bot.texts import wording
from core.gallery import Picture
from core.learning.emotion.models import FitReport, PairReport
from core.learning.emotion.pairs import (
    MAX_OWN_PAIRS,
    AmbiguousPair,
    Pair,
    Pairs,
    TooManyPairs,
)
from core.learning.emotion.ratings import HIGHEST, LOWEST
from core.learning.emotion.rounds import ROUND_SIZE
from lexicon.errors import MoodlensError

SKIP = 0
MAX_REPORT_LENGTH = 3500
_REPORT_WORDS = ("fit", "show", "结果")
_DETAIL_WORDS = ("details", "详情")


def rate(turn: Turn, text: str) -> Reply:
    """Starts a round on the set or pair that the text names, or offers the sets."""
    sets = known_pairs(turn).sets()
    if text.lower() in _REPORT_WORDS + _DETAIL_WORDS:
        return show_fit(turn, actions.ShowFit(), details=text.lower() in _DETAIL_WORDS)
    for name in sets:
        if text.lower() in (name, turn.say(f"rate.set_{name}").lower()):
            return show_pairs(turn, actions.ShowPairs(name))
    if text:
        return _ask(turn, named_pair(turn, text), 0, replaces=False)
    choices = tuple(turn.button(f"rate.set_{name}", actions.ShowPairs(name)) for name in sets)
    lines = [turn.say("rate.intro", count=ROUND_SIZE)]
    lines.append(turn.say("rate.editor_hint" if turn.rights.editor else "rate.personal_hint"))
    return Reply.of(Post("\n".join(lines), buttons=(choices, (_fit_button(turn),))))


def known_pairs(caller: Caller) -> Pairs:
    if caller.rights.editor:
        return caller.app.ratings.pairs
    return caller.app.ratings.pairs_seen_by(caller.person)


def named_pair(caller: Caller, text: str) -> Pair:
    """The pair that a text names. An editor adds one by naming both of its poles."""
    pairs = known_pairs(caller)
    try:
        written = pairs.read(text)
        adds = written.negative and caller.rights.editor
        pair = pairs.add(written, caller.app.words.reader) if adds else pairs.find(written)
    except AmbiguousPair:
        raise caller.refusal("rate.ambiguous") from None
    except TooManyPairs:
        raise caller.refusal("rate.too_many", limit=MAX_OWN_PAIRS) from None
    except MoodlensError:
        raise caller.refusal("rate.bad_pair") from None
    if pair is None:
        raise caller.refusal("rate.bad_pair" if caller.rights.editor else "rate.editors_add")
    return pair


def show_pairs(turn: Turn, action: actions.ShowPairs) -> Reply:
    """Offers the pairs of one set."""
    pairs = known_pairs(turn).sets().get(action.set)
    if not pairs:
        raise turn.refusal("rate.expired")
    buttons = [Button(pair.label(turn.language), actions.BeginRound(pair.key)) for pair in pairs]
    rows = in_rows(buttons, 2)
    return Reply.of(
        Post(turn.say("rate.which_pair"), buttons=rows, replaces=bool(turn.message.action))
    )


def begin(turn: Turn, action: actions.BeginRound) -> Reply:
    """Asks about the first picture of a round."""
    return _ask(turn, keyed_pair(turn, action.pair), 0, replaces=False)


def answer(turn: Turn, action: actions.Rate) -> Reply:
    """Records a rating, and asks about the next picture."""
    pair = keyed_pair(turn, action.pair)
    record(turn, pair, action.digest, action.value or None)
    return _ask(turn, pair, action.step + (action.value != SKIP), replaces=True)


def typed_answer(turn: Turn, text: str) -> actions.Rate | None:
    """The button that a number stands for, in reply to a picture to rate."""
    answers = (action for action in turn.message.replied if isinstance(action, actions.Rate))
    return next((a for a in answers if a.value != SKIP and str(a.value) == text), None)


def finish(turn: Turn, action: actions.EndRound) -> Reply:
    """Ends a round, and says what came of it."""
    pair = keyed_pair(turn, action.pair)
    buttons = [_fit_button(turn)]
    if upcoming(turn, pair):
        buttons.insert(0, turn.button("rate.again", actions.BeginRound(pair.key)))
    return Reply.of(Post(outcome(turn, pair), buttons=(tuple(buttons),), replaces=True))


def show_fit(turn: Turn, _: actions.ShowFit, *, details: bool = False) -> Reply:
    """Shows how well each rated pair has been learned."""
    posts = []
    for title, report in reports(turn).items():
        lines = [turn.say(title), *(_report_line(turn, line, details) for line in report.pairs)]
        if report.factors and not details:
            lines += [turn.say("rate.about_r"), turn.say("rate.details_hint")]
        elif report.factors:
            lines.append(
                turn.say("rate.factors", count=report.factors, share=f"{report.explained:.0%}")
            )
        posts += _paged(lines)
    return Reply.of(*posts) if posts else turn.line("rate.nothing_yet")


def reports(caller: Caller) -> dict[str, FitReport]:
    """The fits that a person may see, by the key of their title."""
    own = caller.app.rating_models.report(caller.person)
    if not caller.rights.editor:
        pairs = known_pairs(caller).by_name()
        lines = [replace(line, pair=pairs[line.pair.name]) for line in own.pairs]
        return {"rate.personal": replace(own, pairs=lines)} if lines else {}
    common = caller.app.rating_models.report(None)
    titled = {"rate.common": common} | ({} if own == common else {"rate.personal": own})
    return {title: report for title, report in titled.items() if report.pairs}


def keyed_pair(caller: Caller, key: str) -> Pair:
    pair = known_pairs(caller).by_key(key)
    if pair is None:
        raise caller.refusal("rate.expired")
    return pair


def record(caller: Caller, pair: Pair, digest: str, value: int | None) -> None:
    caller.picture(digest)
    caller.app.ratings.rate(caller.person, digest, pair, value, owner=caller.rights.owner)


def upcoming(caller: Caller, pair: Pair) -> Picture | None:
    """The next picture to ask about, if any is left."""
    app = caller.app
    id = app.rounds.next_picture(caller.view, caller.person, pair, editor=caller.rights.editor)
    return None if id is None else app.gallery.pictures([id], caller.view)[0]


def ends(caller: Caller, pair: Pair) -> tuple[str, str]:
    """The words at the low and the high end of the scale."""
    high, low = pair.poles(caller.language)
    return low or caller.say("rate.not", word=high), high


def outcome(caller: Caller, pair: Pair) -> str:
    """Says what a round taught. It fits the models now, so that the next search need not."""
    spaces, label = caller.app.rating_models, pair.label(caller.language)
    count = caller.app.ratings.counts(caller.person).get(pair.name, 0)
    spaces.space(None)
    done = caller.say("rate.done", count=count, pair=label)
    if space := spaces.trusted(pair, caller.person):
        return f"{done} {caller.say('rate.in_use', r=f'{space.fits[pair.name].r:.2f}')}"
    return f"{done} {caller.say('rate.keep_going')}"


def _ask(turn: Turn, pair: Pair, step: int, *, replaces: bool) -> Reply:
    picture = upcoming(turn, pair) if step < ROUND_SIZE else None
    if picture is None:
        if replaces:
            return finish(turn, actions.EndRound(pair.key))
        return turn.line("rate.none_left")
    low, high = ends(turn, pair)
    rated = partial(actions.Rate, pair.key, picture.hash, step=step)
    buttons = (
        tuple(Button(str(value), rated(value)) for value in range(LOWEST, HIGHEST + 1)),
        (
            turn.button("rate.skip", rated(SKIP)),
            turn.button("rate.stop", actions.EndRound(pair.key)),
        ),
    )
    question = turn.say("rate.question", low=low, high=high, number=step + 1, count=ROUND_SIZE)
    text = "\n".join(filter(None, (question, wording.credit_line(picture.credit))))
    return Reply.of(Post(text, Preview(pictures=(picture,)), buttons=buttons, replaces=replaces))


def _report_line(turn: Turn, line: PairReport, details: bool) -> str:
    parts = [turn.say("rate.picture_count", count=line.pictures), turn.say(f"rate.{line.state}")]
    if line.r is not None:
        parts.append(f"r = {line.r:.2f}")
    if details and line.loadings:
        weights = " ".join(f"{loading:+.2f}" for loading in line.loadings)
        parts.append(turn.say("rate.weights", values=weights))
    return f"{line.pair.label(turn.language)}: {wording.SEPARATOR.join(parts)}"


def _paged(lines: list[str]) -> list[Post]:
    pages = [""]
    for line in lines:
        if len(pages[-1]) + len(line) > MAX_REPORT_LENGTH:
            pages.append("")
        pages[-1] += f"{line}\n"
    return [Post(page.strip()) for page in pages]


def _fit_button(turn: Turn) -> Button:
    return turn.button("rate.show_fit", actions.ShowFit())
