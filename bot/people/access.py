"""Who may see which folders, and do what. People have positive ids and groups negative ones."""

import os
import secrets
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from core.store.database import Database
from core.store.folders import Folder, Folders
from core.store.paths import as_path
from core.store.scopes import Scope, Subfolder, folder_of
from lexicon.query import Language

UNCLAIMED_HOST = 0
INVITATION_DAYS = 7
CODE_BYTES = 16

Privilege = Literal["editor", "originals", "facts"]


@dataclass(frozen=True)
class Sender:
    """The person behind a message or a query."""

    id: int
    name: str = ""
    language: Language | None = None
    """That of their app, which counts until they write something."""
    anonymous: bool = False
    """Someone who posts as a group or channel. `id` is then that chat's."""
    groups: tuple[int, ...] = ()
    """For inline use: the allowed groups that they are a member of."""


@dataclass(frozen=True)
class Rights:
    """What someone may see and do, in one chat."""

    folders: frozenset[Scope] | None
    """None for all of them."""
    owner: bool = False
    editor: bool = False
    """May change the lexicon and everyone's ratings."""
    originals: bool = False
    invited: bool = True
    """False for the public, who are rate-limited."""
    with_facts: frozenset[Scope] = frozenset()
    """Those of `folders` whose dates, places and names they may know."""


ALL_RIGHTS = Rights(None, owner=True, editor=True, originals=True)
NO_RIGHTS = Rights(frozenset(), invited=False)


@dataclass(frozen=True)
class Member:
    """A person or a group that was invited."""

    id: int
    name: str
    editor: bool
    originals: bool
    facts: bool
    folders: tuple[Folder | Subfolder, ...]


class Access:
    """Keeps the owner, the members and the invitations, and works out rights from them."""

    def __init__(
        self,
        database: Database,
        folders: Folders,
        owners: Sequence[int],
        public: Collection[os.PathLike[str]] = (),
    ) -> None:
        self._database = database
        self._folders = folders
        self._set_owners = tuple(owners)
        self._public = {os.fsencode(path) for path in public}
        self.claim_code = secrets.token_urlsafe(CODE_BYTES)
        """Makes its first user the owner, if there is none. It dies with this process."""
        self.link = ""
        """The Telegram bot's address, once it is running."""

    @property
    def owners(self) -> tuple[int, ...]:
        """The owners' ids. The setting, where there is one, overrules a claim."""
        return self._set_owners or tuple(
            self._database.column("SELECT id FROM members WHERE owner")
        )

    @property
    def host(self) -> int:
        """The person behind the web chat and the command line."""
        return next(iter(self.owners), UNCLAIMED_HOST)

    def rights(self, sender: Sender, group: int | None = None) -> Rights | None:
        """A person's rights, or None for a stranger. In a group, the group's shares count."""
        owner = not sender.anonymous and sender.id in (self.owners or (UNCLAIMED_HOST,))
        if owner and group is None:
            return ALL_RIGHTS
        holders = [group] if group is not None else [sender.id, *sender.groups]
        members = [member for member in map(self.member, holders) if member]
        if not members and not self._public:
            return None
        folders = {folder.scope for member in members for folder in member.folders}
        open_to_all = {*self._public, os.fsencode(self._folders.samples)}
        person = None if sender.anonymous else self.member(sender.id)
        return Rights(
            frozenset(folders.union(f.id for f in self._at(open_to_all) if isinstance(f, Folder))),
            owner=owner,
            editor=owner or bool(person and person.editor),
            originals=owner or any(member.originals for member in members),
            invited=owner or bool(members),
            with_facts=frozenset(f.scope for m in members if m.facts for f in m.folders),
        )

    def claim(self, code: str, sender: Sender) -> bool:
        with self._database.transaction():
            if self.owners or not secrets.compare_digest(code.encode(), self.claim_code.encode()):
                return False
            self._database.execute(
                "INSERT OR REPLACE INTO members (id, name, owner) VALUES (?, ?, 1)",
                sender.id,
                sender.name,
            )
            self.claim_code = secrets.token_urlsafe(CODE_BYTES)
        return True

    def invite(self, folders: Collection[Folder | Subfolder]) -> str:
        code, expires = secrets.token_urlsafe(CODE_BYTES), time.time() + INVITATION_DAYS * 86_400
        self._database.execute("DELETE FROM invitations WHERE expires < ?", time.time())
        self._database.execute_many(
            "INSERT OR IGNORE INTO invitations VALUES (?, ?, ?)",
            [(code, os.fsencode(folder.path), expires) for folder in folders],
        )
        return code

    def accept(self, code: str, member: int, name: str) -> list[Folder | Subfolder]:
        """Uses an invitation up, and returns the folders that it shared, if it was valid."""
        with self._database.transaction():
            sql = "SELECT folder FROM invitations WHERE code = ? AND expires > ?"
            if paths := self._database.column(sql, code, time.time()):
                self._database.execute("DELETE FROM invitations WHERE code = ?", code)
                self._database.execute(
                    "INSERT INTO members (id, name) VALUES (?1, ?2) "
                    "ON CONFLICT (id) DO UPDATE SET name = ?2, owner = 0",
                    member,
                    name,
                )
                self._database.execute_many(
                    "INSERT OR IGNORE INTO shares VALUES (?, ?)", [(member, path) for path in paths]
                )
        return self._at(paths)

    def open_invitations(self) -> int:
        sql = "SELECT count(DISTINCT code) FROM invitations WHERE expires > ?"
        return int(self._database.value(sql, time.time()))

    def cancel_invitations(self) -> None:
        self._database.execute("DELETE FROM invitations")

    def member(self, id: int) -> Member | None:
        sql = "SELECT name, editor, originals, facts FROM members WHERE id = ? AND NOT owner"
        for name, editor, originals, facts in self._database.execute(sql, id).fetchall():
            paths = self._database.column("SELECT folder FROM shares WHERE member = ?", id)
            return Member(
                id, name, bool(editor), bool(originals), bool(facts), tuple(self._at(paths))
            )
        return None

    def members(self) -> list[Member]:
        ids = self._database.column("SELECT id FROM members ORDER BY name")
        return [member for member in map(self.member, ids) if member]

    def groups(self) -> list[int]:
        return self._database.column("SELECT id FROM members WHERE id < 0")

    def grant(self, member: int, privilege: Privilege, granted: bool) -> None:
        self._database.execute(f"UPDATE members SET {privilege} = ? WHERE id = ?", granted, member)

    def remove(self, member: int) -> None:
        with self._database.transaction():
            self._database.execute("DELETE FROM members WHERE id = ? AND NOT owner", member)
            self._database.execute("DELETE FROM shares WHERE member = ?", member)

    def _at(self, paths: Collection[bytes]) -> list[Folder | Subfolder]:
        found = filter(None, (self._folders.at(as_path(path)) for path in sorted(paths)))
        return sorted(found, key=lambda part: folder_of(part.scope))
