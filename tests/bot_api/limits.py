"""What Telegram refuses, in its own words."""

import html
import io
import math
import re
import time

from PIL import Image

MIB = 2**20
TAGS = {"a", "b", "blockquote", "code", "del", "em", "i", "ins", "pre", "s", "strike", "strong"}
TAGS |= {"u", "tg-emoji", "tg-spoiler"}
TAG = re.compile(r"<(/?)([^\s>]*)([^>]*)(>?)")
ENTITY = re.compile(r"&(lt|gt|amp|quot|#\d+|#x[0-9a-fA-F]+);")


class ApiError(Exception):
    def __init__(self, code, description, **parameters):
        self.code, self.description, self.parameters = code, description, parameters


def require(condition, problem):
    if not condition:
        raise ApiError(400, f"Bad Request: {problem}")


def strip_html(source):
    opened = []
    for tag in TAG.finditer(source):
        closing, name, attributes, end = tag[1], tag[2].lower(), tag[3], tag[4]
        at = f"at byte offset {len(source[: tag.start()].encode())}"
        bad = "can't parse entities:"
        require(end, f"{bad} Unclosed {'end' if closing else 'start'} tag {at}")
        if closing:
            require(opened, f"{bad} Unexpected end tag {at}")
            last = opened.pop()
            found = f'expected "</{last}>", found "</{name}>"'
            require(name == last, f"{bad} Unmatched end tag {at}, {found}")
        else:
            spoiler = name == "span" and "tg-spoiler" in attributes
            require(name in TAGS or spoiler, f'{bad} Unsupported start tag "{name}" {at}')
            opened.append(name)
    for name in opened:
        require(False, f'{bad} Can\'t find end tag corresponding to start tag "{name}"')
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), TAG.sub("", source))


def checked_text(source, parse_mode, key):
    """The words as a reader sees them; `key` is "text" or "caption"."""
    require((parse_mode or "html").lower() == "html", "unsupported parse_mode")
    text = (strip_html(source) if parse_mode else source).strip()
    if key == "caption":
        require(len(text) <= 1024, "message caption is too long")
    else:
        require(text, "message text is empty")
        require(len(text) <= 4096, "message is too long")
    return text


def checked_keyboard(markup):
    rows = (markup or {}).get("inline_keyboard", [])
    buttons = [button for row in rows for button in row]
    require(len(buttons) <= 100 and all(len(row) <= 8 for row in rows), "reply markup is too long")
    for button in buttons:
        actions = button.keys() - {"text", "style", "icon_custom_emoji_id"}
        bad = "can't parse inline keyboard button:"
        require(button.get("text"), f'{bad} Can\'t find field "text"')
        require(actions, f"{bad} Text buttons are unallowed in the inline keyboard")
        require(len(actions) == 1, "BUTTON_TYPE_INVALID")
        if "callback_data" in button:
            require(1 <= len(button["callback_data"].encode()) <= 64, "BUTTON_DATA_INVALID")
        if "copy_text" in button:
            require(1 <= len(button["copy_text"]["text"]) <= 256, "BUTTON_COPY_TEXT_INVALID")
        require(len(button.get("switch_inline_query", "")) <= 256, "BUTTON_TYPE_INVALID")
        if "url" in button:
            require(re.match(r"(https?|tg)://\S+$", button["url"]), "BUTTON_URL_INVALID")
    return rows


def check_upload(kind, data):
    require(data, "file must be non-empty")
    if len(data) > 50 * MIB:
        raise ApiError(413, "Request Entity Too Large")
    if kind == "photo":
        too_big = f"file of size {len(data)} bytes is too big for a photo"
        require(len(data) <= 10 * MIB, f"{too_big}; the maximum size is {10 * MIB} bytes")
        size = photo_size(data)
        require(sum(size) <= 10_000 and max(size) <= 20 * min(size), "PHOTO_INVALID_DIMENSIONS")


def photo_size(data):
    try:
        return Image.open(io.BytesIO(data), formats=["JPEG", "PNG", "WEBP", "GIF"]).size
    except OSError:
        raise ApiError(400, "Bad Request: IMAGE_PROCESS_FAILED") from None


def too_many_requests(seconds):
    return ApiError(429, f"Too Many Requests: retry after {seconds}", retry_after=seconds)


class Flood:
    """Sliding windows of the times at which messages were sent."""

    def __init__(self):
        self._sent = {}

    def spend(self, count, budgets):
        """Charge every (key, limit, seconds) budget that has a limit, or none of them."""
        now, wait = time.monotonic(), 0
        budgets = [budget for budget in budgets if budget[1]]
        for key, limit, seconds in budgets:
            sent = self._sent[key] = [at for at in self._sent.get(key, []) if at > now - seconds]
            # An album larger than the whole budget passes once the window is empty.
            excess = len(sent) + min(count, limit) - limit
            if excess > 0:
                wait = max(wait, sent[excess - 1] + seconds - now)
        if wait:
            raise too_many_requests(math.ceil(wait))
        for key, _, _ in budgets:
            self._sent[key] += [now] * count
