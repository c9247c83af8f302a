"""Scenes of light in the dark."""

import numpy as np

from core.render.samples.canvas import (
    HEIGHT,
    WHITE,
    WIDTH,
    Canvas,
    Colour,
    Scheme,
    X,
    Y,
    mix,
    polar,
)
from core.render.samples.figures import UP, draw_birds, draw_heart, draw_pine, grow_branch


def stars(canvas: Canvas, scheme: Scheme) -> None:
    canvas.gradient(scheme.sky)
    band = np.exp(-(((Y - 230 - (X - WIDTH / 2) * canvas.between(-0.9, 0.9)) / 85) ** 2))
    canvas.wash(scheme.light, band * (0.3 + canvas.noise(10, 8) * 0.22))
    canvas.specks(WHITE, 1300, 1.1)
    _plant_pines(canvas, scheme)


def aurora(canvas: Canvas, scheme: Scheme) -> None:
    canvas.gradient([scheme.top, scheme.middle], 400)
    canvas.specks(WHITE, 350, 0.9)
    for colour, level in ((scheme.low, 170), (scheme.light, 260)):
        above = level + canvas.noise(4, 1, 2) * 90 - Y
        curtain = np.exp(-np.maximum(above / 95, -above / 12))
        canvas.wash(colour, curtain * (0.85 + canvas.noise(36, 1, 2) * 0.2))
    canvas.land(scheme.ink, canvas.skyline(378, 20, 0.55))
    canvas.reflect(420, scheme.top)


def moon(canvas: Canvas, scheme: Scheme) -> None:
    centre = (canvas.between(300, 470), 220)
    canvas.gradient(scheme.sky)
    canvas.glow(scheme.light, centre, 120)
    with canvas.pen(scheme.light, blur=1) as pen:
        pen.disc(centre, 105)
    face = np.hypot(X - centre[0], Y - centre[1]) < 104
    canvas.wash(scheme.middle, face * (0.15 + canvas.noise(16, 12, 3) * 0.22))
    canvas.wash(scheme.top, canvas.noise(3, 12) * 0.7)
    ground = canvas.skyline(510, 12, 0.4)
    canvas.land(scheme.ink, ground)
    with canvas.pen(scheme.ink) as pen:
        grow_branch(canvas, pen, (130, 550), UP + 0.3, 140, 8)
        draw_birds(canvas, pen, 7)
        for x, y in ground[110::30]:
            lean, height = canvas.between(-9, 9), canvas.between(45, 80)
            pen.line([(x, y + 5), (x + lean, y - height)], 8)
            pen.line([(x + lean - 19, y - height + 18), (x + lean + 17, y - height + 21)], 8)
    canvas.vignette(scheme.ink, 0.8)


def city(canvas: Canvas, scheme: Scheme) -> None:
    shore = 400
    canvas.gradient(scheme.sky, shore)
    for haze, tallest in ((0.55, 250), (0, 190)):
        towers = [(left, canvas.between(50, tallest)) for left in range(-10, WIDTH, 44)]
        with canvas.pen(mix(scheme.ink, scheme.middle, haze)) as pen:
            for left, height in towers:
                pen.box(left, shore - height, canvas.between(38, 46), height)
    with canvas.pen(scheme.light, halo=scheme.low) as pen:
        for left, height in towers:
            for row, column in np.argwhere(canvas.random.random((int(height / 11), 4)) < 0.35):
                top = shore - height + 7 + row * 11
                pen.box(left + 5 + column * 8, top, 3, 4, canvas.between(0.4, 1))
    canvas.reflect(shore, scheme.ink)


def cabin(canvas: Canvas, scheme: Scheme) -> None:
    x, y = canvas.between(300, 470), 450
    snow = mix(scheme.low, WHITE, 0.35)
    canvas.gradient(scheme.sky, y)
    with canvas.pen(mix(scheme.top, scheme.ink, 0.5)) as pen:
        for left in range(0, WIDTH, 42):
            draw_pine(pen, (left, y), canvas.between(130, 300))
    canvas.land(snow, canvas.skyline(y - 14, 7, 0.3))
    canvas.glow(scheme.light, (x, y), 150, 1)
    with canvas.pen((84, 44, 28)) as pen:
        pen.polygon([(x - 125, y), (x - 125, y - 110), (x, y - 200), (x + 125, y - 110)])
        pen.box(x + 62, y - 205, 24, 70)
        pen.box(x - 125, y - 110, 250, 120)
    with canvas.pen(mix(snow, WHITE, 0.6)) as pen:
        pen.line([(x - 150, y - 95), (x + 4, y - 205)], 17)
        pen.line([(x + 150, y - 95), (x - 4, y - 205)], 17)
    with canvas.pen(mix(scheme.light, WHITE, 0.35), halo=scheme.light) as pen:
        pen.box(x - 18, y - 72, 36, 80)
        pen.disc((x, y - 135), 13)
        for left in (-98, -73, 52, 77):
            for top in (-78, -52):
                pen.box(x + left, y + top, 21, 22)
    canvas.specks(WHITE, 400, 2.4)


