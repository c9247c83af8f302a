"""Of replies to our posts in a group: tells what is said about them from what is asked of us."""

import re
from collections.abc import Callable

from bot.conversation.actions import SearchFor
from bot.conversation.followups import follow_up
from bot.conversation.messages import Intent, Message
from lexicon.query import Query, Via
from lexicon.reader import MAX_QUERY_LENGTH
from lexicon.script import length_of, normalise

_ASKED_OF_US = (
    Intent.MORE,
    Intent.UNDO,
    Intent.RESTART,
    Intent.OPEN,
    Intent.SIMILAR,
    Intent.PALETTE,
)
_REACTION = re.compile(
    r"\b(?:(?:ha|he){2,}h?|lol|lmao|wow|omg|nice|cool|good|great|cute|pretty|beautiful|lovely|love"
    r"|amazing|awesome|perfect|gorgeous|stunning|funny|true|sure|right|sorry|agreed?)\b"
    r"|哈|哇|赞|棒|牛|绝了|笑死|不错|好看|[好太真]美|漂亮|喜欢|可爱|厉害|确实|^[^a-z一-鿿]*$",
    re.ASCII,
)
_STATEMENT = re.compile(
    r"\b(?:i|me|my|we|you|he|she|they|it|this|that|is|are|was|were|looks?|so|such|what|how|who)\b"
    r"|[我你他她这那是]|^[好真]|[啊呀哦吗呢了]\W*$|\?",
    re.ASCII,
)
_REQUEST = re.compile(
    r"\b(?:(?:show|give|find) me|i want|i'd like|(?:how|what) about|please|something)\b"
    r"|请|给我|帮我|我想?要|来[点些几]",
    re.ASCII,
)
_SET_PHRASE = re.compile(
    r"\bno (?:idea|clue|problem|worries|doubt|comment|need|joke)\b|\b(?:much|even) better\b"
    r"|\blater\b|没有?(?:问题|事|错|关系)|别(?:闹|说|客气)|不用(?:了|谢|客气)|好多了"
    r"|\b(?:never ?mind|not bad|kidding|joking)\b|^(?:same|一样|同样|差不多吧?)\W*$"
)


def is_chatter(message: Message, read: Callable[[str], Query]) -> bool:
    if length_of(message.text) > MAX_QUERY_LENGTH:
        return True
    text = normalise(message.text)
    if _SET_PHRASE.search(text):
        return True
    if asked := follow_up(message.text, read):
        return asked.intent not in _ASKED_OF_US
    query = read(message.text)
    if message.pictures or not query.terms:
        return True
    if query.refines:
        # "Too dark" asks for a change, and "too cute" does not.
        return any(term.excess for term in query.terms) and bool(_REACTION.search(text))
    if _REQUEST.search(text):
        return False
    names_a_mood = any(term.via in (Via.LEXICON, Via.COLOUR) for term in query.terms)
    # A post that offers words has asked for some, so there "cats" is an answer.
    prompted = any(isinstance(action, SearchFor) for action in message.replied)
    return not (names_a_mood or prompted) or bool(_REACTION.search(text) or _STATEMENT.search(text))
