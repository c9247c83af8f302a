"""What people do in Telegram, and which of it the bot gets to see."""

import mimetypes
import time
from dataclasses import replace

from .records import CallbackAnswer, Chat, InlineAnswer, Message, Upload
from .world import COMMAND

ANONYMOUS = {"id": 1087968824, "is_bot": True, "first_name": "Group"}
PRESENT = ("member", "administrator")
RIGHTS = ["manage_chat", "delete_messages", "manage_video_chats", "restrict_members"]
RIGHTS += ["promote_members", "change_info", "invite_users", "post_messages"]
RIGHTS += ["post_stories", "edit_stories", "delete_stories"]


def member_json(user, status):
    admin = {"can_be_edited": False, "is_anonymous": False} | {f"can_{r}": True for r in RIGHTS}
    details = {"administrator": admin, "creator": {"is_anonymous": False}}
    details["kicked"] = {"until_date": 0}
    return {"user": user, "status": status} | details.get(status, {})


class Membership(Chat):
    def set_bot_status(self, status, by):
        old, self.bot_status = self.bot_status, status
        self.announce("my_chat_member", by, self.world.me, old, status)

    def announce(self, kind, by, user, old, new):
        change = {"chat": self.json(), "from": by, "date": int(time.time())}
        change["old_chat_member"] = member_json(user, old or "left")
        self.world.push(kind, change | {"new_chat_member": member_json(user, new)})


class Group(Membership):
    """A group, supergroup or channel. `members` maps user ids to their status."""

    def add_bot(self, by, admin=False):
        self.set_bot_status(
            "administrator" if admin or self.type == "channel" else "member", by.sender
        )
        self.service(by, new_chat_members=[self.world.me])

    def remove_bot(self, by):
        self.set_bot_status("kicked", by.sender)

    def migrate(self, new_id):
        """Become a supergroup. This object follows the chat to its new id."""
        world, old_id = self.world, self.id
        with world.changed:
            by = world.chats[next(iter(self.members))]
            self.service(by, migrate_to_chat_id=new_id)
            world.migrated[old_id], world.chats[new_id] = new_id, world.chats.pop(old_id)
            self.id, self.type, self.by_id = new_id, "supergroup", {}
            self.service(by, migrate_from_chat_id=old_id)

    def service(self, by, **fields):
        if self.type != "channel" and self.bot_status in PRESENT:
            message = self.world.post(self, Message(extra={"from": by.sender} | fields))
            self.world.push("message", self.world.json(message))


