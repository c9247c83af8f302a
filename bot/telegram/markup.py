"""Plain text and buttons in the forms, and within the limits, that Telegram takes."""

import html
import re
from collections.abc import Sequence

from telegram import CopyTextButton, InlineKeyboardButton, InlineKeyboardMarkup

from bot.conversation.actions import Vote, parse
from bot.conversation.messages import Button, ButtonRow

TEXT_LIMIT = 4096
CAPTION_LIMIT = 1024
TOAST_LIMIT = 200
COPY_LIMIT = 256
MAX_CHOICE_BUTTONS = 64
"""Past this a page has numbers only, since a post may have 100 buttons in all."""
ROW_LIMIT = 8
PRESSED = "✓"
_HEX_CODE = re.compile(r"(?<!\S)#[0-9a-f]{6}\b")


def clipped(text: str, limit: int) -> str:
    """Shortens text to `limit` UTF-16 units, the stricter of Telegram's two measures."""
    units = text.encode("utf-16-le", "replace")
    if len(units) <= 2 * limit:
        return units.decode("utf-16-le")
    return units[: 2 * (limit - 1)].decode("utf-16-le", "ignore") + "…"


def as_html(text: str, limit: int) -> str:
    """Escapes text, and marks hex codes as code, which a tap copies."""
    return _HEX_CODE.sub(r"<code>\g<0></code>", html.escape(clipped(text, limit), quote=False))


def keyboard(
    buttons: Sequence[ButtonRow], choices: Sequence[ButtonRow] = ()
) -> InlineKeyboardMarkup | None:
    if sum(map(len, choices)) > MAX_CHOICE_BUTTONS:
        choices = [row[:1] for row in choices]
    abreast = max(1, ROW_LIMIT // max(map(len, choices), default=1))
    packed = [sum(choices[n : n + abreast], ()) for n in range(0, len(choices), abreast)]
    rows = [
        [_button(button) for button in row[first : first + ROW_LIMIT]]
        for row in (*packed, *buttons)
        for first in range(0, len(row), ROW_LIMIT)
    ]
    return InlineKeyboardMarkup(rows) if rows else None


def after_vote(markup: InlineKeyboardMarkup, vote: Vote, stands: bool) -> InlineKeyboardMarkup:
    """Puts the tick on the pressed button, and takes it off the other vote for its picture."""

    def marked(button: InlineKeyboardButton) -> InlineKeyboardButton:
        own = parse(str(button.callback_data))
        if not (isinstance(own, Vote) and own.digest == vote.digest):
            return button
        label = button.text.removesuffix(PRESSED)
        return _button(Button(label, own, pressed=stands and own == vote))

    return InlineKeyboardMarkup([list(map(marked, row)) for row in markup.inline_keyboard])


def _button(button: Button) -> InlineKeyboardButton:
    label = clipped(button.label, TOAST_LIMIT) + (PRESSED if button.pressed else "")
    if button.copy:
        return InlineKeyboardButton(label, copy_text=CopyTextButton(button.copy[:COPY_LIMIT]))
    if button.inline:
        return InlineKeyboardButton(label, switch_inline_query=button.inline)
    if button.url:
        return InlineKeyboardButton(label, url=button.url)
    return InlineKeyboardButton(label, callback_data=button.data)
