import io
from dataclasses import replace
from zipfile import ZipFile

import numpy as np
import pytest
from PIL import Image
from pypdfium2 import PdfDocument, raw

from core.imaging.palette import Swatch
from core.render.board import BoardDocument, BoardPicture, BoardSection
from core.render.board_export import ExportTooLargeError, export_board
from core.render.board_poster import draw_board_preview
from core.store.credits import Credit, read_credits
from lexicon.errors import MoodlensError

SIZES = [(600, 400), (400, 600), (1500, 150), (60, 900), (500, 500)]
PALETTE_FILES = {"palette.css": b":root {}"}


def picture(image, name="photo.png", **details):
    def load(side):
        copy = image.copy()
        copy.thumbnail((side, side))
        return copy

    def file():
        buffer = io.BytesIO()
        image.save(buffer, "PNG", compress_level=0)
        return name, buffer.getvalue()

    return BoardPicture(image.width / image.height, load, file, **details)


def flat(number=0, size=(600, 400), **details):
    return picture(Image.new("RGB", size, (255, 0, 40 * number)), **details)


def noisy(count, size=(600, 400)):
    rng = np.random.default_rng(0)
    return [
        picture(
            Image.fromarray(rng.integers(0, 256, (*size[::-1], 3), dtype=np.uint8)),
            credit=Credit("", f"Maker{number:02}", "CC0", ""),
        )
        for number in range(count)
    ]


def board(pictures, **details):
    return BoardDocument(
        title="山间茶室 Tea house 🌙",
        sections=[BoardSection("光线", pictures)],
        palette=(Swatch((20, 40, 180), 0.7), Swatch((10, 140, 60), 0.3)),
        colour_names=["黛蓝", "Moss"],
        palette_heading="配色",
        credits_heading="Credits",
        **details,
    )


def text_of(path):
    """Without spaces, which depend on where lines break."""
    pages = [page.get_textpage().get_text_range() for page in PdfDocument(path)]
    return "".join("".join(pages).split())


def images_in(path):
    return [i for page in PdfDocument(path) for i in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]


def test_a_pdf_has_real_text_in_embedded_subset_fonts(tmp_path):
    credit = Credit("Dawn", "王小明", "CC BY 4.0", "https://example.org/a")
    pictures = [flat(note="再暖一点", credit=credit)]
    document = board(pictures, note="We’re “quiet” now", mood_words=["宁静", "calm"])
    [path] = export_board(document, tmp_path / "board.pdf")
    text = text_of(path)
    expected = "山间茶室Teahouse We’re“quiet” 宁静 光线 再暖一点 黛蓝 #1428B4 王小明 example.org/a"
    assert [words for words in expected.split() if words not in text] == []
    pdf = PdfDocument(path)
    assert pdf.get_metadata_dict()["Title"] == document.title
    assert "We’re “quiet” now" in pdf[0].get_textpage().get_text_range()
    for page in pdf:
        runs = page.get_objects([raw.FPDF_PAGEOBJ_TEXT])
        assert {raw.FPDFFont_GetIsEmbedded(raw.FPDFTextObj_GetFont(run)) for run in runs} == {1}
    assert path.stat().st_size < 150_000


def test_long_notes_are_printed_in_full(tmp_path):
    document = board([flat(note="warm light " * 300 + "END1")], note="安静。" * 900 + "END2")
    text = text_of(*export_board(document, tmp_path / "board.pdf"))
    assert "END1" in text
    assert text.count("安静") == 900


def test_a_pdf_holds_each_picture_uncropped(tmp_path):
    pictures = [flat(number, size) for number, size in enumerate(SIZES)]
    [path] = export_board(board(pictures), tmp_path / "board.pdf")
    cover_first = [SIZES[0], *SIZES]
    for image, (width, height) in zip(images_in(path), cover_first, strict=True):
        left, bottom, right, top = image.get_bounds()
        across, down = image.get_px_size()
        assert (right - left) / (top - bottom) == pytest.approx(width / height, rel=0.01)
        assert across / down == pytest.approx(width / height, rel=0.03)


def test_a_png_and_a_preview_show_each_picture_uncropped(tmp_path):
    document = board([flat(number, size) for number, size in enumerate(SIZES)])
    with Image.open(*export_board(document, tmp_path / "board.png")) as poster:
        assert poster.width > 3000
        for image in (poster.reduce(2), draw_board_preview(document)):
            pixels = np.asarray(image)
            red = (pixels[..., 0] == 255) & (pixels[..., 1] == 0)
            for number, size in enumerate(SIZES):
                found = np.nonzero(red & (pixels[..., 2] == 40 * number))
                height, width = (np.ptp(axis) + 1 for axis in found)
                assert width / height == pytest.approx(size[0] / size[1], rel=0.1)


