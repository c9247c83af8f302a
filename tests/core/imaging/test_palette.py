import io

import numpy as np
import pytest
from PIL import Image, ImageDraw
from sklearn.cluster import KMeans

from core.imaging.colour import to_lab
from core.imaging.decoding import decode
from core.imaging.palette import design_palette, histogram_of, shared_palette, signature

both = pytest.mark.parametrize("extract", [signature, design_palette])


def scene(seed, low=0, high=256, bands=3, size=(400, 300)):
    random = np.random.default_rng(seed)
    blobs = random.integers(low, high, (5, 6, bands), dtype=np.uint8).squeeze()
    smooth = Image.fromarray(blobs).resize(size, Image.Resampling.BICUBIC).convert("RGB")
    grain = random.normal(0, 3, (size[1], size[0], 3))
    return Image.fromarray(np.clip(np.asarray(smooth) + grain, 0, 255).astype(np.uint8))


def saved(image, format):
    file = io.BytesIO()
    image.save(file, format)
    return decode(file.getvalue(), 512)


def flag(first, second, design, size):
    image = Image.new("RGB", size, first)
    draw, (width, height) = ImageDraw.Draw(image), size
    if design == "disc":
        draw.circle((width / 2, height / 2), height * 0.3, second)
    else:
        for stripe in range(1, 9, 2):
            draw.rectangle((0, height * stripe / 9, width, height * (stripe + 1) / 9), second)
    return image


@both
@pytest.mark.parametrize("colour", ["#ffffff", "#000000", "#3a7bd5", "#010203"])
@pytest.mark.parametrize("size", [(1, 1), (900, 30)])
def test_a_solid_colour_gives_that_exact_hex(extract, colour, size):
    (swatch,) = extract(saved(Image.new("RGB", size, colour), "PNG"))
    assert (swatch.hex, swatch.share) == (colour, 1)


@both
@pytest.mark.parametrize("colours", [("#ffffff", "#bc002d"), ("#0057b7", "#ffd700")])
@pytest.mark.parametrize("design", ["disc", "stripes"])
@pytest.mark.parametrize("size", [(1201, 799), (330, 220)])
def test_a_two_colour_flag_gives_two_colours(extract, colours, design, size):
    image = flag(*colours, design, size)
    assert tuple(swatch.hex for swatch in extract(saved(image, "PNG"))) == colours
    assert len(extract(saved(image, "JPEG"))) == 2


@both
def test_white_leads_a_snow_scene(extract):
    snow = scene(0, 238, 256, bands=1)
    snow.paste(scene(1, 20, 90, size=(400, 70)))
    assert min(extract(snow)[0].rgb) > 235


@both
def test_a_photo_on_plain_black_keeps_its_greys(extract):
    image = Image.new("RGB", (400, 300))
    image.paste(scene(0, 90, 170, bands=1, size=(200, 150)))
    image.paste("white", (300, 200, 360, 260))
    assert any(90 < swatch.rgb[0] < 170 for swatch in extract(image))


@both
def test_transparent_pixels_are_left_out(extract):
    logo = Image.new("RGBA", (900, 900))
    ImageDraw.Draw(logo).circle((450, 450), 200, "#ff8800")
    assert [swatch.hex for swatch in extract(saved(logo, "PNG"))] == ["#ff8800"]
    assert [swatch.hex for swatch in extract(Image.new("RGBA", (9, 9)))] == ["#ffffff"]


@pytest.mark.parametrize("seed", range(4))
def test_a_small_red_umbrella_is_in_the_design_palette(seed):
    street = scene(seed, 30, 220, bands=1)
    ImageDraw.Draw(street).circle((250, 120), 34, (200, 25, 35))
    palette = design_palette(saved(street, "JPEG"))
    (red,) = [swatch for swatch in palette if swatch.rgb[0] > 180 and swatch.rgb[1] < 50]
    assert len(palette) == 5
    assert red.share == pytest.approx(0.03, abs=0.01)


@pytest.mark.parametrize(("extract", "count"), [(signature, 3), (design_palette, 5)])
@pytest.mark.parametrize("seed", range(5))
def test_palettes_are_repeatable_ordered_and_whole(extract, count, seed):
    palette = extract(scene(seed))
    shares = [swatch.share for swatch in palette]
    assert palette == extract(scene(seed))
    assert len(palette) == count
    assert shares == sorted(shares, reverse=True)
    assert sum(shares) == pytest.approx(1)


@pytest.mark.parametrize("seed", range(6))
def test_the_signature_fits_as_well_as_scikit_learns_k_means(seed):
    image = scene(seed, low=seed * 30, size=(100, 100))
    pixels = to_lab(image).reshape(-1, 3)
    centres = to_lab([swatch.rgb for swatch in signature(image)])
    inertia = np.square(pixels[:, None] - centres).sum(axis=2).min(axis=1).sum()
    assert inertia < 1.05 * KMeans(3, n_init=5, random_state=0).fit(pixels).inertia_


def test_smaller_and_saved_copies_keep_their_colours():
    kept = []
    for seed in range(30):
        image = scene(seed, low=seed * 4)
        copy = saved(image.resize((230, 172), Image.Resampling.LANCZOS), "JPEG")
        first, second = (to_lab([s.rgb for s in design_palette(one)]) for one in (image, copy))
        kept.append(np.linalg.norm(first[:, None] - second, axis=2).min(axis=1).max() <= 10)
    assert np.mean(kept) >= 0.8


def test_each_of_several_pictures_has_an_equal_say():
    sizes = {"#c81e28": (900, 900), "#1e50c8": (20, 20), "#f0e6d2": (300, 40)}
    palette = shared_palette(
        [histogram_of(Image.new("RGB", size, colour)) for colour, size in sizes.items()]
    )
    assert {s.hex: s.share for s in palette} == pytest.approx(dict.fromkeys(sizes, 1 / 3))


@pytest.mark.parametrize("size", [2, 8])
def test_a_picture_gives_as_many_colours_as_are_asked_for(size):
    assert len(design_palette(scene(3), size)) == size
