import io
import os
import struct
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageOps, PngImagePlugin

from bot.texts.errors import explain
from core.imaging.budget import Budget
from core.imaging.decoding import (
    PictureError,
    Unreadable,
    clean_copy,
    confined,
    decode,
    flatten,
    limits,
)
from tests.wording import worded

pillow_heif.register_heif_opener()

FORMATS = ["JPEG", "MPO", "PNG", "WEBP", "GIF", "TIFF", "BMP", "HEIF", "AVIF"]
D50 = (0.9642, 1.0, 0.8249)
P3 = [(0.5151, 0.2412, -0.0011), (0.2920, 0.6922, 0.0419), (0.1571, 0.0666, 0.7841)]
ADOBE = [(0.6097, 0.3111, 0.0195), (0.2053, 0.6257, 0.0609), (0.1492, 0.0632, 0.7446)]


def encoded(image, format, **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def quarters():
    corners = np.array([[(200, 40, 40), (40, 160, 60)], [(40, 60, 200), (230, 230, 230)]])
    return Image.fromarray(corners.astype(np.uint8)).resize((96, 64), Image.Resampling.NEAREST)


def noise(side, bands=3):
    return Image.fromarray(np.random.default_rng(0).integers(0, 256, (side, side, bands), "uint8"))


def alike(first, second):
    return first.size == second.size and np.abs(np.int16(first) - np.int16(second)).mean() < 6


def reason(source):
    with pytest.raises(PictureError) as caught:
        decode(source, 512)
    assert "\n" not in explain(caught.value)
    assert str(source) not in explain(caught.value)
    return caught.value.reason


def fixed(*numbers):
    return b"".join(struct.pack(">i", round(number * 65536)) for number in numbers)


def icc(kind, tags):
    """A minimal version 2 profile; `kind` is its class, colour space and connection space."""
    tags = {b"wtpt": b"XYZ \0\0\0\0" + fixed(*D50), **tags}
    start, table, body = 132 + 12 * len(tags), b"", b""
    for name, data in tags.items():
        table += struct.pack(">4sII", name, start + len(body), len(data))
        body += data + bytes(-len(data) % 4)
    header = struct.pack(">I4xI12s12x4s28x", start + len(body), 0x02100000, kind, b"acsp")
    return (header + fixed(*D50)).ljust(128, b"\0") + struct.pack(">I", len(tags)) + table + body


def gamma(value):
    return struct.pack(">4s4xIH", b"curv", 1, round(value * 256))


def rgb_profile(primaries):
    tags = {}
    for band, primary in zip((b"r", b"g", b"b"), primaries, strict=True):
        tags |= {band + b"XYZ": b"XYZ \0\0\0\0" + fixed(*primary), band + b"TRC": gamma(2.2)}
    return icc(b"mntrRGB XYZ ", tags)


def cmyk_profile():
    """A press whose first ink is sRGB (200, 60, 60), which ignoring the profile makes cyan."""
    corners = [(255, 128, 128)] + [(0, 128, 128)] * 15
    corners[8] = (121, 184, 162)
    ramp = bytes(range(256))
    table = b"mft1\0\0\0\0\4\3\2\0" + fixed(*np.eye(3).flat) + ramp * 4
    return icc(b"scnrCMYKLab ", {b"A2B0": table + np.uint8(corners).tobytes() + ramp * 3})


def claiming(width, height, **options):
    data = encoded(quarters(), "JPEG", **options)
    return data.replace(struct.pack(">BHH", 8, 64, 96), struct.pack(">BHH", 8, height, width), 1)


@pytest.mark.parametrize("format", FORMATS)
def test_files_are_read_by_content(tmp_path, format):
    path = tmp_path / "picture.HEIC"
    path.write_bytes(encoded(quarters(), format))
    image = decode(path, 512)
    assert (image.mode, image.info, type(image)) == ("RGB", {}, Image.Image)
    assert alike(image, quarters())


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF", "HEIF", "AVIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_pictures_are_upright(tmp_path, format, orientation):
    tagged = quarters()
    exif = tagged.getexif()
    exif[0x0112] = orientation
    path = tmp_path / "picture"
    path.write_bytes(encoded(quarters(), format, exif=exif.tobytes()))
    upright = ImageOps.exif_transpose(tagged)
    assert alike(decode(path, 512), upright)
    assert alike(decode(path, 48), upright.reduce(2))
    assert alike(Image.open(io.BytesIO(clean_copy(path)[0])), upright)


@pytest.mark.parametrize(
    ("mode", "stored", "profile", "format", "expected"),
    [
        ("RGB", (185, 72, 67), rgb_profile(P3), "HEIF", (200, 60, 60)),
        ("RGBA", (185, 72, 67, 128), rgb_profile(P3), "PNG", (200, 60, 60, 128)),
        ("RGB", (174, 62, 62), rgb_profile(ADOBE), "JPEG", (200, 60, 60)),
        ("CMYK", (255, 0, 0, 0), cmyk_profile(), "JPEG", (200, 60, 60)),
        ("CMYK", (255, 0, 0, 0), None, "JPEG", (0, 255, 255)),
        ("L", 55, icc(b"mntrGRAYXYZ ", {b"kTRC": gamma(1)}), "PNG", (128, 128, 128)),
        ("RGB", (200, 60, 60), b"broken", "JPEG", (200, 60, 60)),
        ("RGB", (200, 60, 60), cmyk_profile(), "JPEG", (200, 60, 60)),
    ],
    ids=["p3", "p3 alpha", "adobe", "cmyk", "plain cmyk", "grey", "broken", "mismatched"],
)
def test_colours_come_out_in_srgb(tmp_path, mode, stored, profile, format, expected):
    path = tmp_path / "picture"
    path.write_bytes(encoded(Image.new(mode, (64, 64), stored), format, icc_profile=profile))
    for source in (path, clean_copy(path)[0]):
        assert decode(source, 32).getpixel((5, 5)) == pytest.approx(expected, abs=4)


@pytest.mark.parametrize(
    ("format", "dtype", "white"),
    [("PNG", "<u2", 65535), ("TIFF", ">u2", 65535), ("TIFF", "i4", 65535), ("TIFF", "f4", 1)],
)
def test_deep_greys_are_scaled(format, dtype, white):
    image = Image.fromarray(np.full((40, 40), white * 0.4).astype(dtype))
    assert decode(encoded(image, format), 20).getpixel((0, 0)) == (102, 102, 102)


@pytest.mark.parametrize("format", ["PNG", "GIF", "WEBP", "TIFF"])
def test_only_real_transparency_is_kept(format):
    image = quarters().convert("RGBA")
    assert decode(encoded(image, format), 48).mode == "RGB"
    image.paste((0, 0, 0, 0), (0, 0, 20, 20))
    assert flatten(decode(encoded(image, format), 48)).getpixel((0, 0)) == (255, 255, 255)


def test_a_white_logo_stays_visible_on_a_light_background():
    logo = Image.new("RGBA", (20, 20))
    logo.paste("white", (5, 5, 15, 15))
    assert flatten(logo).getextrema() == ((204, 255),) * 3


@pytest.mark.parametrize("format", ["GIF", "PNG", "WEBP", "TIFF", "MPO"])
def test_the_first_frame_is_used(format):
    data = encoded(quarters(), format, save_all=True, append_images=[quarters().rotate(180)])
    assert alike(decode(data, 512), quarters())


def test_broken_exif_is_ignored():
    assert alike(decode(encoded(quarters(), "JPEG", exif=b"Exif\0\0junk"), 512), quarters())


@pytest.mark.parametrize(
    ("format", "size", "expected"),
    [
        ("JPEG", (4000, 3000), (500, 375)),
        ("JPEG", (800, 600), (400, 300)),
        ("JPEG", (640, 480), (512, 384)),
        ("PNG", (1200, 1600), (384, 512)),
        ("PNG", (30, 20), (30, 20)),
        ("PNG", (2400, 300), (1024, 128)),
        ("PNG", (9000, 300), (2048, 68)),
        ("JPEG", (1, 9000), (1, 2048)),
    ],
)
def test_sizes(format, size, expected):
    assert decode(encoded(Image.new("L", size), format), 512).size == expected


@pytest.mark.parametrize("format", FORMATS)
def test_half_written_files_are_damaged(format):
    data = encoded(noise(128), format)
    assert reason(data[: len(data) // 2]) == Unreadable.DAMAGED


def test_each_refusal_has_its_reason(tmp_path):
    assert reason(b"") == Unreadable.EMPTY
    assert reason(b"BMW service history, 2019") == Unreadable.NOT_A_PICTURE
    assert reason(encoded(quarters(), "EPS")) == Unreadable.NOT_A_PICTURE
    assert reason(tmp_path) == Unreadable.NOT_A_PICTURE
    assert reason(tmp_path / "gone.jpg") == Unreadable.CANNOT_OPEN
    assert reason(claiming(20000, 20000)) == Unreadable.TOO_MANY_PIXELS
    assert reason(claiming(16000, 12000, progressive=True)) == Unreadable.TOO_MANY_PIXELS
    (tmp_path / "huge.tif").touch()
    os.truncate(tmp_path / "huge.tif", limits.MAX_FILE_BYTES + 1)
    assert reason(tmp_path / "huge.tif") == Unreadable.FILE_TOO_LARGE


def test_webp_has_its_own_pixel_limit(monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "MAX_WEBP_PIXELS", 1000)
    quarters().save(tmp_path / "picture.webp")
    assert reason(tmp_path / "picture.webp") == Unreadable.TOO_MANY_PIXELS


@pytest.mark.skipif(sys.platform != "linux", reason="reads peak memory from /proc")
def test_a_200_megapixel_jpeg_takes_little_memory(tmp_path):
    Image.new("L", (16320, 12240), 90).save(tmp_path / "phone.jpg")
    script = """
import sys
from pathlib import Path
from core.imaging.decoding import decode
assert decode(Path(sys.argv[1]), 512).size == (512, 384)
print(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
"""
    kilobytes = subprocess.check_output([sys.executable, "-c", script, tmp_path / "phone.jpg"])
    assert int(kilobytes) < 150_000


def test_threads_get_the_same_pixels():
    files = [encoded(noise(64), format, icc_profile=rgb_profile(P3)) for format in FORMATS] * 4
    with ThreadPoolExecutor(4) as pool:
        images = list(pool.map(decode, files, [32] * len(files)))
    assert images == [decode(data, 32) for data in files]


@pytest.mark.parametrize(
    ("format", "lossless", "suffix"),
    [
        ("JPEG", False, ".jpg"),
        ("HEIF", False, ".jpg"),
        ("WEBP", False, ".jpg"),
        ("WEBP", True, ".png"),
        ("PNG", True, ".png"),
        ("TIFF", True, ".png"),
    ],
)
def test_a_clean_copy_keeps_only_pixels_and_profile(tmp_path, format, lossless, suffix):
    exif, text, profile = Image.Exif(), PngImagePlugin.PngInfo(), rgb_profile(P3)
    exif[0x010E] = "private"
    exif[0x8825] = {18: "private"}
    text.add_text("Author", "private")
    metadata = {"exif": exif.tobytes(), "xmp": b"private", "comment": "private", "pnginfo": text}
    path = tmp_path / "picture"
    quarters().save(path, format, icc_profile=profile, lossless=lossless, **metadata)
    data, actual_suffix = clean_copy(path)
    copy = Image.open(io.BytesIO(data))
    assert b"private" in path.read_bytes()
    assert b"private" not in data
    assert (actual_suffix, copy.info["icc_profile"], dict(copy.getexif())) == (suffix, profile, {})
    assert alike(copy, quarters())


@pytest.mark.parametrize(("bands", "suffix"), [(3, ".jpg"), (4, ".png")])
def test_a_clean_copy_fits_the_upload_limit(tmp_path, monkeypatch, bands, suffix):
    monkeypatch.setattr(limits, "MAX_COPY_BYTES", 40_000)
    noise(200, bands).save(tmp_path / "large.png")
    data, actual_suffix = clean_copy(tmp_path / "large.png")
    assert len(data) <= 40_000
    assert actual_suffix == suffix


CARD_RED = (216, 52, 44)
# Its linear light in other primaries, by the matrices of CSS Color 4 and ITU-R BT.2087.
LIGHT = ((np.array(CARD_RED) / 255 + 0.055) / 1.055) ** 2.4
IN_P3 = np.array([[0.8225, 0.1775, 0], [0.0332, 0.9668, 0], [0.0171, 0.0724, 0.9105]]) @ LIGHT
IN_2020 = (
    np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]]) @ LIGHT
)


