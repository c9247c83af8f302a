"""Tells photos, paintings, screenshots and blank frames apart by their stored features."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from core.analysis.pictures import EMBEDDING_SCALE, Mask, Pictures
from core.imaging.metadata import Metadata
from lexicon.mood import Floats

TABLE_FILE = Path(__file__).with_name("kinds.npz")
PROMPTS = {
    "screenshot": (
        "a screenshot of a chat conversation",
        "a screenshot of text messages on a phone",
        "a screenshot of a phone app",
        "a screenshot of a settings menu",
        "a screenshot of a social media feed",
        "a screenshot of a web page",
        "a screenshot of a spreadsheet",
        "a screenshot of source code",
        "a screenshot of a computer program's window",
        "a screenshot of a map app",
        "a scanned page of a text document",
        "a printed receipt or invoice",
        "手机聊天记录截图",
        "手机应用界面截图",
        "网页截图",
        "一页文字文档",
    ),
    "photo": (
        "a photo",
        "a photograph of a landscape",
        "a photograph of people",
        "a photograph of an animal",
        "a photograph of a city",
        "a photograph of an object",
        "a close-up photograph",
        "a black and white photograph",
        "a photograph taken at night",
    ),
    "painting": (
        "a painting",
        "an oil painting",
        "a watercolour painting",
        "an abstract painting",
        "a Chinese ink painting",
        "a woodblock print",
        "a drawing",
        "an illustration",
        "digital art",
    ),
    "design": ("a poster", "a book cover", "a logo", "a greeting card", "a sign", "a wallpaper"),
    "blank": ("a completely black image", "a blank white image", "dark image noise"),
    "faint": ("a starry night sky", "the moon in a dark sky", "a foggy landscape", "snow"),
}


class Kind(IntEnum):
    """Stored as its number."""

    UNKNOWN = 0
    """An ordinary picture that the colour engine cannot place."""
    PHOTO = 1
    PAINTING = 2
    """Also drawings, prints and illustrations."""
    SCREENSHOT = 3
    """Also chat captures, documents and receipts."""
    BLANK = 4


CLUTTER = Kind.SCREENSHOT, Kind.BLANK
"""Left out of mood searches unless asked for."""

# Leads of one group of prompts over its rivals. Each lies between what the pictures of the five
# benchmark libraries score and what the clutter of benchmarks.clutter does, on other seeds.
_SCREENSHOT_LEAD = 0.025
_SCREENSHOT_LIKENESS = 0.1
_PICTURE_LEAD = 0.01  # A picture that was saved by taking a screenshot is still a picture.
_PAINTING_LEAD_IF_CAMERA = 0.02
_BLANK_LEAD = 0.015
# Levels from 0 to 255, and CIELAB lightness; set likewise.
_DARK, _BRIGHT = 48, 235
_FLAT_SKETCH, _FLAT_PALETTE = 24, 5
_FLAT_ART = ("a drawing", "an illustration", "digital art")
_MEDIA = (PROMPTS["photo"], [p for p in PROMPTS["painting"] if p not in _FLAT_ART], _FLAT_ART)
_MEDIUM_DOUBT = 0.008  # Set by eye on the gallery.
_ROWS_AT_ONCE = 4096
_PHONE_SCREEN = 1.75, 2.4
_PAPER_LIGHTNESS, _PAPER_CHROMA, _PAPER_SHARE = 90, 5, 0.55


def classify(pictures: Pictures, metadata: Sequence[Metadata] | None = None) -> NDArray[np.uint8]:
    """Gives each picture's Kind. `metadata` has a file's facts for each, if they are known yet."""
    facts = [Metadata()] * len(pictures) if metadata is None else metadata
    named = np.array([one.screenshot for one in facts], dtype=bool)
    camera = np.array([bool(one.camera) for one in facts], dtype=bool)
    blank = _is_flat(pictures)
    screenshot = named | (~camera & _is_phone_page(pictures, facts))
    kinds = np.where(camera, Kind.PHOTO, Kind.UNKNOWN)
    if pictures.embedded:
        seen = pictures.embeddings.any(axis=1)  # Some may still wait for the model.
        like = _likeness(pictures)
        picture = np.maximum.reduce([like["photo"], like["painting"], like["design"]])
        lead = like["screenshot"] - picture
        looks = (lead > _SCREENSHOT_LEAD) & (like["screenshot"] > _SCREENSHOT_LIKENESS)
        screenshot = np.where(seen, looks | (named & (lead > -_PICTURE_LEAD)), screenshot)
        # Stars are too small for the sketch and the palette, but the model sees them.
        empty = like["blank"] - np.maximum(picture, like["faint"]) > _BLANK_LEAD
        blank &= ~seen | empty | (pictures.features["rgb"][:, 0, 0] > _BRIGHT)
        painted = like["painting"] - like["photo"] > camera * _PAINTING_LEAD_IF_CAMERA
        kinds = np.where(seen, np.where(painted, Kind.PAINTING, Kind.PHOTO), kinds)
    return np.select([blank, screenshot], [Kind.BLANK, Kind.SCREENSHOT], kinds).astype(np.uint8)


def media(pictures: Pictures) -> Floats:
    """How far each is a photograph, a painting and a flat illustration; all 0 with no model."""
    if not pictures.embedded:
        return np.zeros((len(pictures), len(_MEDIA)), np.float32)
    prompts = [prompt for group in PROMPTS.values() for prompt in group]
    cosines = pictures.embeddings @ _table().T
    best = np.array([cosines[:, list(map(prompts.index, each))].max(axis=1) for each in _MEDIA])
    odds = np.exp((best - best.max(axis=0)) / _MEDIUM_DOUBT)
    return np.asarray((odds / odds.sum(axis=0)).T)


def _is_flat(pictures: Pictures) -> Mask:
    """Finds frames that are nearly black or white all over."""
    sketch, main = pictures.features["sketch"], pictures.features["rgb"][:, 0]
    extreme = (main.max(axis=1) < _DARK) | (main.min(axis=1) > _BRIGHT)
    even = np.ptp(pictures.lab[..., 0], axis=1) < _FLAT_PALETTE
    return np.asarray(extreme & even & (np.ptp(sketch, axis=1) < _FLAT_SKETCH))


def _is_phone_page(pictures: Pictures, facts: Sequence[Metadata]) -> Mask:
    """Finds pictures in the shape of a phone's screen that are mostly plain white."""
    tallness = np.array([one.height / max(one.width, 1) for one in facts])
    lightness, a, b = np.moveaxis(pictures.lab, 2, 0)
    paper = (lightness > _PAPER_LIGHTNESS) & (np.hypot(a, b) < _PAPER_CHROMA)
    shaped = (tallness > _PHONE_SCREEN[0]) & (tallness < _PHONE_SCREEN[1])
    return np.asarray(shaped & ((pictures.shares * paper).sum(axis=1) > _PAPER_SHARE))


def _likeness(pictures: Pictures) -> dict[str, Floats]:
    """Gives each group's best cosine with each picture."""
    starts = range(0, len(pictures) or 1, _ROWS_AT_ONCE)
    cosines = np.vstack(
        [pictures.embeddings[at : at + _ROWS_AT_ONCE] @ _table().T for at in starts]
    )
    ends = np.cumsum([len(group) for group in PROMPTS.values()])
    groups = np.split(cosines, ends[:-1], axis=1)
    return {name: group.max(axis=1) for name, group in zip(PROMPTS, groups, strict=True)}


@cache
def _table() -> Floats:
    with np.load(TABLE_FILE) as table:
        return np.asarray(table["vectors"].astype(np.float32) / EMBEDDING_SCALE)
