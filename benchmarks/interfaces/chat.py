"""Every entry of routes.py, through the conversation and with its drawing."""

import time
from dataclasses import replace
from unittest.mock import patch

from benchmarks.interfaces.home import GROUP, OWNER, TOPIC, Home
from bot.conversation import actions as a
from bot.conversation import drawing
from bot.conversation.inline import InlineSearch
from bot.conversation.messages import Message, Reply
from bot.conversation.router import Conversation
from bot.conversation.routes import ROUTES, TYPED, Route
from bot.people.access import Sender

PHOTOS, INLINE = "Photos", "An inline query"
Step = str | a.Action | type[a.Action]
"""Words to type, an action, or the kind of the button to press."""


def run(home: Home) -> list[str]:
    """Returns the names of all that there is to time."""
    chat, count = _Chat(home), home.inputs.lists
    page = f"give me {home.inputs.page} at a time"
    home.services.access.link = "https://t.me/benchmark_bot"
    home.withhold()
    home.fill_board("Pitch")

    chat.do("/start", a.SearchFor, "/help", "what can you do", "hello", "thanks", "/random")
    chat.do("how many pictures do you have", "I had noodles for lunch lol", "/lang", a.SetLanguage)
    chat.do("/lang en", f"/mood {home.brief('zh')}", "wistful lighthouse", page, "cooler", a.Nudge)
    chat.do("turn it up", "now the opposite", a.More, "more", "go back", a.Undo, "none of them")
    chat.do("swap the third", "keep the first two and change the rest", a.Unpin, a.ListTerms)
    chat.do(a.EditTerm, a.Restart, "cosy, vertical", a.RemoveFilter, "start over")
    chat.do(f"/mood {home.brief()}", page, "darker", a.VoteUp, a.VoteDown, "4 is perfect")
    token = chat.seen[a.Open].token
    chat.do("dislike 5", a.ShowClutter(token), a.Scroll(token, home.inputs.page), "open 2")
    chat.do("the next one", "the one before", "why this one", "who is the photographer")
    chat.do("where was this taken", "how does this feel", "close this", a.Open, a.FullSize)
    chat.do(a.Original, a.Keep, a.OpenSwatches, a.ExportSwatches, a.Similar, a.Compare)
    chat.do("like 1 and 4 in texture", "keep 2-5", a.KeepAll(token), "hide 3", a.Hide)

    photos = tuple(photo.read_bytes() for photo in home.photos)
    chat.send(Message(chat.owner, OWNER, pictures=photos), PHOTOS)
    chat.do("/analyse", "serene", a.ShowPalettes, a.MorePalettes, "more", "the second one")
    chat.do(a.EditPalette, "warmer", "lock the second colour", "change the second swatch")
    chat.do(
        "unlock all",
        "only two colours",
        "much paler",
        "make the text readable",
        "preview the palette",
    )
    chat.do("export as css", a.ExportPalettes, "show me images that match these colours", page)
    chat.do("pull a palette from these pictures", a.PalettePictures, "palette for a tea house")
    chat.do(f"/palette {home.brief()}", a.ChoosePalette, "/palette " + home.brief("zh"))

    chat.do("/board Pitch", "my board", "move the last one to position 2", "remove 4")
    chat.do("put 1 and 2 in a section named Exterior", "note: ask about the rights", a.UndoBoard)
    chat.do("rename the board to Client pitch", "what else would suit the board", a.MoreForBoard)
    board = chat.seen[a.ExportBoard].board
    chat.do(a.ShowBoard(board), a.RemoveFromBoard, a.MoveOnBoard(board, home.hashes[6], 1))
    chat.do("/export png", "export the board as pdf", a.ExportBoard(board, "zip"))
    chat.do("show all my boards", a.ListBoards(), "switch to the board Job 1", "clear the board")
    chat.do(a.ClearBoard(board), a.DeleteBoard(board), a.NewBoard(), a.MakeBoard(token))
    chat.do("build a board about urban loneliness", f"/board {home.brief()}", "make it warmer")
    chat.do("what did I like", a.ShowLiked())

    chat.do("I'd like to train you on my taste", "/rate", a.ShowPairs, a.BeginRound)
    chat.do(*[a.Rate] * 12, a.EndRound, a.ShowFit(), "what have you learnt about my taste")
    chat.do("/taught", a.ListLessons(), a.ShowLesson, a.Withdraw, "/annotate", a.SkipWord)
    chat.do("/annotate snug 0 2 -1 -2 1 0 0", a.ShowAgreement())

    chat.do("/hidden", a.ListHidden(), a.Unhide, "/withheld", a.ListWithheld(), a.Release)
    chat.do("/invite", a.Invite, "/people", a.ListPeople(), a.CancelInvitations, a.ShowMember)
    chat.do(a.Grant, a.RemoveMember(GROUP), a.EraseGroup, "/storage", "/upload", a.SetStorage())
    chat.do(a.Upload(), f"/gather {TOPIC} -n {count}")
    chat.do(*(a.UndoGathering(folder.id) for folder in home.services.gatherings.all()), a.UndoRun)
    chat.do(*_versions(home, token), "/forget", a.Erase)

    for text in ("melanch", "wedding palette", home.brief()[:256]):
        with home.timed(INLINE):
            InlineSearch(chat.conversation).search(chat.owner, text)
    return [*map(_name, (*ROUTES.values(), *TYPED.values())), PHOTOS, INLINE]


class _Chat:
    """The owner's chat. It credits each message to the routes that it follows."""

    def __init__(self, home: Home) -> None:
        self.home, self.conversation = home, Conversation(home.services)
        self.owner = Sender(OWNER)
        self.seen: dict[type[a.Action], a.Action] = {}
        """Of each kind, the first button in the last reply that had any."""

    def do(self, *steps: Step) -> None:
        blank = Message(self.owner, OWNER)
        for step in steps:
            if isinstance(step, str):
                self.send(replace(blank, text=step))
            elif action := step if isinstance(step, a.Action) else self.seen.get(step):
                self.send(replace(blank, action=action))

    def send(self, message: Message, *names: str) -> None:
        follow, followed, answered = Route.follow, list(names), list(names)

        def noting(route: Route, *arguments: object) -> Reply:
            followed.append(_name(route))
            reply = follow(route, *arguments)
            answered.append(_name(route))
            return reply

        with patch.object(Route, "follow", noting):
            start = time.process_time()
            reply = self.conversation.respond(message)
            drawing.illustrated(reply, self.home.services.app.gallery)
        seconds = time.process_time() - start
        for name in followed:
            self.home.note(name, seconds, refused=name not in answered)
        rows = (row for post in reply.posts for row in (*post.choices, *post.buttons))
        offered = [button.action for row in rows for button in row if button.action]
        self.seen |= {type(action): action for action in reversed(offered)}


def _versions(home: Home, token: str) -> list[a.Action]:
    """Saves a picture of the library at another size, and gives the button for its versions."""
    app, digest = home.services.app, home.hashes[0]
    view, folder = app.gallery.view(), home.folder / "private"
    app.gallery.large(app.gallery.picture(digest, view), view, 400).save(folder / "copy.png")
    app.indexer.index(app.library.folders.find(folder))
    return [a.Versions(token, digest)]


def _name(route: Route) -> str:
    if isinstance(route.trigger, type):
        return f"Button: {route.trigger.__name__}"
    return f"Typed: {route.trigger}" if route in TYPED.values() else f"/{route.trigger}"
