"""Works out what words ask for, given the screen, and asks when that is unclear."""

import re
import zlib
from dataclasses import replace

from bot.conversation import actions, boards, filtering, screens
from bot.conversation.intents.arguments import MAX_FOLLOW_UP, Arguments, arguments
from bot.conversation.intents.board_words import MENTIONED, bare_topic, new_size, on_board
from bot.conversation.intents.labels import WITH_A_TOPIC, Label, Screen
from bot.conversation.intents.pointing import clauses, whole
from bot.conversation.intents.reader import Reading
from bot.conversation.intents.steering import bare
from bot.conversation.intents.wishes import verdict
from bot.conversation.messages import Message, Post, Reply
from bot.conversation.services import Services
from bot.conversation.turn import Turn
from bot.people.history import Question
from core.palettes.phrases import (
    MAX_EDIT_LENGTH,
    names_palette,
    names_pictures,
    read_choice,
    read_edits,
    read_next_brief,
)
from lexicon.parse.edits import step
from lexicon.parse.outline import outline
from lexicon.query import Form, Via
from lexicon.reader import MAX_QUERY_LENGTH
from lexicon.script import length_of, normalise

_LEAD_IN = re.compile(r"\s*([^,.;:!，。；：！\n]{1,24})[,.;:!，。；：！\n]+\s*(\w.*)", re.DOTALL)
_TOPIC = re.compile(whole("for|about") + "|关于|主题", re.IGNORECASE)
_WHY = re.compile("(?:why |怎么|为什么|为啥)[^,.?!。]{1,60}")
_CODES = re.compile("hex|codes|values|色[号值]")
_ASIDES = (Label.RESTART, Label.UNDO, Label.REJECT, Label.THANKS, Label.GREETING)
_STEERED = (Label.REFINE, Label.REPLACE, Label.BOARD_ADD)
_BOARD_EDITS = (
    *(Label.REPLACE, Label.KEEP_REPLACE),
    *(Label.BOARD_ADD, Label.BOARD_REMOVE, Label.BOARD_MOVE),
)
SURE_OF_AN_ASIDE = 0.7
"""Well above even odds, since a word that is taken for an aside is not searched for."""


def read(turn: Turn, text: str) -> Reading:
    """What typed words ask for."""
    if screens.listing(turn):
        as_if_a_page = turn.services.intents.read(text, Screen.RESULTS)
        if as_if_a_page.label is Label.MORE:
            return as_if_a_page
    screen = screens.screen_of(turn)
    if screen is Screen.PALETTE and _edits_the_board(turn, text):
        screen = Screen.BOARD
    reading = turn.services.intents.read(text, screen)
    text, reading = _without_lead_in(turn, text, screen, reading)
    if not reading.arguments.dropped:
        reading = filtering.reread(turn, text, screen, reading)
    if reading.label is Label.SEARCH and outline(step(text)).parts:
        # No one page suits a brief in acts, and a board has a section for each.
        return Reading(Label.BOARD_MAKE, Arguments(words=text))
    is_request = reading.label in (Label.SEARCH, Label.REFINE)
    if is_request and (wish := _against_section(turn, text, screen)):
        reading = Reading(Label.REFINE, wish)
    elif reading.label is Label.SEARCH and _asks_why_so_many(text, screen):
        reading = Reading(Label.REFINE, arguments(text, Label.REFINE))
    continues = turn.replied_token is not None and screen is not Screen.PALETTE
    if reading.label is Label.SEARCH and (continues or _only_adjusts(turn, text, screen)):
        return Reading(Label.REFINE, Arguments(words=text))
    if reading.label in (Label.BOARD_SHOW, Label.BOARD_MAKE) and (topic := bare_topic(text)):
        if boards.id_of(turn, topic):
            return Reading(Label.BOARD_SHOW, Arguments(words=topic))
        if _names_a_mood(turn, topic):
            return Reading(Label.BOARD_MAKE, Arguments(words=topic))
    if reading.label in WITH_A_TOPIC and not reading.arguments.words and _TOPIC.search(text):
        # The classifier knows how requests are worded, but not every mood that one may be for.
        asked = arguments(text, reading.label)
        if asked.words and _names_a_mood(turn, clauses(asked.words)[0]):
            return replace(reading, arguments=asked)
    if screen is Screen.BOARD and reading.label is Label.PALETTE and (size := new_size(text)):
        return Reading(Label.BOARD_MAKE, Arguments(count=size))
    if (label := _for_the_screen(turn, text, reading.label, screen)) is not reading.label:
        reading = Reading(label, turn.services.intents.arguments(text, label, screen))
    if screen is not Screen.NONE and len(text) <= MAX_EDIT_LENGTH:
        reading = _about_palette(turn, text, reading, screen) or reading
    if reading.label in _STEERED and len(text) <= MAX_FOLLOW_UP:
        words = _steering(turn, reading.arguments.words)
        if words or reading.label is not Label.REFINE:
            return replace(reading, arguments=replace(reading.arguments, words=words))
    return reading


