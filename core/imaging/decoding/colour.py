"""Brings pixels to sRGB, from an ICC profile or from a colour space that is given otherwise."""

import io
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms

from core.imaging.spaces import D50, HLG, LINEAR, PQ, SRGB, Chromaticity, ColourSpace

_WHITE_NITS = 203  # ITU-R BT.2408
_BRADFORD = np.array(
    [[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]]
)
_PIXELS_AT_ONCE = 1 << 17


def in_srgb(image: Image.Image, info: Mapping[Any, Any]) -> Image.Image:
    """Converts to sRGB from the colour space that the file's `info` gives. May change `image`."""
    has_alpha = image.mode in ("LA", "RGBA")
    mode, profile = image.mode.removesuffix("A"), info.get("icc_profile")
    space = stated_space(info)
    transform = _transform(profile, mode) if isinstance(profile, bytes) and not space else None
    if transform is None:
        image = image if mode == "RGB" else image.convert("RGBA" if has_alpha else "RGB")
        if space:
            _convert(image, space)
        return image
    converted = transform.apply(image.convert(mode) if has_alpha else image)
    if has_alpha:
        converted.putalpha(image.getchannel("A"))
    return converted


def stated_space(info: Mapping[Any, Any]) -> ColourSpace | None:
    """The colour space, if it is not sRGB and no ICC profile does it justice."""
    if isinstance(profile := info.get("icc_profile"), bytes) and profile:
        # An HDR profile has codes too, and tables that only approximate them.
        codes = profile.partition(b"cicp\0\0\0\0")[2][:2]
        return ColourSpace.coded(*codes) if codes[1:] in (bytes([PQ]), bytes([HLG])) else None
    space: ColourSpace | None = info.get("space")
    if not space and (nclx := info.get("nclx_profile")):
        space = ColourSpace.coded(nclx["color_primaries"], nclx["transfer_characteristics"])
    return None if space == SRGB else space


def deep_space(info: Mapping[Any, Any]) -> ColourSpace | None:
    """The space to convert deep samples from. Cut to 8 bits first, they would lose their hues."""
    profile = info.get("icc_profile")
    return stated_space(info) or (_linear_space(profile) if isinstance(profile, bytes) else None)


def painted(
    samples: NDArray[Any], white: float, mode: str, space: ColourSpace | None
) -> Image.Image:
    """Scales rows of pixels to 8 bits, and converts them to sRGB if `space` is given."""
    mode = mode.replace("L", "RGB") if space else mode
    image = Image.new(mode, (samples.shape[1], samples.shape[0]))
    _paint(image, lambda top, bottom: samples[top:bottom], white, space)
    return image


def _convert(image: Image.Image, space: ColourSpace) -> None:
    def rows(top: int, bottom: int) -> NDArray[np.uint8]:
        return np.asarray(image.crop((0, top, image.width, bottom)))

    _paint(image, rows, 255, space)


