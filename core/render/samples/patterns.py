"""Flat designs: parties, textiles and posters."""

import numpy as np

from core.render.samples.canvas import HEIGHT, WHITE, WIDTH, Canvas, Scheme, mix, polar


def confetti(canvas: Canvas, scheme: Scheme) -> None:
    canvas.gradient([scheme.top, mix(scheme.top, scheme.middle, 0.12)])
    for colour in scheme.accents:
        with canvas.pen(colour) as pen:
            for _ in range(48):
                start = canvas.anywhere()
                end = polar(start, canvas.between(8, 26), canvas.between(0, 7))
                pen.line([start, end], canvas.between(4, 12))
                pen.disc(canvas.anywhere(), canvas.between(2, 7))
            for _ in range(3):
                start, angle = canvas.anywhere(), canvas.between(0, 7)
                for step in range(130):
                    pen.disc(polar(polar(start, step, angle), 11, step / 6), 2.6)


def balloons(canvas: Canvas, scheme: Scheme) -> None:
    canvas.gradient([scheme.top, mix(scheme.top, WHITE, 0.7)])
    canvas.wash(WHITE, canvas.noise(4, 6) * 0.8)
    spots = canvas.random.permutation(20).reshape(4, 5).tolist()
    for layer, (colour, cells) in enumerate(zip(scheme.accents, spots, strict=True)):
        radius = 36 + layer * 6
        centres = [
            polar((80 + cell % 5 * 152, 70 + cell // 5 * 130), 40, canvas.between(0, 7))
            for cell in cells
        ]
        with canvas.pen(colour) as pen:
            for x, y in centres:
                knot = y + radius * 1.2
                pen.line([(x + 5 * np.sin(d / 18), knot + d) for d in range(0, 140, 7)], 1, 0.7)
                pen.disc((x, y), radius, 0.95, stretch=1.2)
                pen.polygon([(x, knot - 4), (x + 6, knot + 8), (x - 6, knot + 8)])
        with canvas.pen(WHITE, blur=4) as pen:
            for centre in centres:
                pen.disc(polar(centre, radius * 0.66, -2.2), radius / 6, 0.7, stretch=1.5)


def knit(canvas: Canvas, scheme: Scheme) -> None:
    canvas.gradient([mix(scheme.top, (0, 0, 0), 0.5)] * 2)
    rows, columns = np.mgrid[: HEIGHT // 16 + 2, : WIDTH // 20 + 1]
    half = int(canvas.random.integers(3, 6))
    diamonds = abs(columns % (2 * half) - half) + abs(rows % 13 - 6)
    yarns = np.select(
        [rows % 13 == 0, diamonds < 2, diamonds == half, diamonds == half + 1], [1, 2, 3, 4]
    )
    for yarn, colour in enumerate((scheme.top, *scheme.accents)):
        with canvas.pen(colour, blur=0.7) as pen:
            for row, column in np.argwhere(yarns == yarn).tolist():
                x, y = column * 20, row * 16 - 16
                for side in (-1, 1):
                    leg = [(9, -4), (9.5, 5), (6, 13), (1, 19), (0.5, 10), (4, 1)]
                    pen.polygon([(x + side * a, y + b) for a, b in leg], canvas.between(0.78, 1))
    canvas.vignette(mix(scheme.top, (0, 0, 0), 0.6), 0.45)


def weave(canvas: Canvas, scheme: Scheme) -> None:
    canvas.gradient([scheme.top] * 2)
    start = 0.0
    for colour, width in zip(scheme.accents, (64, 24, 40, 8), strict=True):
        start += canvas.between(4, 20)
        with canvas.pen(colour) as pen:
            stripes = np.arange(start - 192, WIDTH, 192).tolist()
            for edge in stripes:
                pen.box(edge, 0, width, HEIGHT, 0.55)
                pen.box(0, edge, WIDTH, width, 0.55)
            for left in stripes:
                for top in stripes:
                    pen.box(left, top, width, width)
        start += width
    with canvas.pen(scheme.top) as pen:
        for x in range(-HEIGHT, WIDTH, 7):
            pen.line([(x, HEIGHT), (x + HEIGHT, 0)], 1.8, canvas.between(0.25, 0.45))


def poster(canvas: Canvas, scheme: Scheme) -> None:
    canvas.gradient([scheme.top] * 2)
    side = 176
    for colour, cells in zip(
        scheme.accents, canvas.random.permutation(12).reshape(4, 3).tolist(), strict=True
    ):
        with canvas.pen(colour) as pen:
            for shape, cell in enumerate(cells):
                left, top = 32 + cell % 4 * side, 24 + cell // 4 * side
                centre = (left + side / 2, top + side / 2)
                turn = int(canvas.random.integers(4)) * np.pi / 2
                corner = polar(centre, side / np.sqrt(2), turn + np.pi * 1.25)
                if shape == 0:
                    pen.box(left, top, side, side)
                    pen.disc(centre, side / 3, 0)
                else:
                    arc = np.linspace(turn, turn + np.pi / 2, 40 if shape == 1 else 2)
                    pen.polygon([corner, *(polar(corner, side, angle) for angle in arc)])


def shards(canvas: Canvas, scheme: Scheme) -> None:
    canvas.gradient([scheme.top] * 2)
    centre = (canvas.between(250, 520), canvas.between(220, 360))
    canvas.glow(scheme.middle, centre, 220, 1)
    for colour, count in zip(scheme.accents, (46, 30, 26, 12), strict=True):
        with canvas.pen(colour) as pen:
            for _ in range(count):
                angle, near = canvas.between(0, 2 * np.pi), canvas.between(5, 170)
                far, spread = near + canvas.between(120, 480), canvas.between(0.02, 0.13)
                corners = [(near, angle), (far, angle), (far * 0.65, angle + spread)]
                pen.polygon(polar(centre, reach, bearing) for reach, bearing in corners)
