"""Every command, button and typed request, with its handler, its intent and who may use it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Flag, auto
from functools import partial
from typing import Any, TypeVar

from bot.conversation import (
    actions,
    annotating,
    basics,
    boards,
    boards_export,
    boards_finding,
    boards_typed,
    files,
    gathering,
    hiding,
    palette_requests,
    palettes,
    photos,
    rating,
    results,
    screens,
    scrolling,
    searching,
    sharing,
    taught,
    voting,
)
from bot.conversation.actions import Action
from bot.conversation.intents.arguments import Arguments
from bot.conversation.intents.labels import Label
from bot.conversation.messages import Intent, Reply
from bot.conversation.turn import Turn

A = TypeVar("A", bound=Action)


class Audience(Flag):
    """The conditions for using a route. With none, it is for all who have access."""

    MEMBERS = 0
    STRANGERS_TOO = auto()
    EDITOR = auto()
    OWNER = auto()
    PRIVATE = auto()
    """Not in a group: the answer names folders or people, or shows what is not shared."""
    TELEGRAM = auto()


@dataclass(frozen=True)
class Route:
    """A command's name, a kind of action or a label, and what answers it."""

    trigger: str | type[Action]
    handler: Callable[[Turn, Any], Reply]
    audience: Audience
    intent: Intent

    def follow(self, turn: Turn, argument: object) -> Reply:
        """Runs the handler, if it is for this person in this chat."""
        if Audience.OWNER in self.audience and not turn.rights.owner:
            raise turn.refusal("chat.owner_only")
        if Audience.EDITOR in self.audience and not turn.rights.editor:
            raise turn.refusal("annotate.editors_only")
        if Audience.PRIVATE in self.audience and turn.in_group:
            raise turn.refusal("chat.in_private")
        return self.handler(turn, argument)


def command(
    name: str,
    handler: Callable[[Turn, str], Reply],
    audience: Audience = Audience.MEMBERS,
    intent: Intent = Intent.COMMAND,
) -> Route:
    """A route whose handler takes the text after the command."""
    return Route(name, handler, audience, intent)


def button(
    kind: type[A],
    handler: Callable[[Turn, A], Reply],
    audience: Audience = Audience.MEMBERS,
    intent: Intent = Intent.COMMAND,
) -> Route:
    """A route whose handler takes the action."""
    return Route(kind, handler, audience, intent)


def _board(kind: type[A], handler: Callable[[Turn, A], Reply]) -> Route:
    return button(kind, handler, intent=Intent.BOARD)


def typed(
    label: Label, handler: Callable[[Turn, Arguments], Reply], audience: Audience = Audience.MEMBERS
) -> Route:
    """A route whose handler takes the arguments that were read from a message."""
    return Route(label, handler, audience, Intent(label.intent))


def as_button(kind: type[actions.OnSearch]) -> Callable[[Turn, Arguments], Reply]:
    """A handler that presses a button of the search in hand."""
    return lambda turn, _: ROUTES[kind].handler(turn, kind(screens.search_in_hand(turn).token))


def _more(turn: Turn, asked: Arguments) -> Reply:
    """The router has taken the lists that have another page."""
    if screens.listing(turn):
        return turn.line("search.end_of_list")
    return as_button(actions.More)(turn, asked)


def _undo(turn: Turn, asked: Arguments) -> Reply:
    if restored := results.undo_hiding(turn):
        return restored
    if boards.undo_is_for_board(turn):
        return boards.undo(turn)
    return as_button(actions.Undo)(turn, asked)


_OWNER = Audience.OWNER | Audience.PRIVATE
_EDITOR = Audience.EDITOR | Audience.PRIVATE
_TELEGRAM = _OWNER | Audience.TELEGRAM

