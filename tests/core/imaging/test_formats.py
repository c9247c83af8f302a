import base64
import io
import random
import struct
import subprocess
import sys

import numpy as np
import pylibjxl
import pytest
from PIL import Image, PngImagePlugin

from bot.texts.errors import explain
from core.imaging.decoding import PictureError, Unreadable, clean_copy, decode, limits
from core.imaging.jxl_header import JxlHeader, read_jxl_header
from core.imaging.metadata import read_metadata
from core.imaging.spaces import ColourSpace
from tests.core.imaging import files
from tests.core.imaging.files import CARD, card, exif, linear, psd, saved, stripes, tiff
from tests.core.imaging.test_decoding import P3, fixed, gamma, icc, reason, rgb_profile

SRGB = [(0.4361, 0.2225, 0.0139), (0.3851, 0.7169, 0.0971), (0.1431, 0.0606, 0.7141)]
TO_ADOBE = np.array([[0.7152, 0.2848, 0], [0, 1, 0], [0, 0.0412, 0.9588]])
TO_P3 = np.array([[0.8225, 0.1775, 0], [0.0332, 0.9668, 0], [0.0171, 0.0724, 0.9105]])
# From `cjxl -d 1`, since pylibjxl does not write this kind.
LOSSY_P3_RED = (
    "/wpDQArNHpAwD4AtXcCHZl5Hzw6KbfPBKcTWs4v4IEKajPgk0pqNmCiaquDWuaB/gJ9Gu1aKF6fbwIFe2O7Pv3//"
    "4oBqO3k5ikEwthQidfeZRYthIgWR7r4zAAASiAIA3ABd5RIAABUqo4wbvJzr+fJDh8W0jesMbbVtYUmiyDg2SSdw"
    "SBJrIO4mxwMAgCDmcZzBTjA0RSUJ"
)


def linear_profile():
    tags = {}
    for band, primary in zip((b"r", b"g", b"b"), SRGB, strict=True):
        tags |= {band + b"XYZ": b"XYZ \0\0\0\0" + fixed(*primary), band + b"TRC": gamma(1)}
    return icc(b"mntrRGB XYZ ", tags)


def converted(matrix):
    return np.rint(255 * (linear(card()) @ matrix.T) ** (1 / 2.2)).astype(np.uint8)


def deep(white=65535, dtype="u2"):
    return (card() * (white / 255)).astype(dtype)


def planar(samples, **options):
    return tiff(np.moveaxis(samples, 2, 0), planarconfig="separate", **options)


def with_channels(samples, *levels):
    return np.dstack([samples, *(np.full_like(samples[..., 0], level) for level in levels)])


def png_with(pixels, **chunks):
    info = PngImagePlugin.PngInfo()
    for name, numbers in chunks.items():
        info.add(name.encode(), b"".join(struct.pack(">I", round(n * 1e5)) for n in numbers))
    return saved(pixels, "PNG", pnginfo=info)


def fading(format, start=0):
    frames = [np.uint8(start + (card() - float(start)) * share) for share in (0, 0.3, 0.7, 1, 0.5)]
    first, *rest = map(Image.fromarray, frames)
    return saved(first, format, save_all=True, append_images=rest, lossless=True)


