"""/rate: a short round on one adjective pair. All of its state is in the buttons."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from bot.conversation import actions, pages
from bot.conversation.messages import Button, Post, Preview, Reply, in_rows
from bot.conversation.turn import Caller, Refusal, Turn
from bot.people.history import Search
from bot.texts import LANGUAGES, say, traits, wording
from core.gallery import Picture
from core.learning.emotion.models import FitReport, PairReport
from core.learning.emotion.pair_model import MIN_RATINGS
from core.learning.emotion.pairs import (
    MAX_OWN_PAIRS,
    OWN,
    AmbiguousPair,
    Pair,
    Pairs,
    TooManyPairs,
)
from core.learning.emotion.ratings import HIGHEST, LOWEST
from core.learning.emotion.rounds import ROUND_SIZE
from core.search import NeedsModel
from lexicon.errors import MoodlensError
from lexicon.script import normalise

SKIP = 0
MAX_REPORT_LENGTH = 3500
_REPORT_WORDS = ("fit", "show", "结果")
_DETAIL_WORDS = ("details", "详情")
_NUMBER = re.compile(r"([-+]?\d{1,3}(?:\.\d+)?) ?(?:分|/ ?5)?[.。!]?")
_TURNED = "-"


@dataclass(frozen=True)
class OrientedPair:
    """A pair, the way round that a round asks about it."""

    pair: Pair
    turned: bool = False
    """Whether 5 stands for the second adjective, since it was typed first."""

    @property
    def key(self) -> str:
        """An identifier short enough for a button."""
        return _TURNED * self.turned + self.pair.key

    @property
    def asked(self) -> Pair:
        """The pair with the adjective for 5 first."""
        return self.pair.reversed() if self.turned else self.pair


def rate(turn: Turn, text: str) -> Reply:
    """Starts a round on the set or pair that the text names, or offers the sets."""
    sets = known_pairs(turn).sets()
    if text.lower() in _REPORT_WORDS + _DETAIL_WORDS:
        return show_fit(turn, actions.ShowFit(), details=text.lower() in _DETAIL_WORDS)
    for name in sets:
        if text.lower() in (name, turn.say(f"rate.set_{name}").lower()):
            return show_pairs(turn, actions.ShowPairs(name))
    if text:
        return _ask(turn, named_scale(turn, text), 0, replaces=False)
    choices = tuple(turn.button(f"rate.set_{name}", actions.ShowPairs(name)) for name in sets)
    lines = [turn.say("rate.intro", count=ROUND_SIZE)]
    lines.append(turn.say("rate.editor_hint" if turn.rights.editor else "rate.personal_hint"))
    return Reply.of(Post("\n".join(lines), buttons=(choices, (_fit_button(turn),))))


def known_pairs(caller: Caller) -> Pairs:
    if caller.rights.editor:
        return caller.app.ratings.pairs
    return caller.app.ratings.pairs_seen_by(caller.person)


def named_scale(caller: Caller, text: str) -> OrientedPair:
    """The pair that a text names. An editor adds one by naming both of its poles."""
    pairs = known_pairs(caller)
    try:
        written = pairs.read(text)
        pair = pairs.find(written)
        is_new = not (pair and written.names <= pair.names)
        if is_new and written.negative and caller.rights.editor:
            pair = pairs.add(written, caller.app.words.reader)
    except AmbiguousPair:
        raise caller.refusal("rate.ambiguous") from None
    except TooManyPairs:
        raise caller.refusal("rate.too_many", limit=MAX_OWN_PAIRS) from None
    except MoodlensError:
        raise caller.refusal("rate.bad_pair") from None
    if pair is None:
        raise caller.refusal("rate.bad_pair" if caller.rights.editor else "rate.editors_add")
    return OrientedPair(pair, bool(written.negative) and not pair.covers(written))


def may_remove(caller: Caller, pair: Pair) -> bool:
    """An owner may remove any added pair, and an editor one that nobody else has rated."""
    ratings = caller.app.ratings
    if not (caller.rights.editor and pair in ratings.pairs.own()):
        return False
    return caller.rights.owner or not ratings.count_of_others(caller.person, pair)


def show_pairs(turn: Turn, action: actions.ShowPairs) -> Reply:
    """Offers the pairs of one set."""
    pairs = known_pairs(turn).sets().get(action.set)
    if not pairs:
        raise turn.refusal("rate.expired")
    buttons = [Button(pair.label(turn.language), actions.BeginRound(pair.key)) for pair in pairs]
    rows = in_rows(buttons, 2)
    if action.set == OWN and turn.rights.editor:
        rows += ((turn.button("rate.remove_some", actions.ListLessons()),),)
    return Reply.of(
        Post(turn.say("rate.which_pair"), buttons=rows, replaces=bool(turn.message.action))
    )


def begin(turn: Turn, action: actions.BeginRound) -> Reply:
    """Asks about the first picture of a round."""
    return _ask(turn, keyed_scale(turn, action.pair), 0, replaces=False)


def answer(turn: Turn, action: actions.Rate) -> Reply:
    """Records a rating, and asks about the next picture."""
    scale = keyed_scale(turn, action.pair)
    record(turn, scale, action.digest, action.value or None)
    return _ask(turn, scale, action.step + (action.value != SKIP), replaces=True)


def typed_answer(turn: Turn, text: str) -> actions.Rate | actions.EndRound | None:
    """The button that a number, "skip" or "finish" stands for, while a picture awaits a rating."""
    on_screen, text = turn.on_screen, normalise(text).strip()
    answers = {action.value: action for action in on_screen if isinstance(action, actions.Rate)}
    if SKIP not in answers:
        return None
    if number := _NUMBER.fullmatch(text):
        if (value := float(number[1])) not in range(LOWEST, HIGHEST + 1):
            raise turn.refusal("rate.one_to_five")
        return answers.get(int(value))
    for language in LANGUAGES:
        if text in say(language, "rate.skip_words").split():
            return answers[SKIP]
        if text in say(language, "rate.stop_words").split():
            return actions.EndRound(answers[SKIP].pair)
    return None


def finish(turn: Turn, action: actions.EndRound) -> Reply:
    """Ends a round, says what it taught, and shows what the word now finds."""
    scale = keyed_scale(turn, action.pair)
    text, search = outcome(turn, scale)
    if any(isinstance(each, actions.Rate) for each in turn.on_screen):
        turn.services.history.note_screen(turn.person, turn.message.chat, ())
    buttons = [_fit_button(turn)]
    if upcoming(turn, scale):
        buttons.insert(0, turn.button("rate.again", actions.BeginRound(scale.key)))
    if not search and may_remove(turn, scale.pair):
        removal = actions.ShowLesson("pair", scale.pair.key)
        buttons.append(turn.button("taught.withdraw_pair", removal))
    summary = Post(text, buttons=in_rows(buttons, 2), replaces=True)
    if search:
        # With no picture left to show, the summary stands alone.
        with suppress(Refusal, NeedsModel):
            page = pages.show(turn, replace(search, previous=turn.last_token()))
            return replace(page, posts=(summary, page.posts[0]))
    return Reply.of(summary)


def show_fit(turn: Turn, _: actions.ShowFit, *, details: bool = False) -> Reply:
    """Shows how well each rated pair has been learned."""
    posts = []
    for title, report in reports(turn).items():
        lines = [turn.say(title), *(_report_line(turn, line, details) for line in report.pairs)]
        if not details and any(line.r is not None for line in report.pairs):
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


def keyed_scale(caller: Caller, key: str) -> OrientedPair:
    """The scale with this key, if the person may know its pair."""
    pair = known_pairs(caller).by_key(key.removeprefix(_TURNED))
    if pair is None:
        raise caller.refusal("rate.expired")
    return OrientedPair(pair, key.startswith(_TURNED) and bool(pair.negative))


def record(caller: Caller, scale: OrientedPair, digest: str, value: int | None) -> None:
    """Stores a rating of a picture that the person may see. With no value, it is skipped."""
    caller.picture(digest)
    if value is not None and scale.turned:
        value = LOWEST + HIGHEST - value
    caller.app.ratings.rate(caller.person, digest, scale.pair, value, owner=caller.rights.owner)


def upcoming(caller: Caller, scale: OrientedPair) -> Picture | None:
    """The next picture to ask about, if any is left."""
    app, editor = caller.app, caller.rights.editor
    # Blank frames and screenshots are unlike all else, so they would seem to teach the most.
    usual = app.searcher.facts.selection(
        caller.view, (), app.words.read(""), None, with_clutter=False
    )
    id = app.rounds.next_picture(
        caller.view, caller.person, scale.pair, editor=editor, avoid=usual.clutter
    )
    return None if id is None else app.gallery.pictures([id], caller.view)[0]


def ends(caller: Caller, scale: OrientedPair) -> tuple[str, str]:
    """The words at the low and the high end of the scale."""
    high, low = scale.asked.poles(caller.language)
    return low or caller.say("rate.not", word=high), high


def outcome(caller: Caller, scale: OrientedPair) -> tuple[str, Search | None]:
    """Says what the person's ratings taught, and gives the search that shows it, if they count."""
    if caller.rights.editor:
        caller.app.rating_models.space(None)  # Now, so that nobody's search waits for it.
    count = len(caller.app.ratings.given(caller.person, scale.pair))
    done = caller.say("rate.done", count=count, pair=scale.asked.label(caller.language))
    if lesson := learned(caller, scale):
        word = ends(caller, scale)[1]
        return f"{done}\n{lesson} {caller.say('rate.in_use')}", Search(steps=(word,))
    key = "rate.too_few_yet" if count < MIN_RATINGS else "rate.keep_going"
    return f"{done}\n{caller.say(key, count=MIN_RATINGS)}", None


def learned(caller: Caller, scale: OrientedPair) -> str:
    """A sentence on what the person means by the adjective; empty unless their ratings count."""
    model = caller.app.rating_models.in_use(scale.pair, caller.person)
    if model is None:
        return ""
    found, best = model.meaning(caller.view, scale.turned)
    if found:
        meaning = traits.described(found, caller.language)
    else:
        meaning = wording.listed(
            caller.app.searcher.mood_words(best, caller.language, caller.view), caller.language
        )
    return caller.say("rate.learned", word=ends(caller, scale)[1], meaning=meaning)


def _ask(turn: Turn, scale: OrientedPair, step: int, *, replaces: bool) -> Reply:
    picture = upcoming(turn, scale) if step < ROUND_SIZE else None
    if picture is None:
        if replaces:
            return finish(turn, actions.EndRound(scale.key))
        return turn.line("rate.none_left")
    low, high = ends(turn, scale)
    rated = partial(actions.Rate, scale.key, picture.hash, step=step)
    buttons = (
        tuple(Button(str(value), rated(value)) for value in range(LOWEST, HIGHEST + 1)),
        (
            turn.button("rate.skip", rated(SKIP)),
            turn.button("rate.stop", actions.EndRound(scale.key)),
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