def coded(primaries, transfer):
    """The red as a signal from 0 to 1."""
    light = IN_P3 if primaries == 12 else IN_2020
    if transfer == 16:
        power = (light * 203 / 10_000) ** 0.1593017578125
        return ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375
    if transfer == 18:
        shown = light * 0.203
        scene = shown / (shown @ (0.2627, 0.6780, 0.0593)) ** (1 / 6)
        bright = 0.17883277 * np.log(np.maximum(12 * scene, 1) - 0.28466892) + 0.55991073
        return np.where(scene > 1 / 12, bright, np.sqrt(3 * scene))
    return 1.055 * light ** (1 / 2.4) - 0.055


@pytest.mark.parametrize("format", ["HEIF", "deep HEIF", "AVIF", "PNG"])
@pytest.mark.parametrize("codes", [(12, 13), (9, 13), (9, 16), (9, 18)])
def test_a_colour_space_given_as_codes_is_applied(tmp_path, format, codes):
    path, signal = tmp_path / "picture", coded(*codes)
    image = Image.new("RGB", (64, 64), tuple(np.rint(255 * signal).astype(int)))
    nclx = {"color_primaries": codes[0], "transfer_characteristics": codes[1], "quality": -1}
    if format == "deep HEIF":
        pixels = np.full((64, 64, 3), 65535 * signal).astype(np.uint16).tobytes()
        pillow_heif.from_bytes("RGB;16", (64, 64), pixels).save(path, **nclx)
    elif format == "HEIF":
        image.save(path, format, **nclx)
    elif format == "AVIF":
        data = encoded(image, format, quality=100, subsampling="4:4:4")
        path.write_bytes(data.replace(b"nclx\0\1\0\x0d", b"nclx" + struct.pack(">HH", *codes)))
    else:
        chunks = PngImagePlugin.PngInfo()
        chunks.add(b"cICP", bytes([*codes, 0, 1]))
        image.save(path, format, pnginfo=chunks)
    for source in (path, clean_copy(path)[0]):
        tolerance = 2 if format == "deep HEIF" else 6
        assert decode(source, 32).getpixel((5, 5)) == pytest.approx(CARD_RED, abs=tolerance)


