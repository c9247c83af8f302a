"""The Bot API methods that answer at once. Each public method takes the request's parameters."""

import re
import time
from dataclasses import replace
from urllib.parse import urlsplit

from .limits import MIB, ApiError, check_upload, checked_keyboard, checked_text, require
from .people import member_json
from .records import CallbackAnswer, InlineAnswer, Message, Upload

NOT_MODIFIED = (
    "message is not modified: specified new message content and reply markup are exactly the "
    "same as a current content and reply markup of the message"
)
TOO_OLD = "query is too old and response timeout expired or query ID is invalid"
ACTION = (
    "typing|choose_sticker|find_location|upload_(photo|document)|"
    "(record|upload)_(video|voice|video_note)"
)
GIFT_TYPES = ["unlimited_gifts", "limited_gifts", "unique_gifts", "premium_subscription"]
GIFT_TYPES += ["gifts_from_channels"]


class Methods:
    def __init__(self, world):
        self._world = world

    def get_me(self, p):
        flags = ("supports_inline_queries", "can_read_all_group_messages")
        return (
            self._world.me
            | {"can_join_groups": True}
            | {flag: getattr(self._world, flag) for flag in flags}
        )

    def set_webhook(self, p):
        url, secret = p.get("url", ""), p.get("secret_token", "-")
        local = not url or urlsplit(url).hostname in ("127.0.0.1", "localhost")
        require(local, "bad webhook: this server delivers to loopback only")
        valid = re.fullmatch(r"[A-Za-z0-9_-]{1,256}", secret)
        require(valid, "secret token contains unallowed characters")
        self._world.webhook = dict(p) if url else {}
        self._world.allowed_updates = p.get("allowed_updates", self._world.allowed_updates)
        if p.get("drop_pending_updates"):
            self._world.updates.clear()
        self._world.on_update()

    def delete_webhook(self, p):
        self.set_webhook(p | {"url": ""})

    def get_webhook_info(self, p):
        hook = {k: v for k, v in self._world.webhook.items() if k.startswith(("url", "last_"))}
        pending = len(self._world.updates)
        return {"url": "", "has_custom_certificate": False, "pending_update_count": pending} | hook

    def set_my_commands(self, p):
        language = self._language(p)
        require(len(p["commands"]) <= 100, "BOT_COMMANDS_TOO_MUCH")
        menu = {entry["command"]: entry["description"] for entry in p["commands"]}
        for name, description in menu.items():
            require(re.fullmatch("[a-z0-9_]{1,32}", name), "BOT_COMMAND_INVALID")
            require(1 <= len(description) <= 256, "BOT_COMMAND_DESCRIPTION_INVALID")
        self._world.commands[p.get("scope", {}).get("type", "default"), language] = menu

    def set_my_description(self, p):
        self._describe(p, "description", 512, "BOT_DESC_INVALID")

    def set_my_short_description(self, p):
        self._describe(p, "short_description", 120, "BOT_SHARETEXT_INVALID")

    def get_my_description(self, p):
        return self._description(p, "description")

    def get_my_short_description(self, p):
        return self._description(p, "short_description")

    def send_message(self, p):
        return self._send(p, [self._compose(p)])[0]

    def send_photo(self, p):
        return self._send(p, [self._compose(p, "photo", p["photo"])])[0]

    def send_document(self, p):
        return self._send(p, [self._compose(p, "document", p["document"])])[0]

    def send_media_group(self, p):
        require(len(p["media"]) <= 10, "too many messages to send as an album")
        require(len(p["media"]) >= 2, "an album must include 2-10 items")
        require("reply_markup" not in p, "an album can't have a reply markup")
        kinds = {item["type"] for item in p["media"]}
        require(len(kinds) == 1, "document can't be mixed with other media types")
        album_id, items = str(next(self._world.ids)), [self._item(p, item) for item in p["media"]]
        return self._send(p, [replace(item, album_id=album_id) for item in items])

    def send_chat_action(self, p):
        self._thread(self._writable(p), p)
        require(re.fullmatch(ACTION, p["action"]), "wrong parameter action in request")

    def edit_message_text(self, p):
        old = self._editable(p)
        require(not old.file_id, "there is no text in the message to edit")
        return self._edit(p, old, self._compose(p))

    def edit_message_caption(self, p):
        old = self._editable(p)
        require(old.file_id, "there is no caption in the message to edit")
        source = p.get("caption", "")
        text = checked_text(source, p.get("parse_mode"), "caption")
        return self._edit(p, old, replace(old, text=text, html=source))

    def edit_message_media(self, p):
        old = self._editable(p)
        uploads = p["media"]["media"].startswith("attach://")
        require(not (uploads and old.inline_id), "invalid message content specified")
        return self._edit(p, old, self._item(p, p["media"]))

    def edit_message_reply_markup(self, p):
        old = self._editable(p)
        return self._edit(p, old, old)

    def delete_message(self, p):
        message = self._find(self._chat(p), p["message_id"])
        require(message, "message to delete not found")
        chat = message.chat
        allowed = message.from_bot or chat.type == "private" or chat.bot_status == "administrator"
        require(allowed, "message can't be deleted")
        message.deleted = True

    def delete_messages(self, p):
        require(p["message_ids"], "message identifiers are not specified")
        require(len(p["message_ids"]) <= 100, "too many message identifiers specified")
        for message_id in p["message_ids"]:
            if self._find(self._chat(p), message_id):
                self.delete_message(p | {"message_id": message_id})

    def answer_callback_query(self, p):
        answer = self._open_query(p["callback_query_id"], CallbackAnswer)
        require(len(p.get("text", "")) <= 200, "MESSAGE_TOO_LONG")
        answer.text, answer.alert = p.get("text", ""), p.get("show_alert", False)
        answer.at = time.monotonic()

    def answer_inline_query(self, p):
        answer = self._open_query(p["inline_query_id"], InlineAnswer)
        ids = [result["id"] for result in p["results"]]
        require(len(ids) <= 50, "too many inline query results specified")
        require(all(1 <= len(id.encode()) <= 64 for id in ids), "RESULT_ID_INVALID")
        require(len(set(ids)) == len(ids), "RESULT_ID_DUPLICATE")
        require(len(p.get("next_offset", "").encode()) <= 64, "NEXT_OFFSET_INVALID")
        if "button" in p and "web_app" not in p["button"]:
            valid = re.fullmatch(r"[A-Za-z0-9_-]{1,64}", p["button"]["start_parameter"])
            require(valid, "START_PARAM_INVALID")
        answer.results = [self._inline_result(result) for result in p["results"]]
        for key in p.keys() & {"next_offset", "is_personal", "cache_time", "button"}:
            setattr(answer, key, p[key])
        answer.at = time.monotonic()
        audience = answer.user_id if answer.is_personal else None
        self._world.inline_cache[self._world.bot_id, audience, answer.query, answer.offset] = answer

    def get_file(self, p):
        file_id, size = p["file_id"], len(self._world.download(p["file_id"]))
        folder = self._world.local_folder
        require(folder or size <= 20 * MIB, "file is too big")
        unique = self._world.file(file_id).fields["file_unique_id"]
        path = str(folder / file_id) if folder else f"files/{file_id}"
        if folder:
            (folder / file_id).write_bytes(self._world.download(file_id))
        return {"file_id": file_id, "file_unique_id": unique, "file_size": size, "file_path": path}

    def get_forum_topic_icon_stickers(self, p):
        icon = self._world.store("document", Upload(b"a sticker", "icon.tgs")).fields
        looks = {"width": 100, "height": 100, "is_animated": True, "is_video": False}
        ids = {key: icon[key] for key in ("file_id", "file_unique_id")}
        return [ids | looks | {"type": "custom_emoji"}]

    def get_chat(self, p):
        if self._world.outdated:
            return self._chat(p).json()
        gifts = {"accepted_gift_types": dict.fromkeys(GIFT_TYPES, False)}
        return self._chat(p).json() | {"accent_color_id": 0, "max_reaction_count": 11} | gifts

    def get_chat_member(self, p):
        chat, user = self._chat(p), self._world.chats.get(p["user_id"])
        if p["user_id"] == self._world.bot_id:
            return member_json(self._world.me, chat.bot_status)
        require(user and user.type == "private", "user not found")
        return member_json(user.sender, chat.members.get(user.id, "left"))

    def leave_chat(self, p):
        chat = self._chat(p)
        require(chat.type != "private", "chat member status can't be changed in private chats")
        chat.set_bot_status("left", self._world.me)

    def _language(self, p):
        language = p.get("language_code", "")
        require(re.fullmatch("([a-z]{2})?", language), "invalid language code specified")
        return language

    def _describe(self, p, field, limit, problem):
        require(len(p.get(field, "")) <= limit, problem)
        self._world.descriptions[field, self._language(p)] = p.get(field, "")

    def _description(self, p, field):
        return {field: self._world.descriptions.get((field, self._language(p)), "")}

    def _chat(self, p):
        if new_id := self._world.migrated.get(p["chat_id"]):
            upgraded = "Bad Request: group chat was upgraded to a supergroup chat"
            raise ApiError(400, upgraded, migrate_to_chat_id=new_id)
        chat = self._world.chats.get(p["chat_id"])
        require(chat and (chat.bot_status or chat.type == "private"), "chat not found")
        if chat.type != "private" and chat.bot_status in ("left", "kicked"):
            how = "was kicked from" if chat.bot_status == "kicked" else "is not a member of"
            raise ApiError(403, f"Forbidden: bot {how} the {chat.type} chat")
        return chat

    def _writable(self, p):
        chat = self._chat(p)
        if chat.bot_status == "kicked":
            raise ApiError(403, "Forbidden: bot was blocked by the user")
        if not chat.bot_status:
            raise ApiError(403, "Forbidden: bot can't initiate conversation with a user")
        may_post = chat.type != "channel" or chat.bot_status == "administrator"
        require(may_post, "need administrator rights in the channel chat")
        return chat

    def _thread(self, chat, p):
        thread_id = p.get("message_thread_id")
        require(not thread_id or thread_id in chat.topics, "message thread not found")
        return thread_id

    def _find(self, chat, message_id):
        message = chat.by_id.get(message_id)
        return message if message and not message.deleted else None

    def _compose(self, p, kind=None, file=None):
        key = "caption" if kind else "text"
        source = p.get(key, "")
        message = Message(text=checked_text(source, p.get("parse_mode"), key), html=source)
        message.keyboard = checked_keyboard(p.get("reply_markup"))
        if isinstance(file, Upload):
            check_upload(kind, file.data)
            self._world.attach(message, self._world.store(kind, file))
        elif kind:
            stored = self._world.file(file)
            mismatch = f"can't use file of type {stored.kind.title()} as {kind.title()}"
            require(stored.kind == kind, mismatch)
            self._world.attach(message, stored)
        return message

    def _item(self, p, item):
        require(item["type"] in ("photo", "document"), "unsupported media type")
        file = item["media"]
        if file.startswith("attach://"):
            file = p[file.removeprefix("attach://")]
        return self._compose(item, item["type"], file)

    def _inline_result(self, result):
        kind = result["type"]
        require(kind in ("article", "photo", "document"), "unsupported inline query result type")
        require(kind == "photo" or result.get("title"), "ARTICLE_TITLE_EMPTY")
        if kind != "article":
            message = self._compose(result, kind, result[f"{kind}_file_id"])
        if kind == "article" or "input_message_content" in result:
            content = result["input_message_content"]
            message = self._compose(result | content | {"text": content["message_text"]})
        return replace(message, id=result["id"], title=result.get("title"))

    def _spend(self, chat, count):
        world = self._world
        group_limit = None if chat.type == "private" else world.group_limit
        budgets = [(("group", chat.id), group_limit, world.flood_window)]
        budgets += [(("chat", chat.id), world.chat_rate, 1), ("all", world.global_rate, 1)]
        world.flood.spend(count, budgets)

    def _send(self, p, messages):
        chat = self._writable(p)
        thread_id, reply = self._thread(chat, p), p.get("reply_parameters", {})
        parent = self._find(chat, reply.get("message_id"))
        optional = not reply or reply.get("allow_sending_without_reply")
        require(parent or optional, "message to be replied not found")
        self._spend(chat, len(messages))
        sender = (
            {"sender_chat": chat.json()} if chat.type == "channel" else {"from": self._world.me}
        )
        for message in messages:
            message.thread_id, message.reply_to, message.from_bot = thread_id, parent, True
            message.silent = p.get("disable_notification", False)
            message.extra |= sender
            chat.messages.append(self._world.post(chat, message))
        chat.bot_posted_last = True
        return [self._world.json(message) for message in messages]

    def _editable(self, p):
        if "inline_message_id" in p:
            message = self._world.inline_messages.get(p["inline_message_id"])
            require(message and not message.deleted, "MESSAGE_ID_INVALID")
            return message
        message = self._find(self._writable(p), p["message_id"])
        require(message, "message to edit not found")
        require(message.from_bot, "message can't be edited")
        return message

    def _edit(self, p, old, new):
        keyboard = checked_keyboard(p.get("reply_markup"))
        same = (old.html, old.file_id, old.keyboard) == (new.html, new.file_id, keyboard)
        require(not same, NOT_MODIFIED)
        if not old.inline_id:
            self._spend(old.chat, 1)
        if new.file_id != old.file_id:
            self._world.attach(old, self._world.file(new.file_id))
        old.text, old.html, old.keyboard = new.text, new.html, keyboard
        old.edits = [*old.edits, time.monotonic()]
        return True if old.inline_id else self._world.json(old)

    def _open_query(self, query_id, kind):
        answer = self._world.queries.get(query_id)
        require(isinstance(answer, kind) and answer.at is None, TOO_OLD)
        require(time.monotonic() - answer.asked_at < self._world.query_lifetime, TOO_OLD)
        return answer