def _paint(
    image: Image.Image,
    rows: Callable[[int, int], NDArray[Any]],
    white: float,
    space: ColourSpace | None,
) -> None:
    """Fills `image`, band by band, with pixels whose levels run up to `white`."""
    step = max(1, _PIXELS_AT_ONCE // image.width)
    for top in range(0, image.height, step):
        pixels = rows(top, min(top + step, image.height))
        if space or pixels.dtype != np.uint8:
            levels = np.nan_to_num(pixels.astype(np.float32), posinf=white).clip(0) / white
            levels = _srgb_levels(levels, space) if space else levels
            pixels = np.rint(255 * levels.clip(0, 1)).astype(np.uint8)
        planes = [Image.fromarray(plane) for plane in np.moveaxis(pixels, 2, 0)]
        image.paste(Image.merge(image.mode, planes), (0, top))


def _srgb_levels(levels: NDArray[Any], space: ColourSpace) -> NDArray[Any]:
    """Converts grey or RGB levels, with white at 1. Any alpha is passed on."""
    colours = 3 if levels.shape[2] >= 3 else 1
    light = np.broadcast_to(_light(levels[..., :colours], space), (*levels.shape[:2], 3))
    to_xyz = _to_xyz(space)
    if space.hdr == HLG:  # As shown on the reference display of 1,000 nits.
        light = light * 1000 / _WHITE_NITS * (light @ to_xyz[1])[..., np.newaxis] ** 0.2
    light = (light @ np.linalg.solve(_to_xyz(SRGB), to_xyz).T.astype(np.float32)).clip(0)
    if space.hdr or levels.max() > 1:  # What is brighter than white keeps its hue.
        light /= light.max(axis=2, keepdims=True).clip(1)
    shown = np.where(light > 0.0031308, 1.055 * light ** (1 / 2.4) - 0.055, 12.92 * light)
    return np.dstack([shown, levels[..., colours:]])


def _light(signal: NDArray[Any], space: ColourSpace) -> NDArray[Any]:
    """Converts levels to linear light, with white at 1."""
    if space.hdr == PQ:
        root = signal.clip(0, 1) ** (32 / 2523)
        light = ((root - 107 / 128).clip(0) / (2413 / 128 - 299 / 16 * root)) ** (8192 / 1305)
        return np.asarray(light * 10_000 / _WHITE_NITS)
    if space.hdr == HLG:
        bright = (np.exp((signal.clip(0, 1) - 0.55991073) / 0.17883277) + 0.28466892) / 12
        return np.asarray(np.where(signal > 0.5, bright, signal**2 / 3))
    if space.gamma:
        return np.asarray(signal**space.gamma)
    curved = ((signal + 0.055) / 1.055) ** 2.4
    return np.asarray(np.where(signal > 0.04045, curved, signal / 12.92))


@lru_cache(maxsize=8)
def _to_xyz(space: ColourSpace) -> NDArray[np.float64]:
    """The matrix from linear light to XYZ, with the space's white adapted to sRGB's."""
    columns = np.array([_xyz(primary) for primary in space.primaries]).T
    gains = (_BRADFORD @ _xyz(SRGB.white)) / (_BRADFORD @ _xyz(space.white))
    adapted = np.linalg.solve(_BRADFORD, gains[:, np.newaxis] * _BRADFORD)
    return np.asarray(adapted @ (columns * np.linalg.solve(columns, _xyz(space.white))))


def _xyz(colour: Chromaticity) -> NDArray[np.float64]:
    x, y = colour
    return np.array([x / y, 1, (1 - x - y) / y])


def _linear_space(profile: bytes) -> ColourSpace | None:
    """The space of a profile whose levels are linear light, as those of float files are."""
    for mode in "RGB", "L":
        grey = Image.new(mode, (1, 1), "#373737")  # As linear light, this is sRGB's level 128.
        transform = _transform(profile, mode)
        if transform and np.abs(np.asarray(transform.apply(grey), int) - 128).max() <= 1:
            parsed = ImageCms.ImageCmsProfile(io.BytesIO(profile)).profile
            colorants = parsed.red_colorant, parsed.green_colorant, parsed.blue_colorant
            primaries = tuple(colorant[1][:2] for colorant in colorants if colorant)
            return ColourSpace(primaries, D50, gamma=1) if primaries else LINEAR
    return None


@lru_cache(maxsize=4)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """The transform to sRGB; None if the profile is broken, unfitting or sRGB already."""
    try:
        transform = ImageCms.buildTransform(
            ImageCms.ImageCmsProfile(io.BytesIO(profile)),
            ImageCms.createProfile("sRGB"),
            mode,
            "RGB",
            ImageCms.Intent.RELATIVE_COLORIMETRIC,
            # Optimising a grey profile's curve spoils its shadows.
            ImageCms.Flags.NOOPTIMIZE if mode == "L" else ImageCms.Flags.BLACKPOINTCOMPENSATION,
        )
    except (ImageCms.PyCMSError, OSError):
        return None
    probe = Image.frombytes(mode, (16, 16), np.random.default_rng(0).bytes(16 * 16 * len(mode)))
    change = np.asarray(transform.apply(probe), dtype=int) - np.asarray(probe.convert("RGB"))
    return transform if np.abs(change).max() > 1 else None
