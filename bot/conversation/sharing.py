"""The owner's controls: invitations and members."""

import re
from collections.abc import Sequence
from functools import cache

from bot.conversation import actions
from bot.conversation.messages import Button, ButtonRow, Post, Reply, in_rows
from bot.conversation.turn import Caller, Turn
from bot.people.access import INVITATION_DAYS, Member, Privilege
from bot.people.erasure import REMOVED_GROUP_DAYS
from bot.texts import wording
from core.store.folders import Folder
from core.store.paths import printable
from core.store.scopes import Subfolder

MAX_LISTED = 30
MAX_NAME_LENGTH = 40


def folder_names(caller: Caller, folders: Sequence[Folder | Subfolder]) -> str:
    """Lists folders by the names that a chat may see."""
    names = (wording.shortened(folder.name, MAX_NAME_LENGTH) for folder in folders[:MAX_LISTED])
    return wording.listed(names, caller.language) or caller.say("sharing.no_folders")


def invite(turn: Turn, text: str) -> Reply:
    """Makes a link that shares the folders or subfolders which the text names."""
    folders = turn.app.library.folders.own() or turn.app.library.folders.all()
    if not text:
        return _offer_folders(turn, folders)
    chosen = _named(turn, folders, text)
    if not turn.services.access.link:
        raise turn.refusal("sharing.needs_telegram")
    code = turn.services.access.invite(chosen)
    invitation = turn.say(
        "sharing.invitation",
        folders=folder_names(turn, chosen),
        days=INVITATION_DAYS,
        link=f"{turn.services.access.link}?start={code}",
        group_link=f"{turn.services.access.link}?startgroup={code}",
    )
    if withheld := turn.app.library.privacy.withheld([folder.path for folder in chosen]):
        invitation += "\n\n" + turn.say("sharing.withheld_notice", count=len(withheld))
    return Reply.of(Post(invitation))


def people(turn: Turn, action: actions.ListPeople) -> Reply:
    """Lists the members, and offers to cancel unused invitations."""
    access = turn.services.access
    members, start = access.members(), action.start
    buttons: list[ButtonRow] = [
        (Button(_name(turn, member), actions.ShowMember(member.id)),)
        for member in members[start : start + MAX_LISTED]
    ]
    if len(members) > start + MAX_LISTED:
        buttons.append((turn.button("search.more", actions.ListPeople(start + MAX_LISTED)),))
    if count := access.open_invitations():
        buttons.append((turn.button("sharing.cancel", actions.CancelInvitations(), count=count),))
    text = turn.say("sharing.people" if members else "sharing.nobody")
    return Reply.of(Post(text, buttons=tuple(buttons)))


def cancel_invitations(turn: Turn, _: actions.CancelInvitations) -> Reply:
    turn.services.access.cancel_invitations()
    return turn.acknowledge("sharing.cancelled")


def show_member(turn: Turn, action: actions.ShowMember) -> Reply:
    """Shows what a member sees, with buttons to change it."""
    return Reply.of(_member_post(turn, _member(turn, action.member), replaces=False))


def grant(turn: Turn, action: actions.Grant) -> Reply:
    """Gives a member a privilege, or takes it away."""
    turn.services.access.grant(action.member, action.privilege, action.granted == 1)
    return Reply.of(_member_post(turn, _member(turn, action.member), replaces=True))


def remove(turn: Turn, action: actions.RemoveMember) -> Reply:
    """Ends a member's access. A group cannot send /forget, so the owner may do that for it."""
    member = _member(turn, action.member)
    turn.services.access.remove(member.id)
    text = turn.say("sharing.removed", name=_name(turn, member))
    if member.id > 0:
        return Reply.of(Post(text, replaces=True))
    text += "\n" + turn.say("sharing.group_kept", days=REMOVED_GROUP_DAYS)
    erase = turn.button("sharing.erase_group", actions.EraseGroup(member.id))
    return Reply.of(Post(text, buttons=((erase,),), replaces=True))


def erase_group(turn: Turn, action: actions.EraseGroup) -> Reply:
    """Erases a removed group's boards and searches, unless it has been invited again."""
    if turn.services.access.member(action.group):
        raise turn.refusal("chat.expired")
    turn.services.personal_data.erase(action.group)
    return Reply.of(Post(turn.say("sharing.group_erased"), replaces=True))


def _offer_folders(turn: Turn, folders: Sequence[Folder]) -> Reply:
    labels = {folder.id: _label(folder, folders) for folder in folders[:MAX_LISTED]}
    buttons = tuple((Button(label, actions.Invite(id)),) for id, label in labels.items())
    return Reply.of(Post(turn.say("sharing.which_folder"), buttons=buttons))


def _label(folder: Folder, folders: Sequence[Folder]) -> str:
    """Folders of one name are told apart by the folder above."""
    namesakes = sum(other.name == folder.name for other in folders) > 1
    above = f" ({printable(folder.path.parent.name)})" if namesakes else ""
    return wording.shortened(f"{folder.id}. {folder.name}{above}", MAX_NAME_LENGTH)


def _named(turn: Turn, folders: Sequence[Folder], text: str) -> list[Folder | Subfolder]:
    def whole(name: str) -> list[Folder]:
        by_name = [folder for folder in folders if folder.name.casefold() == name.casefold()]
        by_number = [folder for folder in folders if str(folder.id) == name]
        return by_number if turn.message.action else list(dict.fromkeys(by_name + by_number))

    @cache
    def matching(name: str) -> Sequence[Folder | Subfolder]:
        # A mistyped folder number must not share a subfolder called "3".
        is_number = name.isdecimal() and len(name) < len("2019")
        return whole(name) or ([] if is_number else turn.app.library.subfolders_named(name))

    if text.lower() in ("all", "全部") and not whole(text):
        return list(folders)
    # Spaces part only whole folders, or "2019 Sanya" would share all of 2019.
    words = [name for name in re.split(r"[\s,，、]+", text) if name]
    listed = [name.strip() for name in re.split("[,，、]", text) if name.strip()]
    names = [text] if matching(text) else words if any(map(whole, words)) else listed
    find = whole if names is words and words != listed else matching
    for name in names or [text]:
        if len(find(name)) != 1:
            key = "sharing.ambiguous_folder" if find(name) else "sharing.unknown_folder"
            raise turn.refusal(key, name=wording.shortened(name, MAX_NAME_LENGTH))
    return list(dict.fromkeys(find(name)[0] for name in names))


def _member(turn: Turn, id: int) -> Member:
    member = turn.services.access.member(id)
    if member is None:
        raise turn.refusal("chat.expired")
    return member


def _name(turn: Turn, member: Member) -> str:
    name = wording.shortened(member.name, MAX_NAME_LENGTH) or str(member.id)
    return turn.say("sharing.group", name=name) if member.id < 0 else name


def _member_post(turn: Turn, member: Member, replaces: bool) -> Post:
    held: dict[Privilege, bool] = {"originals": member.originals, "facts": member.facts}
    if member.id > 0:
        held["editor"] = member.editor
    switches = tuple(
        Button(
            f"{'✅' if has else '⬜'} {turn.say(f'sharing.{name}')}",
            actions.Grant(member.id, name, int(not has)),
        )
        for name, has in held.items()
    )
    removal = (turn.button("sharing.remove", actions.RemoveMember(member.id)),)
    text = turn.say(
        "sharing.member", name=_name(turn, member), folders=folder_names(turn, member.folders)
    )
    return Post(text, buttons=(*in_rows(switches, 2), removal), replaces=replaces)