ADOBE_FLAG = {40961: 0xFFFF, 40965: {1: "R03"}}
ADOBE_POINTS = 0.3127, 0.329, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06
CARDS = {
    "Adobe RGB in EXIF": lambda: saved(converted(TO_ADOBE), exif=exif(sub=ADOBE_FLAG)),
    "Sony's Adobe RGB": lambda: saved(converted(TO_ADOBE), exif=exif(sub={40961: 2})),
    "uncalibrated": lambda: saved(card(), exif=exif({270: "R03"}, sub={40961: 0xFFFF})),
    "profile over flag": lambda: saved(
        converted(TO_P3), exif=exif(sub=ADOBE_FLAG), icc_profile=rgb_profile(P3)
    ),
    "PNG cHRM": lambda: png_with(converted(TO_ADOBE), gAMA=[1 / 2.2], cHRM=ADOBE_POINTS),
    "PNG usual gAMA": lambda: png_with(card(), gAMA=[1 / 2.2]),
    "no end marker": lambda: saved(card())[:-2],
    "less 200 bytes": lambda: saved(card())[:-200],
    "progressive, no end": lambda: saved(card(), progressive=True)[:-2],
    "CMYK, less 200 bytes": lambda: saved(Image.fromarray(card()).convert("CMYK"))[:-200],
    "GIF from black": lambda: fading("GIF"),
    "GIF from white": lambda: fading("GIF", 255),
    "WebP from black": lambda: fading("WEBP"),
    "PNG from black": lambda: fading("PNG"),
    "TIFF half": lambda: tiff(deep(1, "f2")),
    "TIFF float": lambda: tiff(deep(1, "f4"), compression="zlib"),
    "TIFF float to 255": lambda: tiff(deep(255, "f4"), byteorder=">"),
    "TIFF double": lambda: tiff(deep(1, "f8"), tile=(64, 64), bigtiff=True),
    "TIFF linear": lambda: tiff(linear(card()).astype("f4"), iccprofile=linear_profile()),
    "TIFF 16": lambda: tiff(deep()),
    "TIFF signed": lambda: tiff(deep(32767, "i2")),
    "TIFF 32": lambda: tiff(deep(2**32 - 1, "u4")),
    "TIFF planes": lambda: planar(card()),
    "TIFF 16 planes": lambda: planar(deep()),
    "TIFF 16 packed planes": lambda: planar(deep(), compression="zlib"),
    "TIFF float planes": lambda: planar(deep(1, "f4")),
    "TIFF premultiplied": lambda: tiff(with_channels(deep(0.5, "f4"), 0.5), extrasamples=[1]),
    "TIFF extra channels": lambda: tiff(with_channels(deep(), 0, 0), extrasamples=[0, 0]),
    "JXL": lambda: pylibjxl.encode(card(), effort=1),
    "JXL P3": lambda: pylibjxl.encode(converted(TO_P3), 1, lossless=True, icc=rgb_profile(P3)),
    "JXL from JPEG": lambda: pylibjxl.jpeg_to_jxl(saved(card())),
    "PSD": lambda: psd(card()),
    "PSD with selections": lambda: psd(with_channels(card(), 0, 0), packed=True, layers=2),
    "PSD see-through": lambda: psd(with_channels(deep(32767) + 32768, 32767), layers=-1),
    "PSD 16": lambda: psd(deep(), packed=True),
    "PSD 32": lambda: psd(linear(card()).astype("f4")),
    "PSD CMYK": lambda: psd(with_channels(card(), 255), 4),
    "PSD P3": lambda: psd(converted(TO_P3), resources={1039: rgb_profile(P3)}),
    "PSB": lambda: psd(card(), packed=True, large=True, layers=1),
    "DNG": lambda: files.dng(card()),
    "NEF": lambda: files.nef(card()),
    "CR3": lambda: files.cr3(card()),
    "RAF": lambda: files.raf(card()),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "picture"


@pytest.mark.parametrize("kind", CARDS)
def test_the_card_is_true_in_the_library_as_an_upload_and_as_a_copy(path, kind):
    path.write_bytes(CARDS[kind]())
    copy = clean_copy(path)[0]
    assert Image.open(io.BytesIO(copy)).width == 640
    for source in path, path.read_bytes(), copy:
        image = decode(source, 128)
        assert np.abs(stripes(image) - CARD).max() <= 3
        assert (image.width, image.info) == (128, {})
        corner = image.convert("RGB").getpixel((127, image.height - 1))
        assert corner == pytest.approx(CARD[2], abs=4)


@pytest.mark.parametrize(
    ("dtype", "level", "options"),
    [
        ("u4", 0.4 * 2**32, {}),
        ("i2", 0.4 * 2**15, {}),
        ("i1", 51, {}),
        ("f8", 0.4, {}),
        ("u2", 0.6 * 2**16, {"photometric": "miniswhite"}),
    ],
)
def test_grey_tiffs_of_other_depths(dtype, level, options):
    data = tiff(np.full((8, 8), level).astype(dtype), **({"photometric": "minisblack"} | options))
    assert decode(data, 8).getpixel((0, 0)) == (102, 102, 102)


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ("ff0af83efc246472230012", JxlHeader((640, 480), True, ColourSpace.coded(12, 13))),
        ("ff0af83efc24e4d1230012", JxlHeader((640, 480), True, ColourSpace.coded(9, 16))),
        ("ff0af83efc24e419880012", JxlHeader((640, 480), True, ColourSpace.coded(9, 18))),
        ("ff0af83e9042b30724cc03", JxlHeader((640, 480), True, None)),
        ("ff0af83e4100161497040808", JxlHeader((640, 480), False)),
    ],
    ids=["P3", "PQ", "HLG", "profile", "animated"],
)
def test_jxl_headers_as_cjxl_writes_them(start, expected):
    assert read_jxl_header(bytes.fromhex(start)) == expected


def test_a_lossy_jxl_with_a_profile():
    assert decode(base64.b64decode(LOSSY_P3_RED), 8).getpixel((4, 4)) == pytest.approx(
        CARD[0], abs=4
    )


def test_a_lab_psd():
    lab = Image.fromarray(card()).convert("LAB")
    assert np.array_equal(decode(psd(np.dstack(lab.split()), 9), 640), lab.convert("RGB"))


def test_a_highlight_does_not_darken_a_float_picture():
    samples = deep(1, "f4")
    samples[0, :3] = [[20], [np.inf], [np.nan]]
    assert np.abs(stripes(decode(tiff(samples), 512)) - CARD).max() <= 1


@pytest.mark.parametrize("make", [files.dng, files.nef, files.cr3, files.raf])
def test_a_raw_file_is_turned_as_the_camera_was(make):
    image = decode(make(card(), orientation=6), 128)
    assert np.abs(stripes(image.rotate(90, expand=True)) - CARD).max() <= 3


