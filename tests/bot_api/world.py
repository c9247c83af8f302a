"""Telegram's own state: the bot's account, chats, files and the queue of updates."""

import hashlib
import io
import itertools
import re
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image

from .limits import Flood, photo_size, require
from .records import TIMEOUT, Upload

COMMAND = re.compile(r"(?<!\S)/[A-Za-z0-9_]+(?:@(\w+))?")
THUMBNAIL = "-thumbnail"


@dataclass(frozen=True)
class StoredFile:
    bot_id: int
    kind: str
    upload: Upload
    fields: dict


@dataclass(eq=False, repr=False, kw_only=True)
class World:
    """The settings may be changed at any time; a new `bot_id` is a new bot with a new token."""

    bot_id: int = 7_000_001
    username: str = "moodlens_test_bot"
    supports_inline_queries: bool = True
    can_read_all_group_messages: bool = False
    inline_feedback: bool = True
    query_lifetime: float = 10
    group_limit: int | None = 20  # messages per `flood_window`, in each group and channel
    flood_window: float = 60
    chat_rate: int | None = None  # messages a second
    global_rate: int | None = None
    outdated: bool = False  # leaves out fields that later versions of the API added
    self_hosted: bool = False  # telegram-bot-api has no /file/ route, with or without --local
    local_folder: Path | None = None  # as with --local: any size, and files named by their path
    calls: list = field(default_factory=list, init=False)

    def __post_init__(self):
        self.changed = threading.Condition()  # guards all state
        self.chats, self.migrated, self.files, self.commands = {}, {}, {}, {}
        self.descriptions = {}  # by field and language code
        self.queries, self.inline_messages, self.inline_cache = {}, {}, {}
        self.updates, self.allowed_updates, self.webhook = [], [], {}
        self.flood, self.ids = Flood(), itertools.count(1)
        self.on_update = lambda: None

    @property
    def token(self):
        return f"{self.bot_id}:loopback-only-token-for-the-tests_0"

    @property
    def me(self):
        return {"id": self.bot_id, "is_bot": True, "first_name": "Bot", "username": self.username}

    @property
    def rejected(self):
        """Calls that Telegram would have refused, flood limits included; not injected faults."""
        return [call for call in self.calls if call.error and not call.injected]

    def calls_to(self, method):
        return [call for call in self.calls if call.method.lower() == method.lower()]

    def wait_for(self, condition, timeout=TIMEOUT, what="a condition"):
        """The first true value of `condition`, which is checked after each call by the bot."""
        with self.changed:
            if value := self.changed.wait_for(condition, timeout):
                return value
        raise TimeoutError(f"Waited {timeout} s for {what}; rejected: {self.rejected[-5:]}")

    def push(self, kind, payload):
        with self.changed:
            if kind in self.allowed_updates or not (self.allowed_updates or kind == "chat_member"):
                self.updates.append({"update_id": next(self.ids), kind: payload})
                self.on_update()

    def store(self, kind, upload):
        unique = hashlib.sha256(upload.data).hexdigest()[:16]
        # Like a real one, it is too long for callback data or a result id.
        file_id = f"{kind}-{next(self.ids)}-{unique}".ljust(80, "A")
        fields = {"file_id": file_id, "file_unique_id": unique, "file_size": len(upload.data)}
        if kind == "photo":
            fields["width"], fields["height"] = photo_size(upload.data)
        else:
            fields["file_name"] = upload.name
        self.files[file_id] = StoredFile(self.bot_id, kind, upload, fields)
        return self.files[file_id]

    def file(self, file_id, problem="wrong file identifier/HTTP URL specified"):
        stored = self.files.get(file_id.removesuffix(THUMBNAIL))
        require(stored and stored.bot_id == self.bot_id, problem)
        return stored

    def download(self, file_id):
        data = self.file(file_id, "invalid file_id").upload.data
        if not file_id.endswith(THUMBNAIL):
            return data
        image, small = Image.open(io.BytesIO(data)).convert("RGB"), io.BytesIO()
        image.thumbnail((90, 90))
        image.save(small, "JPEG")
        return small.getvalue()

    def revoke_files(self, *file_ids):
        """Make these file ids invalid, or all of them."""
        with self.changed:
            for file_id in file_ids or list(self.files):
                del self.files[file_id]

    @staticmethod
    def attach(message, stored):
        data, is_photo = stored.upload.data, stored.kind == "photo"
        message.photo, message.document = (data, None) if is_photo else (None, data)
        message.file_id, message.file_name = stored.fields["file_id"], stored.upload.name
        media = stored.fields
        if is_photo:
            scale = min(1, 90 / max(media["width"], media["height"]))
            small = {key: media[key] + THUMBNAIL for key in ("file_id", "file_unique_id")}
            media = [small | {side: round(media[side] * scale) for side in ("width", "height")}]
            media.append(stored.fields)
        kept = {k: v for k, v in message.extra.items() if k not in ("photo", "document")}
        message.extra = kept | {stored.kind: media}

    def post(self, chat, message):
        with self.changed:
            message.id, message.chat, message.at = next(self.ids), chat, time.monotonic()
            message.extra = {"date": int(time.time())} | message.extra | {"chat": chat.json()}
            if message.reply_to and not message.thread_id:
                message.thread_id = message.reply_to.thread_id
            chat.by_id[message.id] = message
        return message

    def json(self, message, nested=False):
        fields = {"message_id": message.id, "media_group_id": message.album_id} | message.extra
        text, parent = message.text, message.reply_to
        fields["caption" if message.file_id else "text"] = text
        fields["caption_entities" if message.file_id else "entities"] = [
            {"type": "bot_command", "offset": _units(text[: m.start()]), "length": _units(m[0])}
            for m in COMMAND.finditer(text)
        ]
        if message.keyboard:
            fields["reply_markup"] = {"inline_keyboard": message.keyboard}
        if message.thread_id:
            fields |= {"message_thread_id": message.thread_id, "is_topic_message": True}
        elif parent and message.chat.type == "supergroup" and not message.chat.forum:
            fields["message_thread_id"] = parent.id  # a reply chain, not a topic
        if parent and not nested:
            fields["reply_to_message"] = self.json(parent, nested=True)
        elif message.thread_id and not nested:
            # Every other message in a topic is a reply to the topic's creation.
            fields["reply_to_message"] = {key: fields[key] for key in ("chat", "date")} | {
                "message_id": message.thread_id,
                "forum_topic_created": {"name": "Topic", "icon_color": 0x6FB9F0},
            }
        return {key: value for key, value in fields.items() if value}


def _units(text):
    return len(text.encode("utf-16-le")) // 2