class User(Membership):
    """A person, and their private chat with the bot.

    Whatever sends a message returns it, and takes `chat`, `reply_to`, `topic`, `via_bot`,
    `anonymous` and any raw Bot API fields of a message.
    """

    def __init__(self, world, id, language_code, started):
        super().__init__(world, id, "private", "member" if started else None)
        self.members[id] = "member"
        self.sender = {"id": id, "is_bot": False, "first_name": f"User {id}"}
        if language_code:
            self.sender["language_code"] = language_code

    def say(self, text, **where):
        return self._send(Message(text=text), **where)

    def edit(self, message, text):
        message.text = text
        message.extra = message.extra | {"edit_date": int(time.time())}
        self._deliver("edited_message", message)

    def send_photo(self, data, caption="", **where):
        return self._send(self._file("photo", Upload(data), caption), **where)

    def send_document(self, data, name, caption="", **where):
        message = self._file("document", Upload(data, name), caption)
        mime_type = mimetypes.guess_type(name)[0] or "application/octet-stream"
        message.extra["document"]["mime_type"] = mime_type
        return self._send(message, **where)

    def send_sticker(self, data, is_animated=False, **where):
        fields = self.world.store("document", Upload(data, "sticker.webp")).fields
        kind = {"type": "regular", "is_animated": is_animated, "is_video": False}
        return self.say("", sticker=fields | kind | {"width": 512, "height": 512}, **where)

    def send_album(self, photos, caption="", kind="photo", **where):
        album_id = str(next(self.world.ids))
        items = [self._file(kind, Upload(data), "") for data in photos]
        for item in items if kind == "document" else ():
            item.extra["document"]["mime_type"] = "image/png"
        items[0].text = caption
        return [self._send(replace(item, album_id=album_id), **where) for item in items]

    def forward_from(self, channel, text="A post", **where):
        origin = {"type": "channel", "chat": channel.json(), "message_id": 1}
        return self.say(text, forward_origin=origin | {"date": int(time.time())}, **where)

    def press(self, message, label=None, *, data=None):
        """Press the button with this label, else the first that contains it; or forge `data`."""
        if data is None:
            found = [button for button in message.buttons if label in button["text"]]
            assert found, f"No button {label!r} among {message.labels}"
            data = min(found, key=lambda button: button["text"] != label)["callback_data"]
        query = {"data": data, "chat_instance": str(message.chat.id)}
        if message.inline_id:
            query["inline_message_id"] = message.inline_id
        elif message.deleted:
            query["message"] = {"chat": message.extra["chat"], "message_id": message.id, "date": 0}
        else:
            query["message"] = self.world.json(message)
        return self._ask("callback_query", CallbackAnswer(**self._new_query()), query)

    def inline(self, query, offset="", chat_type="sender"):
        world = self.world
        assert world.supports_inline_queries, "Inline mode is off"
        for audience in (self.id, None):
            known = world.inline_cache.get((world.bot_id, audience, query, offset))
            if known and (now := time.monotonic()) < known.at + known.cache_time:
                return replace(known, user_id=self.id, cached=True, asked_at=now, at=now)
        answer = InlineAnswer(**self._new_query(), query=query, offset=offset)
        fields = {"query": query[:256], "offset": offset, "chat_type": chat_type}
        return self._ask("inline_query", answer, fields)

    def choose(self, answer, index=0, **where):
        """Post one result of an inline answer."""
        result = answer.results[index]
        message = replace(result)
        chosen = {"result_id": result.id, "from": self.sender, "query": answer.query}
        if result.keyboard:
            message.inline_id = chosen["inline_message_id"] = f"inline-{next(self.world.ids)}"
            self.world.inline_messages[message.inline_id] = message
        self._send(message, via_bot=True, **where)
        if self.world.inline_feedback:
            self.world.push("chosen_inline_result", chosen)
        return message

    def join(self, group):
        self._move(group, "member", new_chat_members=[self.sender])

    def leave(self, group):
        self._move(group, "left", left_chat_member=self.sender)

    def block(self):
        self.set_bot_status("kicked", self.sender)

    def unblock(self):
        self.set_bot_status("member", self.sender)

    def _move(self, group, status, **service):
        old, group.members[self.id] = group.members.get(self.id), status
        group.service(self, **service)
        if group.bot_status == "administrator":
            group.announce("chat_member", self.sender, self.sender, old, status)

    def _file(self, kind, upload, caption):
        message = Message(text=caption)
        self.world.attach(message, self.world.store(kind, upload))
        return message

    def _new_query(self):
        return {"world": self.world, "id": str(next(self.world.ids)), "user_id": self.id}

    def _ask(self, kind, answer, fields):
        self.world.queries[answer.id] = answer
        self.world.push(kind, {"id": answer.id, "from": self.sender} | fields)
        return answer

    def _send(self, message, chat=None, reply_to=None, topic=None, anonymous=False, **fields):
        chat = chat or (reply_to.chat if reply_to else self)
        assert chat.members.get(self.id, "left") != "left", f"{self.id} is not in chat {chat.id}"
        if chat is self:
            self.bot_status = self.bot_status or "member"
        if topic:
            assert chat.forum and topic != 1, "Topics need a forum, and General has no id"
            chat.topics.add(topic)
        if fields.get("via_bot") is True:
            fields["via_bot"] = self.world.me
        sender = {"from": self.sender}
        if anonymous or chat.type == "channel":
            sender = {"from": ANONYMOUS if anonymous else None, "sender_chat": chat.json()}
        message.reply_to, message.thread_id = reply_to, topic
        message.extra = message.extra | sender | fields
        self._deliver("message", self.world.post(chat, message))
        return message

    def _deliver(self, kind, message):
        chat, world = message.chat, self.world
        hears_all = chat.type == "private" or chat.bot_status == "administrator"
        if chat.bot_status in PRESENT and (
            hears_all or world.can_read_all_group_messages or self._meant_for_bot(message)
        ):
            kind = kind.replace("message", "channel_post") if chat.type == "channel" else kind
            world.push(kind, world.json(message))

    def _meant_for_bot(self, message):
        """Privacy mode, at its strictest: mentions and commands in captions are withheld."""
        if message.from_bot or message.extra.get("via_bot") == self.world.me:
            return True
        if not message.file_id and (command := COMMAND.match(message.text)):
            if command[1]:
                return command[1].lower() == self.world.username.lower()
            if message.chat.bot_posted_last:
                return True
        parent = message.reply_to
        return bool(parent) and self._meant_for_bot(replace(parent, reply_to=None))