@pytest.mark.parametrize("size", [(1, 100_001), (100_001, 1)])
def test_a_side_has_its_own_limit(tmp_path, size):
    Image.new("1", size).save(tmp_path / "strip.png")
    for source in (tmp_path / "strip.png", (tmp_path / "strip.png").read_bytes()):
        assert reason(source) == Unreadable.TOO_MANY_PIXELS


def test_only_the_owners_files_may_need_more_than_the_budget(tmp_path, monkeypatch):
    assert reason(claiming(10_000, 10_000, progressive=True)) == Unreadable.TOO_COSTLY
    monkeypatch.setattr(limits, "MAX_DECODING_BYTES", 1000)
    monkeypatch.setattr(limits, "MEMORY", Budget(1000))
    quarters().save(tmp_path / "own.png")
    assert alike(decode(tmp_path / "own.png", 512), quarters())
    with pytest.raises(PictureError, check=worded("too much memory")):
        decode(tmp_path / "own.png", 512, within_budget=True)


def test_every_kind_of_decoding_waits_for_the_one_budget(tmp_path):
    path = tmp_path / "picture.png"
    quarters().save(path)
    with ThreadPoolExecutor(3) as pool:
        with limits.MEMORY.reserved(10**10):
            jobs = [pool.submit(decode, source, 32) for source in (path, path.read_bytes())]
            jobs.append(pool.submit(clean_copy, path))
            assert not wait(jobs, 0.3).done
        assert all(job.result(20) for job in jobs)