def _for_the_screen(turn: Turn, text: str, label: Label, screen: Screen) -> Label:
    """What an edit means on a board; and "remove 2" with nothing kept, which is from the page."""
    if screen is Screen.BOARD:
        return on_board(text, label)
    if screen is Screen.RESULTS and label is Label.BOARD_REMOVE:
        has_board = MENTIONED.search(normalise(text)) or turn.boards.get().entries
        return label if has_board else Label.REPLACE
    return label


def _names_a_mood(turn: Turn, words: str) -> bool:
    """Whether they hold a listed mood word or a colour."""
    return any(term.via in (Via.LEXICON, Via.COLOUR) for term in turn.app.words.read(words).terms)


def _edits_the_board(turn: Turn, text: str) -> bool:
    """Whether words under a board's palette are about its pictures: "swap 3 for a boat"."""
    current = turn.current_search()
    if not (current and current.palette_of) or names_palette(text):
        return False
    reading = turn.services.intents.read(text, Screen.BOARD)
    terms = turn.app.words.read(reading.arguments.words).terms
    shows_things = bool(terms) and all(term.via is Via.SUBJECT for term in terms)
    counts_pictures = re.search(whole("pictures?|photos?|pics?|images?") + "|[张張]", text)
    return reading.label in _BOARD_EDITS and bool(shows_things or counts_pictures)


def _steering(turn: Turn, words: str) -> str:
    """The clauses that the lexicon reads as a wish, rather than as a story or as junk."""

    def steers(clause: str) -> bool:
        found = turn.app.searcher.facts.extract(clause, turn.view)
        if found.filters or found.removed:
            return True
        query = turn.app.words.read(clause)
        wanted = any(term.weight > 0 for term in query.terms)
        is_misread = wanted and clause.startswith(("less ", "别那么"))
        return bool(query.terms) and query.form is Form.KEYWORDS and not is_misread

    said = clauses(words)
    kept = list(filter(steers, said))
    return words if kept == said else ", ".join(kept)


def _against_section(turn: Turn, text: str, screen: Screen) -> Arguments | None:
    """The wish in a complaint that opens with one of the board's headings: "winter is too grey"."""
    if screen is not Screen.BOARD or len(text) > MAX_FOLLOW_UP:
        return None
    plain, contents = bare(normalise(text)), boards.in_progress(turn, turn.current_search())
    for part in contents.sections() if contents else ():
        heading = re.escape(normalise(part.section))
        named = heading and re.fullmatch(rf"(?:the )?{whole(heading)} ?(\w.*)", plain)
        if named and verdict(clauses(named[1])[0]):
            return replace(arguments(named[1], Label.REFINE), part=part.section)
    return None


def _asks_why_so_many(text: str, screen: Screen) -> bool:
    """Whether words under pictures open with a complaint that is put as a question."""
    asked = _WHY.match(normalise(text))
    return screen in (Screen.RESULTS, Screen.BOARD) and bool(asked and verdict(asked[0]))


def _only_adjusts(turn: Turn, text: str, screen: Screen) -> bool:
    """Whether words under pictures ask for nothing by themselves, as "no cars" and "wetter"."""
    if screen not in (Screen.RESULTS, Screen.BOARD) or len(text) > MAX_EDIT_LENGTH:
        return False
    query = turn.app.words.read(text)
    excludes = all(term.via is Via.SUBJECT and term.weight < 0 for term in query.terms)
    return query.refines and (excludes or bool(re.fullmatch("[a-z]+er", normalise(text))))


