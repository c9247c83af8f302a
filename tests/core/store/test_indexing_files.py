"""Files as cameras, phones and designers make them, through the indexer."""

import os

import numpy as np
import pytest
from PIL import Image, ImageOps

from bot.texts.errors import explain
from core.indexing.indexer import Outcome
from tests.core.imaging.test_decoding import (
    ADOBE,
    P3,
    alike,
    claiming,
    cmyk_profile,
    encoded,
    quarters,
    rgb_profile,
)
from tests.core.store.small_home import NOT_UTF8, put, snapshot

XYZ_TO_SRGB = [[3.1339, -1.6169, -0.4906], [-0.9788, 1.9161, 0.0335], [0.0719, -0.2290, 1.4052]]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "files").mkdir()
    return tmp_path / "files"


def colours(small_home, name):
    return np.array([swatch.rgb for swatch in small_home.features(name).palette(0)])


def test_every_format_is_read_by_content_and_left_untouched(small_home, folder):
    formats = {"a.HEIC": "HEIF", "b.avif": "AVIF", "c.WebP": "WEBP", "d.TIF": "TIFF"}
    formats |= {"e.gif": "GIF", "f.heic": "JPEG", "g.PNG": "PNG", "h.bmp": "BMP"}
    for name, format in formats.items():
        (folder / name).write_bytes(encoded(quarters(), format))
    before = snapshot(folder)
    assert not small_home.index(folder).skipped
    assert small_home.names() == sorted(formats)
    assert all(
        alike(small_home.library.preview(id), quarters()) for id in small_home.ids().values()
    )
    assert snapshot(folder) == before


def test_all_orientations_are_upright_with_one_mood(small_home, folder):
    for orientation in range(1, 9):
        stored = quarters()
        stored.getexif()[0x0112] = {6: 8, 8: 6}.get(orientation, orientation)
        stored, exif = ImageOps.exif_transpose(stored), Image.Exif()
        exif[0x0112] = orientation
        stored.save(folder / f"{orientation}.png", exif=exif)
    small_home.index(folder)
    assert len(small_home.ids()) == 8
    for name, id in small_home.ids().items():
        assert alike(small_home.library.preview(id), quarters())
        assert (small_home.features(name).moods == small_home.features("1.png").moods).all()


def test_profiles_give_the_srgb_palette(small_home, folder):
    red = np.array([200, 60, 60])
    xyz = np.linalg.solve(XYZ_TO_SRGB, ((red / 255 + 0.055) / 1.055) ** 2.4)
    for name, primaries in {"p3.png": P3, "adobe.png": ADOBE}.items():
        stored = 255 * np.linalg.solve(np.transpose(primaries), xyz) ** (1 / 2.2)
        image = Image.new("RGB", (64, 64), tuple(map(round, stored)))
        image.save(folder / name, icc_profile=rgb_profile(primaries))
    Image.new("CMYK", (64, 64), (255, 0, 0, 0)).save(folder / "c.tif", icc_profile=cmyk_profile())
    small_home.index(folder)
    for name in ("p3.png", "adobe.png", "c.tif"):
        assert np.abs(colours(small_home, name) - red).max() <= 5


def test_sixteen_bit_grey_stays_grey(small_home, folder):
    Image.fromarray(np.full((64, 64), 0x8080, np.uint16)).save(folder / "grey.png")
    small_home.index(folder)
    assert colours(small_home, "grey.png").tolist() == [[128, 128, 128]]


def test_transparent_pixels_count_for_nothing(small_home, folder):
    logo = Image.new("RGBA", (100, 100))
    logo.save(folder / "blank.png")
    logo.paste("orange", (30, 30, 70, 70))
    logo.save(folder / "logo.png")
    Image.new("RGB", (100, 100), "orange").save(folder / "solid.png")
    assert not small_home.index(folder).skipped
    assert colours(small_home, "logo.png").tolist() == [[255, 165, 0]]
    assert (small_home.features("logo.png").moods == small_home.features("solid.png").moods).all()


def test_bad_files_are_named_and_retried_when_they_change(small_home, folder):
    put(folder, "a.jpg", "half.jpg", "z.jpg")
    whole = (folder / "half.jpg").read_bytes()
    (folder / "half.jpg").write_bytes(whole[: len(whole) // 2])
    (folder / "empty.jpg").touch()
    (folder / "huge.jpg").write_bytes(claiming(60_000, 60_000))
    (folder / "link.jpg").symlink_to("nowhere.jpg")
    os.mkfifo(folder / "pipe.jpg")
    reasons = {"half": "partly saved", "empty": "empty", "huge": "megapixels"}
    reasons |= {"link": "cannot be opened", "pipe": "not a JPEG"}
    for counts in ("2 analysed", "2 unchanged"):
        summary = small_home.index(folder)
        assert explain(summary.headline).endswith(f": {counts}, 5 skipped.")
        assert all(
            why in explain(summary.skipped[folder / f"{name}.jpg"]) for name, why in reasons.items()
        )
    (folder / "half.jpg").write_bytes(whole)
    assert folder / "half.jpg" not in small_home.index(folder).skipped
    assert (small_home.names(), small_home.analysed) == (["a.jpg", "half.jpg", "z.jpg"], 3)


def test_junk_is_skipped_quietly(small_home, folder):
    put(folder, "a.jpg", "._a.jpg", ".Trashes/b.jpg", "@eaDir/a.jpg/thumb.jpg", "notes.txt")
    assert explain(small_home.index(folder).headline).endswith(": 1 analysed.")


def test_names_need_not_be_utf8(small_home, tmp_path):
    name = f"{NOT_UTF8}/{NOT_UTF8}.jpg"
    folder = put(tmp_path / NOT_UTF8, name)
    assert "caf\ufffd: 1 analysed" in explain(small_home.index(folder).headline)
    assert small_home.library.path(*small_home.ids().values()) == folder / name
    assert small_home.index(folder).counts[Outcome.UNCHANGED] == 1


def test_links_that_loop_are_passed_over_and_others_are_explained(small_home, photos, tmp_path):
    for name, target in {"loop": photos, "up": tmp_path, "alias": "trip", "self": "self"}.items():
        (photos / name).symlink_to(target)
    (photos / "twin.jpg").symlink_to("a.jpg")
    (photos / "more").symlink_to(put(tmp_path / "more", "d.jpg", seed=9))
    assert list(small_home.index(photos).skipped) == [photos / "more"]
    assert small_home.names() == ["a.jpg", "b.jpg", "c.jpg"]


def test_the_home_may_lie_inside_the_library(small_home, photos, tmp_path):
    put(small_home.home, "samples/s.jpg", "last-gathering.png", seed=5)
    assert explain(small_home.index(tmp_path).headline).endswith(": 3 analysed.")


def test_a_file_that_changes_while_it_is_read_ends_up_right(small_home, folder):
    put(folder, "a.jpg")
    small_home.indexer.index(
        small_home.folders.add(folder), lambda *_: put(folder, "a.jpg", seed=5)
    )
    assert not small_home.names()
    small_home.index(folder)
    assert small_home.names() == ["a.jpg"]
