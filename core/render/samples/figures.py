"""Things that stand in the scenes."""

import numpy as np

from core.render.samples.canvas import Canvas, Pen, Point, polar

UP = -np.pi / 2


def grow_branch(
    canvas: Canvas, pen: Pen, start: Point, angle: float, length: float, forks: int
) -> list[Point]:
    """Draws a forking branch and returns its joints."""
    width = 0.6 * 1.45**forks
    bend = polar(start, length / 2, angle + canvas.between(-0.18, 0.18))
    end = polar(start, length, angle)
    pen.line([start, bend, end], width)
    if width > 2:
        pen.disc(bend, width / 2)
        pen.disc(end, width / 2)
    joints = [end]
    for side in (-1, 1) if forks else ():
        turn = side * canvas.between(0.12, 0.68)
        shorter = length * canvas.between(0.62, 0.85)
        joints += grow_branch(canvas, pen, end, angle + turn, shorter, forks - 1)
    return joints


def draw_pine(pen: Pen, foot: Point, height: float) -> None:
    x, y = foot
    for tier in range(8):
        top, half = y - height * (1 - tier / 10), height * (0.04 + tier * 0.024)
        pen.polygon([(x, top), (x + half, top + height * 0.3), (x - half, top + height * 0.3)])


def draw_walker(pen: Pen, foot: Point, height: float) -> None:
    x, y = foot
    unit = height / 16
    coat = [(-1, 13.8), (1, 13.8), (2.1, 12.6), (2.5, 4.6), (-2.5, 4.6), (-2.1, 12.6)]
    pen.polygon((x + across * unit, y - up * unit) for across, up in coat)
    pen.disc((x, y - 14.8 * unit), 1.1 * unit, stretch=1.15)
    for side in (-1, 1):
        pen.line([(x + side * unit, y - 5 * unit), (x + side * unit * 0.7, y)], 1.2 * unit)


def draw_umbrella(pen: Pen, centre: Point, radius: float) -> None:
    x, y = centre
    arc = np.linspace(0, np.pi, 24)
    pen.polygon((x + radius * np.cos(a), y - radius * 0.55 * np.sin(a)) for a in arc)
    pen.line([(x, y - radius * 0.68), (x, y + radius)], 1.5)


def draw_birds(canvas: Canvas, pen: Pen, count: int) -> None:
    for _ in range(count):
        x, y, span = canvas.between(120, 650), canvas.between(60, 200), canvas.between(5, 12)
        wings = [(-1, -0.3), (-0.45, -0.45), (0, 0), (0.45, -0.55), (1, -0.45)]
        pen.line([(x + across * span, y + down * span) for across, down in wings], 1.5)


def draw_flower(pen: Pen, centre: Point, radius: float, turn: float) -> None:
    for petal in range(5):
        pen.disc(polar(centre, radius * 0.58, turn + petal * 2 * np.pi / 5), radius * 0.43)


def draw_heart(pen: Pen, centre: Point, radius: float, opacity: float) -> None:
    t = np.linspace(0, 2 * np.pi, 60)
    ups = (13 * np.cos(t) - 5 * np.cos(2 * t) - 2 * np.cos(3 * t) - np.cos(4 * t)) / 16
    outline = zip(centre[0] + radius * np.sin(t) ** 3, centre[1] - radius * ups, strict=True)
    pen.polygon(outline, opacity)
