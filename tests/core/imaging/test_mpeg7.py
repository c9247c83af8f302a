import numpy as np
import pytest
from scipy.fft import dctn

from core.imaging import mpeg7
from core.imaging.mpeg7 import EDGE_KINDS, SIDE

DOWN, ACROSS = np.indices((SIDE, SIDE))
RED, BLUE = (220, 30, 30), (30, 30, 220)


def painted(mask, inside=RED, outside=BLUE):
    return np.where(mask[..., np.newaxis], inside, outside).astype(np.uint8)


def flat(colour):
    return np.full((SIDE, SIDE, 3), colour, np.uint8)


def grating(frequency, degrees, amplitude=50):
    along = ACROSS * np.cos(np.radians(degrees)) + DOWN * np.sin(np.radians(degrees))
    return (128 + amplitude * np.sin(2 * np.pi * frequency * along)).astype(np.float32)


def test_flat_grey_has_only_a_mean_brightness():
    y, cb, cr = mpeg7.colour_layout(flat(100))
    assert y[0] == pytest.approx(800, abs=0.01)
    assert np.abs([*y[1:], *cb, *cr]).max() < 0.01


@pytest.mark.parametrize(("red_half", "moved", "still"), [(ACROSS < 64, 1, 2), (DOWN < 64, 2, 1)])
def test_layout_knows_which_side_is_red(red_half, moved, still):
    _, cb, cr = mpeg7.colour_layout(painted(red_half))
    assert cr[moved] > 100 > -100 > cb[moved]
    assert cr[still] == pytest.approx(0, abs=0.01)
    mirrored = mpeg7.colour_layout(painted(~red_half))[2]
    assert mirrored[moved] == pytest.approx(-cr[moved], abs=0.01)


def test_layout_is_the_zigzag_of_the_thumbnails_dct():
    thumbnail = np.random.default_rng(0).integers(0, 256, (8, 8))
    rgb = np.dstack([np.kron(thumbnail, np.ones((16, 16)))] * 3).astype(np.uint8)
    zigzag = [0, 1, 8, 16, 9, 2, 3, 10, 17, 24, 32, 25, 18, 11, 4]
    expected = dctn(thumbnail, norm="ortho").ravel()[zigzag]
    assert mpeg7.colour_layout(rgb)[0] == pytest.approx(expected, abs=0.01)


def test_one_colour_is_in_every_window():
    assert sorted(mpeg7.colour_structure(flat(RED))) == [0] * 127 + [1]


def test_distinct_colours_fall_in_distinct_bins():
    colours = [0, 128, 255, RED, BLUE, (30, 220, 30), (220, 220, 30), (250, 200, 200), (70, 0, 0)]
    assert len({mpeg7.colour_structure(flat(colour)).argmax() for colour in colours}) == 9


def test_structure_tells_scattered_from_gathered_at_equal_area():
    red = mpeg7.colour_structure(flat(RED)).argmax()
    gathered, scattered = (DOWN < 16) & (ACROSS < 16), (DOWN % 8 == 0) & (ACROSS % 8 == 0)
    assert gathered.sum() == scattered.sum()
    assert mpeg7.colour_structure(painted(scattered))[red] == 1
    assert mpeg7.colour_structure(painted(gathered))[red] == pytest.approx(4**2 / 31**2)


def test_structure_agrees_with_counting_windows_one_by_one():
    red = mpeg7.colour_structure(flat(RED)).argmax()
    mask = np.random.default_rng(1).random((SIDE, SIDE)) < 0.01
    windows = np.lib.stride_tricks.sliding_window_view(mask, (8, 8))[::4, ::4]
    expected = windows.any(axis=(2, 3)).mean()
    assert mpeg7.colour_structure(painted(mask))[red] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("kind", "block"),
    [
        ("vertical", [[200, 0], [200, 0]]),
        ("horizontal", [[200, 200], [0, 0]]),
        ("rising", [[200, 100], [100, 0]]),
        ("falling", [[100, 200], [0, 100]]),
        ("undirected", [[200, 0], [0, 200]]),
    ],
)
def test_edges_are_counted_by_kind_and_region(kind, block):
    grey = np.zeros((SIDE, SIDE), np.float32)
    grey[:32, 64:96] = np.tile(np.kron(block, np.ones((2, 2))), (8, 8))
    expected = np.zeros((4, 4, 5))
    expected[0, 2, EDGE_KINDS.index(kind)] = 1
    assert mpeg7.edge_histogram(grey) == pytest.approx(expected)


def test_a_gentle_gradient_has_no_edges():
    assert not mpeg7.edge_histogram(ACROSS.astype(np.float32)).any()


@pytest.mark.parametrize("octave", range(5))
@pytest.mark.parametrize("orientation", range(6))
def test_a_grating_excites_its_own_channel(octave, orientation):
    energy, _ = mpeg7.homogeneous_texture(grating(3 / 8 / 2**octave, 30 * orientation))
    assert np.unravel_index(energy.argmax(), energy.shape) == (octave, orientation)


def test_energy_grows_with_the_square_of_contrast_and_ignores_brightness():
    faint, _ = mpeg7.homogeneous_texture(grating(3 / 32, 60, amplitude=10) + 50)
    strong, _ = mpeg7.homogeneous_texture(grating(3 / 32, 60, amplitude=30))
    assert strong.max() == pytest.approx(9 * faint.max(), rel=0.001)
    assert not np.any(mpeg7.homogeneous_texture(np.full((SIDE, SIDE), 90, np.float32)))


def test_a_regular_pattern_deviates_more_than_noise():
    noise = np.random.default_rng(2).normal(128, 30, (SIDE, SIDE)).astype(np.float32)
    regular, random = (mpeg7.homogeneous_texture(grey) for grey in (grating(3 / 16, 0), noise))
    assert regular[1][1, 0] / regular[0][1, 0] > 3 * random[1][1, 0] / random[0][1, 0]
