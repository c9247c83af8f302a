"""Brings pixels to sRGB, from an ICC profile or from the codes of ITU-T H.273 (NCLX, cICP)."""

import io
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms

_D65 = 0.3127, 0.3290
_SRGB = (0.64, 0.33), (0.30, 0.60), (0.15, 0.06)
_P3 = (0.68, 0.32), (0.265, 0.69), (0.15, 0.06)
_BT601 = (0.63, 0.34), (0.31, 0.595), (0.155, 0.07)
_PRIMARIES = {
    5: ((0.64, 0.33), (0.29, 0.60), (0.15, 0.06)),
    6: _BT601,
    7: _BT601,
    9: ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046)),
    11: _P3,
    12: _P3,
}
_GAMMAS = {4: 2.2, 5: 2.8, 8: 1.0}
_PQ, _HLG = 16, 18
_WHITE_NITS = 203  # ITU-R BT.2408
_PIXELS_AT_ONCE = 1 << 17


def in_srgb(image: Image.Image, info: Mapping[Any, Any]) -> Image.Image:
    """Converts to sRGB from the colour space that the file's `info` gives. May change `image`."""
    has_alpha = image.mode in ("LA", "RGBA")
    mode, profile = image.mode.removesuffix("A"), info.get("icc_profile")
    transform = _transform(profile, mode) if isinstance(profile, bytes) else None
    if transform is None:
        image = image if mode == "RGB" else image.convert("RGBA" if has_alpha else "RGB")
        if codes := colour_codes(info):
            _convert_coded(image, *codes)
        return image
    converted = transform.apply(image.convert(mode) if has_alpha else image)
    if has_alpha:
        converted.putalpha(image.getchannel("A"))
    return converted


def colour_codes(info: Mapping[Any, Any]) -> tuple[int, int] | None:
    """Primaries and transfer function, if they alone give the colour space and it is not sRGB."""
    if info.get("icc_profile") or not (codes := info.get("nclx_profile")):
        return None
    primaries, transfer = codes["color_primaries"], codes["transfer_characteristics"]
    differs = primaries in _PRIMARIES or transfer in (_PQ, _HLG, *_GAMMAS)
    return (primaries, transfer) if differs else None


def deep_in_srgb(pixels: NDArray[np.uint16], codes: tuple[int, int]) -> Image.Image:
    """Converts 16-bit RGB or RGBA to sRGB. HDR cut to 8 bits first would lose its hues."""
    image = Image.new("RGBA"[: pixels.shape[2]], (pixels.shape[1], pixels.shape[0]))
    _paint(image, lambda top, bottom: pixels[top:bottom], 65535, *codes)
    return image


def _convert_coded(image: Image.Image, primaries: int, transfer: int) -> None:
    def rows(top: int, bottom: int) -> NDArray[np.uint8]:
        return np.asarray(image.crop((0, top, image.width, bottom)))

    _paint(image, rows, 255, primaries, transfer)


def _paint(
    image: Image.Image,
    rows: Callable[[int, int], NDArray[Any]],
    peak: int,
    primaries: int,
    transfer: int,
) -> None:
    """Fills `image`, band by band, with coded pixels whose levels run up to `peak`."""
    to_xyz = _to_xyz(_PRIMARIES.get(primaries, _SRGB))
    to_srgb = np.linalg.solve(_to_xyz(_SRGB), to_xyz)
    light_of = _light(np.linspace(0, 1, peak + 1), transfer)
    step = max(1, _PIXELS_AT_ONCE // image.width)
    for top in range(0, image.height, step):
        pixels = rows(top, min(top + step, image.height))
        light = light_of[pixels[..., :3]]
        if transfer == _HLG:  # As shown on the reference display of 1,000 nits.
            light *= 1000 / _WHITE_NITS * (light @ to_xyz[1])[..., np.newaxis] ** 0.2
        light = (light @ to_srgb.T).clip(0)
        if transfer in (_PQ, _HLG):  # What is brighter than white keeps its hue.
            light /= light.max(axis=2, keepdims=True).clip(1)
        levels = np.where(light > 0.0031308, 1.055 * light ** (1 / 2.4) - 0.055, 12.92 * light)
        levels = np.dstack([levels.clip(0, 1), pixels[..., 3:] / peak])
        image.paste(Image.fromarray(np.rint(255 * levels).astype(np.uint8)), (0, top))


def _light(signal: NDArray[np.float64], transfer: int) -> NDArray[np.float64]:
    """Converts levels to linear light, with white at 1. SDR video is shown as sRGB is."""
    if transfer == _PQ:
        root = signal ** (32 / 2523)
        light = ((root - 107 / 128).clip(0) / (2413 / 128 - 299 / 16 * root)) ** (8192 / 1305)
        return np.asarray(light * 10_000 / _WHITE_NITS)
    if transfer == _HLG:
        bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        return np.where(signal > 0.5, bright, signal**2 / 3)
    if transfer in _GAMMAS:
        return signal ** _GAMMAS[transfer]
    return np.where(signal > 0.04045, ((signal + 0.055) / 1.055) ** 2.4, signal / 12.92)


def _to_xyz(primaries: tuple[tuple[float, float], ...]) -> NDArray[np.float64]:
    *columns, white = ((x / y, 1, (1 - x - y) / y) for x, y in (*primaries, _D65))
    matrix = np.array(columns).T
    return np.asarray(matrix * np.linalg.solve(matrix, white))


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
