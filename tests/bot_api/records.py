"""What a test reads back. Messages and answers are live: they change as the bot acts."""

import time
from dataclasses import dataclass, field

TIMEOUT = 10


@dataclass
class Call:
    method: str
    params: dict = field(repr=False)
    error: str | None = None
    injected: bool = False
    at: float = field(default_factory=time.monotonic)


@dataclass(frozen=True)
class Upload:
    data: bytes = field(repr=False)
    name: str | None = None


@dataclass(eq=False)
class Message:
    """A message or an inline result. `text` is the text or the caption, without markup."""

    id: int | str = 0
    text: str = ""
    html: str = field(default="", repr=False)
    photo: bytes | None = field(default=None, repr=False)
    document: bytes | None = field(default=None, repr=False)
    file_name: str | None = None
    file_id: str | None = field(default=None, repr=False)
    keyboard: list = field(default_factory=list, repr=False)
    title: str | None = None
    thread_id: int | None = None
    album_id: str | None = None
    reply_to: "Message | None" = field(default=None, repr=False)
    inline_id: str | None = None
    from_bot: bool = False
    silent: bool = False
    deleted: bool = False
    edits: list = field(default_factory=list)  # the time of each edit
    at: float = field(default_factory=time.monotonic)
    chat: "Chat | None" = field(default=None, repr=False)
    extra: dict = field(default_factory=dict, repr=False)  # the other Bot API fields

    @property
    def buttons(self):
        return [button for row in self.keyboard for button in row]

    @property
    def labels(self):
        return [button["text"] for button in self.buttons]


@dataclass(eq=False, kw_only=True)
class Answer:
    """The bot's answer to a query: empty, with `at` None, until it arrives."""

    world: object = field(repr=False)
    id: str
    user_id: int
    asked_at: float = field(default_factory=time.monotonic)
    at: float | None = None

    def wait(self, timeout=TIMEOUT):
        self.world.wait_for(lambda: self.at, timeout, f"an answer to {self}")
        return self


@dataclass(eq=False, kw_only=True)
class CallbackAnswer(Answer):
    text: str = ""
    alert: bool = False


@dataclass(eq=False, kw_only=True)
class InlineAnswer(Answer):
    query: str
    offset: str
    results: list[Message] = field(default_factory=list)
    next_offset: str = ""
    is_personal: bool = False
    cache_time: int = 300
    button: dict | None = None
    cached: bool = False  # served by Telegram without asking the bot


class Chat:
    def __init__(self, world, id, type, bot_status):
        self.world, self.id, self.type, self.bot_status = world, id, type, bot_status
        self.messages = []  # everything that the bot sent here, oldest first
        self.by_id, self.members, self.topics = {}, {}, set()
        self.forum = self.bot_posted_last = False
        self.username = None  # which makes a group or channel public
        self._read = 0
        world.chats[id] = self

    def json(self):
        name = {"first_name" if self.type == "private" else "title": f"Chat {self.id}"}
        forum = {"is_forum": True} if self.forum else {}
        public = {"username": self.username} if self.username else {}
        return {"id": self.id, "type": self.type} | name | forum | public

    def next_messages(self, count, timeout=TIMEOUT):
        """The bot's next `count` messages that the test has not read; album items count singly."""
        what = f"{count} message(s) in chat {self.id}"
        with self.world.changed:
            self.world.wait_for(lambda: len(self.messages) >= self._read + count, timeout, what)
            self._read += count
            return self.messages[self._read - count : self._read]

    def next_message(self, timeout=TIMEOUT):
        return self.next_messages(1, timeout)[0]

    def unread(self, after=0.3):
        """Every unread message after a pause, so `== []` shows that the bot kept silent."""
        time.sleep(after)
        return self.next_messages(len(self.messages) - self._read)
