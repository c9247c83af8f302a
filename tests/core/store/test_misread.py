from pathlib import Path

import pytest
from PIL import ImageOps

from core.indexing.indexer import Outcome
from core.store import migrations
from tests.core.imaging.test_formats import CARDS
from tests.core.imaging.test_surround import photo
from tests.core.store.small_home import SmallHome, put

STEP = Path(migrations.__file__).with_name("04_formats.sql").read_text(encoding="utf-8")
MISREAD = {"a.jpg": "Adobe RGB in EXIF", "b.gif": "GIF from black", "c.tif": "TIFF 16 planes"}


@pytest.mark.parametrize("model", [None, 1])
def test_only_skipped_and_misread_files_are_read_again_after_the_upgrade(tmp_path, model):
    home, photos = SmallHome(tmp_path / "home", model), put(tmp_path / "photos", "plain.jpg")
    for name, kind in (MISREAD | {"cut.jpg": "no end marker"}).items():
        (photos / name).write_bytes(CARDS[kind]())
    ImageOps.expand(photo(), (0, 200)).save(photos / "bars.png")
    home.index(photos)
    cut = home.ids()["cut.jpg"]
    home.database.execute(
        "UPDATE files SET picture = NULL, problem = 'damaged' WHERE picture = ?", cut
    )
    home.database.execute("DELETE FROM pictures WHERE id = ?", cut)
    for table in "unchecked", "passed_over":
        home.database.execute(f"DROP TABLE {table}")
    for statement in STEP.split(";\n"):
        home.database.execute(statement)

    counts = home.index(photos).counts
    assert (counts[Outcome.ANALYSED], counts[Outcome.UNCHANGED]) == (5, 1)
    assert home.index(photos).counts[Outcome.UNCHANGED] == 6
    assert not home.database.column("SELECT picture FROM unchecked")


def test_what_is_not_indexed_is_counted_by_kind(small_home, photos):
    for name in "a.MOV", "trip/b.mp4", "logo.svg", "a.xmp":
        (photos / name).write_bytes(b"data")
    summary = small_home.index(photos)
    assert summary.passed_over == {"video": 2, "SVG": 1}
    (photos / "logo.svg").unlink()
    assert small_home.library.passed_over(small_home.index(photos).folder) == {"video": 2}