def _about_palette(turn: Turn, text: str, first: Reading, screen: Screen) -> Reading | None:
    """Another reading, for words that are a search or a refinement only with no palette in view."""
    label, meant = first.label, None
    is_no_size = label is Label.PALETTE_SIZE and not read_edits(text)
    if screen is not Screen.PALETTE:
        if label is Label.REFINE and names_palette(text) and read_edits(text):
            meant = Label.PALETTE_ADJUST
    elif label is Label.UNDO and names_pictures(text):
        meant = Label.CLOSE
    elif first.choices and any(edit.colour for edit in read_edits(text)):
        meant = Label.PALETTE_ADJUST
    elif label is Label.PALETTE_MORE and names_pictures(text):
        meant = Label.PALETTE_PICTURES
    elif label is Label.PALETTE and first.arguments.count and not first.arguments.words:
        meant = Label.PALETTE_SIZE
    elif label is Label.PALETTE and read_choice(text)[0]:
        meant = Label.PALETTE_MORE
    elif label is Label.PALETTE and not first.arguments.words and _CODES.search(normalise(text)):
        meant = Label.PALETTE_SHOW
    elif label is Label.SEARCH or first.choices or is_no_size:
        if read_edits(text) and all(t.via is Via.COLOUR for t in turn.app.words.read(text).terms):
            meant = Label.PALETTE_ADJUST
        elif words := read_next_brief(text):
            return Reading(Label.PALETTE, arguments(words, Label.PALETTE))
    return Reading(meant, arguments(text, meant)) if meant else None


def is_chatter(services: Services, message: Message) -> bool:
    """Whether a reply to one of our posts in a group is meant for the other members."""
    if length_of(message.text) > MAX_QUERY_LENGTH:
        return True
    label = services.intents.read(message.text, Screen.GROUP).label
    if message.pictures:
        return label is not Label.SIMILAR
    # A post that offers words has asked for some, so there "cats" is an answer.
    if any(isinstance(action, actions.SearchFor) for action in message.replied):
        label = services.intents.read(message.text, Screen.NONE).label
        return label.intent == "smalltalk"
    if label is Label.SEARCH:
        # A bare "cats" more likely points at a picture than asks for some.
        terms = services.app.words.read(message.text).terms
        bare = normalise(message.text).strip(" .!。")
        return not terms or (terms[0].via is Via.SUBJECT and normalise(terms[0].text) == bare)
    return label is Label.CHATTER


def ask(turn: Turn, text: str, choices: tuple[Label, ...]) -> Reply:
    """Offers the likeliest readings as buttons, and changes nothing."""
    question = Question(text, tuple(action.data for action in turn.message.replied))
    turn.services.history.note_question(turn.person, turn.message.chat, question)
    buttons = tuple(
        (turn.button(f"meant.{label}", actions.Meant(_key(turn, text), label)),)
        for label in choices
    )
    return Reply.of(Post(turn.say("chat.unsure"), buttons=buttons))


def answered(turn: Turn, action: actions.Meant) -> tuple[Turn, Reading]:
    """The unclear message again, with the reading that was picked for it."""
    question = turn.services.history.question(turn.person, turn.message.chat)
    if question is None or _key(turn, question.text) != action.key:
        raise turn.refusal("chat.question_expired")
    replied = tuple(map(actions.parse, question.replied))
    again = replace(turn, message=replace(turn.message, replied=replied, text=question.text))
    asked = turn.services.intents.arguments(question.text, action.label, screens.screen_of(again))
    return again, Reading(action.label, asked)


def _without_lead_in(turn: Turn, text: str, screen: Screen, first: Reading) -> tuple[str, Reading]:
    """The request after an opening such as "ok, better." or 换个思路, or else the whole message."""
    intents, is_request = turn.services.intents, first.label in (Label.SEARCH, Label.REFINE)
    if not ((is_request or first.name == "smalltalk") and (parts := _LEAD_IN.fullmatch(text))):
        return text, first
    lead, rest = parts.groups()
    likelihoods = intents.likelihoods(lead, Screen.RESULTS)
    if sum(likelihoods.get(label, 0) for label in _ASIDES) < SURE_OF_AN_ASIDE:
        return text, first
    if not is_request:
        # Never a search, since what follows thanks is more often more thanks.
        reading = intents.read(rest, screen)
        return (rest, reading) if reading.name in ("refine", "more", "similar") else (text, first)
    # "Gorgeous, golden light" opens with a wish, though alone that word would be praise.
    if _names_a_mood(turn, lead) and first.label is Label.SEARCH:
        return text, first
    return rest, replace(first, arguments=intents.arguments(rest, first.label, screen))


def _key(turn: Turn, text: str) -> int:
    return zlib.crc32(f"{turn.person} {text}".encode())