_TABLE = (
    # In menu order. The catalogue describes each as "menu.NAME".
    command("mood", searching.new_search, intent=Intent.SEARCH),
    command("analyse", photos.analyse, intent=Intent.EXPLAIN),
    command("palette", palette_requests.command, intent=Intent.PALETTE),
    command("board", boards_typed.board_command, intent=Intent.BOARD),
    command("export", boards_typed.export_command, intent=Intent.EXPORT),
    command("random", searching.surprise, intent=Intent.SEARCH),
    command("rate", rating.rate, Audience.PRIVATE),
    command("annotate", annotating.annotate, _EDITOR),
    command("taught", lambda turn, _: taught.list_all(turn), Audience.PRIVATE),
    command("lang", basics.set_language),
    command("help", basics.show_help, intent=Intent.HELP),
    command("forget", basics.forget, Audience.STRANGERS_TOO),
    command("invite", sharing.invite, _OWNER),
    command("people", lambda turn, _: sharing.people(turn, actions.ListPeople()), _OWNER),
    command("hidden", lambda turn, _: hiding.hidden(turn, actions.ListHidden()), _OWNER),
    command("withheld", lambda turn, _: hiding.withheld(turn, actions.ListWithheld()), _OWNER),
    command("gather", gathering.gather, _OWNER),
    command("storage", lambda turn, _: basics.hand_over(turn, actions.SetStorage()), _TELEGRAM),
    command("upload", lambda turn, _: basics.hand_over(turn, actions.Upload()), _TELEGRAM),
    command("start", basics.greet),
    button(actions.SearchFor, lambda t, a: searching.new_search(t, a.text), intent=Intent.SEARCH),
    button(actions.More, searching.more, intent=Intent.MORE),
    button(actions.Scroll, scrolling.scroll, _OWNER, Intent.MORE),
    button(actions.Undo, searching.undo, intent=Intent.UNDO),
    button(actions.Restart, searching.restart, intent=Intent.RESTART),
    button(actions.Nudge, searching.nudge, intent=Intent.REFINE),
    button(actions.ListTerms, searching.list_terms, intent=Intent.REFINE),
    button(actions.EditTerm, searching.edit_term, intent=Intent.REFINE),
    button(actions.RemoveFilter, searching.remove_filter, intent=Intent.REFINE),
    button(actions.ShowClutter, searching.show_clutter, intent=Intent.REFINE),
    button(actions.Unpin, searching.unpin, intent=Intent.MORE),
    button(actions.Compare, searching.compare, intent=Intent.SIMILAR),
    button(actions.Similar, searching.similar, intent=Intent.SIMILAR),
    button(actions.Open, results.open_result, intent=Intent.OPEN),
    button(actions.FullSize, results.full_size, intent=Intent.OPEN),
    button(actions.Original, files.original, _OWNER, Intent.OPEN),
    button(actions.Versions, files.versions, intent=Intent.SIMILAR),
    button(actions.VoteUp, voting.pressed, intent=Intent.VOTE),
    button(actions.VoteDown, voting.pressed, intent=Intent.VOTE),
    button(actions.ShowPalettes, palettes.show_several, intent=Intent.PALETTE),
    button(actions.OpenSwatches, palettes.open_own, intent=Intent.PALETTE),
    button(actions.ChoosePalette, palette_requests.pressed_choose, intent=Intent.PALETTE),
    button(actions.EditPalette, palette_requests.pressed_edit, intent=Intent.PALETTE),
    button(actions.PalettePictures, palette_requests.pressed_pictures, intent=Intent.SEARCH),
    button(actions.MorePalettes, palettes.pressed_more, intent=Intent.MORE),
    button(actions.ExportPalettes, palettes.export_shown, intent=Intent.EXPORT),
    button(actions.ExportSwatches, palettes.export_own, intent=Intent.EXPORT),
    button(actions.Keep, lambda t, a: boards.keep(t, [a.digest]), intent=Intent.KEEP),
    button(actions.KeepAll, boards.keep_all, intent=Intent.KEEP),
    _board(actions.MakeBoard, lambda t, a: boards_finding.make(t, token=a.token)),
    _board(actions.ShowLiked, lambda t, a: boards_finding.liked(t, a.start)),
    _board(actions.MoreForBoard, lambda t, a: boards_finding.more(t, a.board)),
    _board(actions.ListBoards, lambda t, a: boards.list_all(t, a.start)),
    _board(actions.NewBoard, lambda t, _: boards.start(t)),
    _board(actions.ShowBoard, lambda t, a: boards.show(t, a.board)),
    _board(actions.ClearBoard, lambda t, a: boards.clear(t, a.board)),
    _board(actions.DeleteBoard, lambda t, a: boards.delete(t, a.board)),
    _board(actions.RemoveFromBoard, lambda t, a: boards.remove(t, [a.digest], a.board)),
    _board(actions.MoveOnBoard, lambda t, a: boards.move(t, a.digest, a.place, a.board)),
    button(actions.UndoBoard, lambda t, _: boards.undo(t), intent=Intent.UNDO),
    button(
        actions.ExportBoard,
        lambda t, a: boards_export.export(t, a.format, a.board),
        intent=Intent.EXPORT,
    ),
    button(actions.SetLanguage, lambda turn, action: basics.set_language(turn, action.name)),
    button(actions.Erase, basics.erase, Audience.STRANGERS_TOO),
    button(actions.ShowPairs, rating.show_pairs, Audience.PRIVATE),
    button(actions.BeginRound, rating.begin, Audience.PRIVATE),
    button(actions.Rate, rating.answer, Audience.PRIVATE),
    button(actions.EndRound, rating.finish, Audience.PRIVATE),
    button(actions.ShowFit, rating.show_fit, Audience.PRIVATE),
    button(actions.ListLessons, lambda t, a: taught.list_all(t, a.start), Audience.PRIVATE),
    button(actions.ShowLesson, taught.show, Audience.PRIVATE),
    button(actions.Withdraw, taught.withdraw, Audience.PRIVATE),
    button(actions.SkipWord, annotating.skip, _EDITOR),
    button(actions.ShowAgreement, annotating.show_agreement, _EDITOR),
    button(actions.Hide, hiding.hide, Audience.OWNER, Intent.HIDE),
    button(actions.Unhide, hiding.unhide, _OWNER),
    button(actions.ListHidden, hiding.hidden, _OWNER),
    button(actions.ListWithheld, hiding.withheld, _OWNER),
    button(actions.Release, hiding.release, _OWNER),
    button(actions.Invite, lambda turn, action: sharing.invite(turn, str(action.folder)), _OWNER),
    button(actions.CancelInvitations, sharing.cancel_invitations, _OWNER),
    button(actions.ListPeople, sharing.people, _OWNER),
    button(actions.ShowMember, sharing.show_member, _OWNER),
    button(actions.Grant, sharing.grant, _OWNER),
    button(actions.RemoveMember, sharing.remove, _OWNER),
    button(actions.EraseGroup, sharing.erase_group, _OWNER),
    button(actions.UndoRun, gathering.undo, _OWNER),
    button(actions.UndoGathering, gathering.offer_runs, _OWNER),
    button(actions.SetStorage, basics.hand_over, _TELEGRAM),
    button(actions.Upload, basics.hand_over, _TELEGRAM),
)
_TYPED = (
    # The catalogue has "meant.LABEL" for each: the button that offers it when a message is unclear.
    typed(Label.SEARCH, searching.search),
    typed(Label.REFINE, searching.refine),
    typed(Label.REVERSE, searching.reverse),
    typed(Label.STRENGTHEN, searching.strengthen),
    typed(Label.UNIFY, lambda turn, _: boards_finding.unify(turn)),
    typed(Label.MORE, _more),
    typed(Label.REJECT, searching.reject),
    typed(Label.COUNT, searching.show_count),
    typed(Label.REPLACE, searching.replace_some),
    typed(Label.KEEP_REPLACE, searching.keep_and_replace),
    typed(Label.UNDO, _undo),
    typed(Label.CLOSE, searching.show_again),
    typed(Label.RESTART, searching.restart),
    typed(Label.SIMILAR, searching.look_alikes),
    typed(Label.OPEN, results.open_chosen),
    typed(Label.OPEN_NEXT, lambda turn, _: results.open_neighbour(turn, 1)),
    typed(Label.OPEN_PREVIOUS, lambda turn, _: results.open_neighbour(turn, -1)),
    typed(Label.VOTE_UP, partial(results.vote, 1)),
    typed(Label.VOTE_DOWN, partial(results.vote, -1)),
    typed(Label.HIDE, results.hide, Audience.OWNER),
    typed(Label.WHY, results.why),
    typed(Label.CREDIT, results.credit),
    typed(Label.ORIGIN, results.origin),
    typed(Label.PROFILE, results.feeling),
    typed(Label.PALETTE, palette_requests.for_words),
    typed(Label.PALETTE_FROM, palette_requests.from_pictures),
    typed(Label.PALETTE_CHOOSE, palette_requests.choose),
    typed(Label.PALETTE_ADJUST, palette_requests.adjust),
    typed(Label.PALETTE_LOCK, palette_requests.lock),
    typed(Label.PALETTE_UNLOCK, palette_requests.unlock),
    typed(Label.PALETTE_SWAP, palette_requests.swap),
    typed(Label.PALETTE_SIZE, palette_requests.resize),
    typed(Label.PALETTE_CONTRAST, palette_requests.make_readable),
    typed(Label.PALETTE_SHOW, palette_requests.show_details),
    typed(Label.PALETTE_PICTURES, palette_requests.find_pictures),
    typed(Label.PALETTE_MORE, palette_requests.more),
    typed(Label.PALETTE_EXPORT, palette_requests.export),
    *(typed(label, handler) for label, handler in boards_typed.HANDLERS.items()),
    typed(Label.EXPORT, boards_typed.export),
    typed(Label.LIBRARY, basics.describe_library),
    typed(Label.TEACH, lambda turn, _: rating.rate(turn, ""), Audience.PRIVATE),
    typed(Label.TAUGHT, lambda turn, _: taught.list_all(turn), Audience.PRIVATE),
    typed(Label.HELP, basics.show_help),
    typed(Label.GREETING, basics.greet),
    typed(Label.THANKS, basics.thanked),
    typed(Label.REMARK, basics.remarked),
)
TYPED = {route.trigger: route for route in _TYPED}
ROUTES = {route.trigger: route for route in _TABLE}
COMMANDS = {name: route for name, route in ROUTES.items() if isinstance(name, str)}
ALIASES = {"analyze": "analyse", "language": "lang"}