def candles(canvas: Canvas, scheme: Scheme) -> None:
    canvas.gradient([scheme.ink, scheme.top])
    _scatter_lights(canvas, scheme.low, 22, 26, blur=3)
    wicks = [(x + canvas.between(-14, 14), canvas.between(250, 410)) for x in (230, 384, 538)]
    for x, y in wicks:
        canvas.glow(scheme.low, (x, y - 30), 85, 0.9)
    with canvas.pen(scheme.middle) as pen:
        for x, y in wicks:
            pen.box(x - 52, y, 104, HEIGHT)
    with canvas.pen(mix(scheme.low, scheme.light, 0.5)) as pen:
        for x, y in wicks:
            for depth in range(150):
                pen.box(x - 52, y + depth, 104, 1, (1 - depth / 150) ** 2)
            pen.disc((x, y), 52, stretch=0.18)
    with canvas.pen(mix(scheme.light, WHITE, 0.5), blur=1.5, halo=scheme.low) as pen:
        t = np.linspace(0, 2 * np.pi, 40)
        for x, y in wicks:
            xs = x + 17 * np.sin(t) * np.sin(t / 2)
            pen.polygon(zip(xs, y - 44 - 36 * np.cos(t), strict=True))
    with canvas.pen(scheme.top) as pen:
        for x, y in wicks:
            pen.line([(x, y + 1), (x + 1, y - 16)], 2.5)
    canvas.vignette(scheme.ink, 0.8)


def bokeh(canvas: Canvas, scheme: Scheme) -> None:
    canvas.gradient([scheme.ink, scheme.top])
    canvas.glow(scheme.middle, canvas.anywhere(200, 400), 260)
    _scatter_lights(canvas, scheme.middle, 26, 62, blur=6)
    _scatter_lights(canvas, scheme.low, 34, 42, blur=2.5)
    _scatter_lights(canvas, scheme.light, 30, 26, blur=1)


def wet_window(canvas: Canvas, scheme: Scheme) -> None:
    canvas.gradient(scheme.sky)
    canvas.wash(scheme.top, canvas.noise(7, 3, 2) * 0.5 + 0.2)
    _scatter_lights(canvas, scheme.light, 12, 44, blur=9)
    drops = [(canvas.anywhere(), 1.5 + 7 * canvas.between(0, 1) ** 4) for _ in range(520)]
    with canvas.pen(scheme.ink, blur=0.6) as pen:
        for (x, y), radius in drops:
            if radius > 7:
                trail = [(x + canvas.between(-2, 2), y - up) for up in range(0, 200, 14)]
                pen.line(trail, 3.5, 0.3)
            pen.disc((x, y), radius, 0.7, stretch=1.25)
    with canvas.pen(mix(scheme.low, WHITE, 0.5), blur=0.6) as pen:
        for (x, y), radius in drops:
            pen.disc((x, y + radius * 0.5), radius * 0.65, 0.8, stretch=0.8)
    canvas.vignette(scheme.ink, 0.6)


def hearts(canvas: Canvas, scheme: Scheme) -> None:
    canvas.gradient([scheme.top, scheme.ink])
    canvas.glow(scheme.middle, canvas.anywhere(200, 400), 260)
    for depth, colour in enumerate((scheme.middle, scheme.low, scheme.light)):
        with canvas.pen(colour, blur=5 - depth * 2) as pen:
            for _ in range(16):
                radius = canvas.between(14, 70 - depth * 14)
                draw_heart(pen, canvas.anywhere(), radius, canvas.between(0.4, 0.9))
    canvas.specks(scheme.light, 120, 2.5)


def fireworks(canvas: Canvas, scheme: Scheme) -> None:
    canvas.gradient([scheme.top, mix(scheme.top, scheme.middle, 0.25)])
    for x, colour in zip((150, 610, 290, 450), scheme.accents, strict=True):
        centre, radius = (x, canvas.between(120, 330)), canvas.between(120, 190)
        with canvas.pen(mix(colour, WHITE, 0.4), halo=colour) as pen:
            for _ in range(110):
                angle, reach = canvas.between(0, 2 * np.pi), radius * canvas.between(0.3, 1)
                points = [polar(centre, reach * step / 6, angle) for step in range(3, 7)]
                trail = [(px, py + step**2 * 1.4) for step, (px, py) in enumerate(points)]
                pen.line(trail, 1, 0.75)
                pen.disc(trail[-1], 1.8)
    canvas.land(mix(scheme.top, (0, 0, 0), 0.6), canvas.skyline(540, 8, 0.5))


def _plant_pines(canvas: Canvas, scheme: Scheme) -> None:
    ground = canvas.skyline(525, 16, 0.4)
    canvas.land(scheme.ink, ground)
    with canvas.pen(scheme.ink) as pen:
        for x, y in ground[::6]:
            draw_pine(pen, (x, y + 8), canvas.between(25, 50 + abs(x - WIDTH / 2) / 3))


def _scatter_lights(canvas: Canvas, colour: Colour, count: int, radius: float, blur: float) -> None:
    # Two passes, so that overlapping discs show through each other.
    for _ in range(2):
        with canvas.pen(colour, blur) as pen:
            for _ in range(count // 2):
                size = radius * canvas.between(0.5, 1)
                pen.disc(canvas.anywhere(), size, canvas.between(0.15, 0.65))