def test_the_preview_of_a_large_board_is_a_photo_that_telegram_keeps_whole():
    assert max(draw_board_preview(board([flat(size=(30, 40))] * 200)).size) <= 2560


def test_a_zip_holds_the_files_with_their_credits_and_the_palette(tmp_path):
    credit = Credit('=HYPERLINK("x")', '王, "小明"', "CC0", "")
    names = ["海.png", "海.png", "../../a:b?.png"]
    pictures = [flat(name=name, credit=credit) for name in names]
    [path] = export_board(board(pictures), tmp_path / "board.zip", palette_files=PALETTE_FILES)
    packed = ["01-海.png", "02-海.png", "03-a_b_.png"]
    with ZipFile(path) as archive:
        assert archive.namelist() == [*packed, "credits.csv", "palette.css"]
        assert archive.read(packed[0]) == pictures[0].file()[1]
        assert b"'=HYPERLINK" in archive.read("credits.csv")
        archive.extractall(tmp_path / "unpacked")
    assert read_credits(tmp_path / "unpacked") == dict.fromkeys(packed, credit)


@pytest.mark.parametrize("name", ["board.pdf", "board.png", "board.zip"])
def test_an_export_a_little_over_the_limit_is_fitted(tmp_path, name):
    document = board(noisy(1, (2400, 1600)))
    limit = export_board(document, tmp_path / name)[0].stat().st_size * 2 // 3
    assert export_board(document, tmp_path / name, max_bytes=limit) == [tmp_path / name]
    assert limit / 8 < (tmp_path / name).stat().st_size <= limit


def test_a_split_pdf_keeps_every_picture_with_its_credit(tmp_path):
    parts = export_board(board(noisy(18)), tmp_path / "board.pdf", max_bytes=1_200_000)
    assert [part.name for part in parts[:2]] == ["board-1.pdf", "board-2.pdf"]
    assert max(part.stat().st_size for part in parts) <= 1_200_000
    assert sum(len(images_in(part)) for part in parts) == 18 + 1
    texts = [text_of(part) for part in parts]
    assert all(f"Maker{number:02}" in "".join(texts) for number in range(18))
    assert "Maker17" in texts[-1]
    assert "Maker17" not in texts[0]


def test_each_part_of_a_split_zip_stands_alone(tmp_path):
    parts = export_board(
        board(noisy(5)), tmp_path / "board.zip", palette_files=PALETTE_FILES, max_bytes=1_500_000
    )
    assert len(parts) == 3
    authors = []
    for part in parts:
        assert part.stat().st_size <= 1_500_000
        folder = tmp_path / part.stem
        with ZipFile(part) as archive:
            archive.extractall(folder)
        credits = read_credits(folder)
        assert {file.name for file in folder.iterdir()} == {*credits, "credits.csv", "palette.css"}
        authors += [credit.author for credit in credits.values()]
    assert authors == [f"Maker{number:02}" for number in range(5)]


@pytest.mark.parametrize("name", ["board.pdf", "board.PNG", "board.zip"])
class TestEveryFormat:
    @pytest.mark.parametrize("count", [0, 3])
    def test_progress_counts_up_to_the_end(self, tmp_path, name, count):
        steps = []
        export_board(board([flat()] * count), tmp_path / name, progress=lambda *s: steps.append(s))
        assert steps == [(done, count + 1) for done in range(1, count + 2)]
        assert list(tmp_path.iterdir()) == [tmp_path / name]

    def test_an_impossible_limit_leaves_an_earlier_export_alone(self, tmp_path, name):
        (tmp_path / name).write_bytes(b"earlier")
        with pytest.raises(ExportTooLargeError):
            export_board(board([flat()]), tmp_path / name, max_bytes=500)
        assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"earlier"]

    def test_a_title_with_nothing_to_draw_is_left_out(self, tmp_path, name):
        document = replace(board([flat()]), title="🌙", palette=())
        assert export_board(document, tmp_path / name)[0].stat().st_size > 1000


@pytest.mark.parametrize(
    ("name", "cause"), [("b.docx", "board_format"), ("missing/b.pdf", "folder")]
)
def test_a_wrong_destination_is_refused(tmp_path, name, cause):
    with pytest.raises(MoodlensError, match=cause):
        export_board(board([flat()]), tmp_path / name)