def test_a_raw_file_with_only_a_thumbnail_is_developed():
    image = decode(files.dng(orientation=6), 512)
    assert image.size == (384, 512)
    assert np.abs(stripes(image.rotate(90, expand=True)) - CARD).max() < 40


def test_a_tiff_that_kept_a_cameras_tags_is_no_raw_file():
    tags = [(271, "s", 0, "Maker"), (513, "I", 1, 8), (50706, "B", 4, (1, 4, 0, 0))]
    assert np.array_equal(decode(tiff(card(), extratags=tags), 640), card())


def test_a_raw_copy_has_no_metadata(path):
    path.write_bytes(files.raf(card()))
    data, suffix = clean_copy(path)
    assert suffix == ".jpg" and b"FUJI" not in data and b"2019" not in data


def test_what_cannot_be_read_is_named():
    refused = {
        "TIFF": tiff(np.zeros((8, 8), "c8"), photometric="minisblack"),
        "Maximize Compatibility": psd(card(), resources={1057: b"\0\0\0\1\0"}),
        "RAW": files.raf(card())[:160],
    }
    for word, data in refused.items():
        with pytest.raises(PictureError) as caught:
            decode(data, 64)
        assert caught.value.reason.startswith("unsupported") and word in explain(caught.value)


@pytest.mark.parametrize("kind", ["TIFF float", "JXL", "PSD", "PSD 16", "NEF"])
def test_half_written_files_are_damaged(kind):
    data = CARDS[kind]()
    assert reason(data[: len(data) * 2 // 3]) == Unreadable.DAMAGED


@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_that_lacks_much_is_damaged(progressive):
    noise = np.random.default_rng(0).integers(0, 256, (480, 640, 3), "u1")
    data = saved(noise, progressive=progressive)
    assert reason(data[: len(data) * 2 // 3]) == Unreadable.DAMAGED


@pytest.mark.parametrize("kind", ["TIFF float", "JXL", "PSD"])
def test_new_formats_have_the_same_limits(path, monkeypatch, kind):
    path.write_bytes(CARDS[kind]())
    monkeypatch.setattr(limits, "MAX_DECODING_BYTES", 640 * 480 * 8)
    with pytest.raises(PictureError, check=lambda error: error.reason == Unreadable.TOO_COSTLY):
        decode(path, 64, within_budget=True)
    monkeypatch.setattr(limits, "MAX_WHOLE_PIXELS", 1000)
    assert reason(path) == Unreadable.TOO_MANY_PIXELS


def test_a_heic_beyond_the_limit_is_read_by_its_thumbnail(path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_WHOLE_PIXELS", 100_000)
    path.write_bytes(saved(card(), "HEIF", thumbnails=[64, 256]))
    image = decode(path, 512)
    assert image.size == (256, 192) and np.abs(stripes(image) - CARD).max() <= 3
    path.write_bytes(saved(card(), "HEIF"))
    assert reason(path) == Unreadable.TOO_MANY_PIXELS


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", ["TIFF float", "JXL", "PSD 16", "DNG", "CR3", "RAF"])
def test_spoilt_headers_give_a_picture_or_a_reason(path, kind):
    chance, whole = random.Random(0), CARDS[kind]()
    for _ in range(15):
        data = bytearray(whole)
        data[chance.randrange(4, 120)] = chance.randrange(256)
        path.write_bytes(data)
        assert read_metadata(path).width >= 0
        try:
            assert max(decode(bytes(data), 64).size) <= 256
        except PictureError as error:
            assert explain(error)


TAGS = exif({274: 6}, sub={36867: files.TAKEN})


@pytest.mark.parametrize(
    ("make", "size"),
    [
        (lambda: files.cr3(card(), 6), (4000, 6000)),
        (lambda: files.raf(card(), 6), (4000, 6000)),
        (lambda: psd(card(), resources={1058: TAGS[6:]}), (640, 480)),
        (lambda: pylibjxl.encode(card(), 1, exif=TAGS[6:]), (640, 480)),
        (lambda: pylibjxl.jpeg_to_jxl(saved(card(), exif=TAGS)), (480, 640)),
    ],
    ids=["CR3", "RAF", "PSD", "JXL", "JXL with packed boxes"],
)
def test_dates_and_sizes_come_from_the_headers(path, make, size):
    path.write_bytes(make())
    facts = read_metadata(path)
    assert (str(facts.taken), (facts.width, facts.height)) == ("2019-07-14 10:30:00", size)


def test_a_cr3_has_its_camera_and_position(path):
    path.write_bytes(files.cr3(card()))
    facts = read_metadata(path)
    assert (facts.camera, facts.position) == ("Canon EOS R", (48.5, 2.25))


def test_ordinary_pictures_load_no_other_decoder(path):
    path.write_bytes(tiff(card()))
    script = """
import sys
from pathlib import Path
from core.imaging.decoding import decode
decode(Path(sys.argv[1]), 64)
assert not {"rawpy", "pylibjxl", "tifffile"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script, path], check=True)