@pytest.mark.skipif(sys.platform != "linux", reason="reads peak memory from /proc")
def test_a_header_that_understates_its_cost_cannot_fill_the_memory():
    script = """
import struct
from pathlib import Path
from core.imaging.decoding import PictureError, confined, decode
tags = b"".join(struct.pack("<HHII", 40_000 + tag, 7, 1_999_000, 8) for tag in range(600))
try:
    decode((b"II*\\0" + struct.pack("<IH", 8, 600) + tags).ljust(2_000_000, b"\\0"), 512)
except PictureError:
    status = Path(f"/proc/{confined._HELPER._process.pid}/status").read_text()
    print(status.split("VmHWM:")[1].split()[0])
"""
    assert int(subprocess.check_output([sys.executable, "-c", script])) < 560_000


def test_an_idle_helper_ends_and_the_next_file_starts_another(monkeypatch):
    file = encoded(Image.new("RGB", (40, 30)), "PNG")
    decode(file, 64)
    helper = confined._HELPER._process
    with monkeypatch.context() as patch:
        patch.setattr(confined, "IDLE_SECONDS", 0)
        decode(file, 64)
    helper.wait(30)
    assert decode(file, 64).size == (40, 30)


def test_a_file_that_takes_too_long_is_refused_and_the_next_is_read(monkeypatch):
    slow = encoded(Image.new("L", (6000, 6000)), "PNG", compress_level=1)
    with monkeypatch.context() as patch:
        patch.setattr(confined, "MAX_SECONDS", 0)
        assert reason(slow) == Unreadable.TOO_COSTLY
    assert alike(decode(encoded(quarters(), "PNG"), 512), quarters())


def test_analysing_a_picture_again_renews_its_preview(services):
    library, view = services.app.library, services.app.index.view()
    row, preview = view.rows[0], encoded(quarters(), "JPEG")
    library.store(library.hash_of(row), view.pictures[[row]], "", preview)
    assert library.preview_jpeg(row) == preview


@pytest.mark.parametrize("read", [lambda path: decode(path, 32), clean_copy])
def test_a_library_file_beyond_the_budget_waits_for_uploads_to_leave(read, tmp_path, monkeypatch):
    quarters().save(path := tmp_path / "own.png")
    with ThreadPoolExecutor(1) as pool:
        with limits.TRANSIT.reserved(limits.MAX_TRANSIT_BYTES):
            assert pool.submit(read, path).result(20)
            monkeypatch.setattr(limits, "MEMORY", Budget(1000))
            job = pool.submit(read, path)
            assert not wait([job], 0.3).done
        assert job.result(20)
