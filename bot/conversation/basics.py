"""Help, small talk, what the library holds, language and /forget."""

from collections.abc import Sequence
from dataclasses import replace

from bot.conversation import actions, pages
from bot.conversation.messages import Button, ButtonRow, Post, Reply, in_rows
from bot.conversation.turn import Turn
from bot.people.access import UNCLAIMED_HOST
from bot.texts import wording
from lexicon.query import Language

WORDS_PER_ROW = 3
MAX_FOLDER_NAMES = 600
_LANGUAGE_NAMES: dict[str, Language | None] = {
    **dict.fromkeys(("en", "english", "英文", "英语"), "en"),
    **dict.fromkeys(("zh", "cn", "chinese", "中文", "汉语"), "zh"),
    **dict.fromkeys(("auto", "自动"), None),
}


def greet(turn: Turn, _: object = None, *, opening: str = "") -> Reply:
    """Says hello, with some words to try."""
    text = turn.say("chat.group_greeting" if turn.in_group else "chat.greeting")
    buttons = word_buttons(turn.say("chat.example_words").split(","))
    return Reply.of(Post("\n\n".join(filter(None, (opening, text))), buttons=buttons))


def show_help(turn: Turn, _: object) -> Reply:
    parts = ["chat.help"]
    if turn.in_group:
        parts.append("chat.group_greeting")
    elif turn.rights.owner:
        parts.append("chat.owner_help")
    return Reply.of(Post("\n\n".join(map(turn.say, parts))))


def thanked(turn: Turn, _: object) -> Reply:
    """Answers thanks, except in a group, where that would be noise."""
    return Reply() if turn.in_group else turn.line("chat.welcome_back")


def remarked(turn: Turn, _: object) -> Reply:
    """Answers a remark that asks for nothing."""
    return Reply() if turn.in_group else turn.line("chat.remark")


def describe_library(turn: Turn, _: object) -> Reply:
    """Says how many pictures this person may see, and which moods they are rich in."""
    if turn.view.is_empty:
        raise pages.nothing_to_search(turn)
    view, language = turn.view, turn.language
    lines = [turn.say("chat.library_size", count=turn.app.gallery.count(view))]
    # A guest's invitations named theirs. A public folder's name was given to nobody.
    member = turn.services.access.member(turn.person)
    known = turn.app.library.folders.all() if view.for_owner else member.folders if member else ()
    folders = [each.name for each in known if each.scope in view.folders]
    if folders and not turn.in_group:
        names = wording.shortened(wording.listed(folders, language), MAX_FOLDER_NAMES)
        lines.append(turn.say("chat.library_folders", folders=names))
    words = turn.app.searcher.common_moods(view, language, 2 * WORDS_PER_ROW)
    lines.append(turn.say("chat.library_moods", words=wording.listed(words, language)))
    lines += filter(None, [turn.indexing()])
    return Reply.of(Post("\n".join(lines), buttons=word_buttons(words)))


def word_buttons(words: Sequence[str]) -> tuple[ButtonRow, ...]:
    """A button to search for each word that fits into one."""
    buttons = [Button(word, actions.SearchFor(word)) for word in words]
    buttons = [button for button in buttons if len(button.data.encode()) <= actions.MAX_DATA_BYTES]
    return in_rows(buttons, WORDS_PER_ROW)


def set_language(turn: Turn, name: str) -> Reply:
    if name.lower() not in _LANGUAGE_NAMES:
        labels = {"zh": "中文", "en": "English", "auto": turn.say("chat.language_auto")}
        buttons = tuple(Button(label, actions.SetLanguage(code)) for code, label in labels.items())
        return Reply.of(Post(turn.say("chat.language_question"), buttons=(buttons,)))
    language = _LANGUAGE_NAMES[name.lower()]
    turn.services.languages.choose(turn.person, language)
    if language is None:
        return turn.acknowledge("chat.language_follows")
    return replace(turn, language=language).acknowledge("chat.language_set")


def forget(turn: Turn, _: str) -> Reply:
    """Asks whether to erase the person's data. One stray tap in the menu sends the command."""
    confirm = turn.button("chat.forget_all", actions.Erase(turn.person))
    text = turn.say("chat.forget_question")
    exports = [path for each in _ids(turn) for path in turn.services.personal_data.exports(each)]
    if exports:
        text += "\n" + turn.say("chat.forget_exports", count=len(exports))
    return Reply.of(Post(text, buttons=((confirm,),)))


def erase(turn: Turn, action: actions.Erase) -> Reply:
    """Erases the data of the person who asked. In a group, others see the button too."""
    if action.person != turn.person:
        raise turn.refusal("chat.not_yours")
    for each in _ids(turn):
        turn.services.personal_data.erase(each)
    return Reply.of(Post(turn.say("chat.forgotten"), replaces=True))


def _ids(turn: Turn) -> set[int]:
    """What the host stored before the claim, as in a backup, is under the unclaimed id."""
    is_host = turn.person == turn.services.access.host
    return {turn.person, UNCLAIMED_HOST} if is_host else {turn.person}


def hand_over(turn: Turn, action: actions.Action) -> Reply:
    """Leaves an action to the Telegram adapter. Any other shows the line."""
    return replace(turn.acknowledge("chat.telegram_only"), request=action)
