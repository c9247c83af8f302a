"""The web conversation, kept so that it outlasts a reload and a restart."""

import json
import secrets
from collections.abc import Sequence

from bot.conversation.messages import Intent, Post
from bot.conversation.turn import Caller
from bot.web.posts import Json
from core.palettes.palette_set import PaletteSet

KEPT = 200
"""Entries. A day's work, and still quick to draw."""
THUMBNAILS = 4

# These answers hold invitation links, hidden pictures, files, or the names of people and folders.
_NOT_KEPT = (Intent.COMMAND, Intent.HIDE, Intent.LIBRARY, Intent.EXPORT)


class Transcript:
    """One person's entries, each a post or what was said before it.

    No pixels are stored, and an entry is shown only while the pictures that it tells of are.
    """

    def __init__(self, caller: Caller, chat: int) -> None:
        self._caller = caller
        self._chat = chat
        self._database = caller.services.database

    def add(
        self, said: str, intent: Intent, posts: Sequence[tuple[Post, Json]], replaced: str = ""
    ) -> None:
        """Keeps an exchange, and gives each kept post its `id`. `replaced` is an earlier one's."""
        if intent in _NOT_KEPT:
            return
        with self._database.transaction():
            for post, data in posts:
                entry = {"post": _stored(data), "about": self._about(post, intent)}
                if not (post.replaces and self._replace(replaced, entry)):
                    data["id"] = self._insert({"said": said, "intent": intent, **entry})
                    said = ""
            self._database.execute(
                """DELETE FROM transcript WHERE rowid IN (SELECT rowid FROM transcript
                WHERE person = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)""",
                self._caller.person,
                KEPT,
            )

    def entries(self) -> list[Json]:
        """What may be shown of the conversation now, oldest first."""
        sql = "SELECT id, entry FROM transcript WHERE person = ? ORDER BY rowid"
        rows = self._database.execute(sql, self._caller.person).fetchall()
        entries = {id: json.loads(entry) for id, entry in rows}
        named = {
            digest
            for entry in entries.values()
            for digest in (*entry["about"], *(tile["hash"] for tile in _tiles(entry["post"])))
        }
        visible = set(self._caller.app.gallery.shown(list(named), self._caller.view))
        for id, entry in entries.items():
            post = entry["post"] | {"id": id}
            _tiles(post)[:] = [tile for tile in _tiles(post) if tile["hash"] in visible]
            entry["post"] = post if visible.issuperset(entry.pop("about")) else None
        return list(entries.values())

    def _insert(self, entry: Json) -> str:
        id = secrets.token_hex(4)
        sql = "INSERT OR REPLACE INTO transcript VALUES (?, ?, ?)"
        self._database.execute(sql, id, self._caller.person, json.dumps(entry))
        return id

    def _replace(self, id: str, fields: Json) -> bool:
        where = id, self._caller.person
        old = self._database.value(
            "SELECT entry FROM transcript WHERE id = ? AND person = ?", *where
        )
        if old:
            sql = "UPDATE transcript SET entry = ? WHERE id = ? AND person = ?"
            self._database.execute(sql, json.dumps(json.loads(old) | fields), *where)
        return bool(old)

    def _about(self, post: Post, intent: Intent) -> list[str]:
        """The pictures that a post's words and colours come from."""
        if post.choices:
            return []
        named = [getattr(button.action, "digest", "") for row in post.buttons for button in row]
        named += (picture.hash for picture in (post.figure.pictures if post.figure else ()))
        search = self._caller.services.history.current(self._caller.person, self._chat)
        if any(named) or search is None:
            return list(filter(None, named))
        if post.figure:
            shows_palettes = intent is Intent.PALETTE and search.palettes
            return list(PaletteSet.loads(search.palettes).pictures) if shows_palettes else []
        # An answer about several pictures does not say which, so it goes with any of the page.
        page = search.page if intent is Intent.EXPLAIN else ()
        return list(self._caller.app.gallery.shown(page, self._caller.view))


def _stored(post: Json) -> Json:
    """A post without its pixels, and without what is fetched anew when it is shown again."""
    if post["figure"] is None:
        return post
    figure = {name: value for name, value in post["figure"].items() if name != "image"}
    if "again" in figure:
        figure["tiles"] = [
            {name: tile[name] for name in ("hash", "ratio")}
            for tile in figure["tiles"][:THUMBNAILS]
        ]
    if figure["kind"] == "board":
        figure |= {"palettes": [], "words": "", "notes": ""}
    return post | {"figure": figure, "text": post["text"] if figure["kind"] == "image" else ""}


def _tiles(post: Json) -> list[Json]:
    tiles: list[Json] = (post["figure"] or {}).get("tiles", [])
    return tiles
