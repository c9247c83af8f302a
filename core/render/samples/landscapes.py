"""Scenes of land, sea and weather."""

import numpy as np

from core.render.samples.canvas import HEIGHT, WHITE, WIDTH, Canvas, Point, Scheme, X, Y, mix, polar
from core.render.samples.figures import (
    UP,
    draw_birds,
    draw_flower,
    draw_heart,
    draw_pine,
    draw_umbrella,
    draw_walker,
    grow_branch,
)


def hills(canvas: Canvas, scheme: Scheme) -> None:
    canvas.gradient(scheme.sky, 300)
    canvas.glow(scheme.light, canvas.anywhere(120, 180), 130, 1)
    for layer in range(5):
        level = 235 + layer * 68
        colour = mix(scheme.middle, scheme.ink, 0.2 + layer / 5)
        canvas.land(colour, canvas.skyline(level, 34, 0.46))
        if layer < 4:
            canvas.wash(scheme.low, np.clip((Y - level + 10) / 130, 0, 0.8))


def sea(canvas: Canvas, scheme: Scheme, sun_between: tuple[int, int] = (230, 540)) -> None:
    horizon = int(canvas.between(320, 380))
    x, y = canvas.between(*sun_between), horizon - canvas.between(25, 70)
    canvas.gradient(scheme.sky, horizon)
    canvas.wash(mix(scheme.top, scheme.middle, 0.4), canvas.noise(3, 12) * 0.7)
    canvas.glow(scheme.light, (x, y), 100, 1)
    with canvas.pen(mix(scheme.light, WHITE, 0.6), blur=1) as pen:
        pen.disc((x, y), 30)
    canvas.reflect(horizon, scheme.ink)
    with canvas.pen(scheme.light, blur=0.6) as pen:
        for depth in (canvas.random.random(380) ** 1.5 * (HEIGHT - horizon)).tolist():
            length = canvas.between(4, 14 + depth / 5)
            left = x + canvas.random.normal(0, 12 + depth / 4) - length / 2
            pen.box(left, horizon + depth, length, depth / 200, canvas.between(0.2, 0.9))
    with canvas.pen(scheme.ink) as pen:
        draw_birds(canvas, pen, 4)


def couple(canvas: Canvas, scheme: Scheme) -> None:
    sea(canvas, scheme, sun_between=(490, 560))
    shore = canvas.skyline(535, 5, 0.3)
    x, y = shore[int(canvas.between(85, 115))]
    silhouette = mix(scheme.ink, (0, 0, 0), 0.6)
    canvas.land(silhouette, shore)
    with canvas.pen(silhouette) as pen:
        draw_walker(pen, (x - 34, y + 8), 220)
        draw_walker(pen, (x + 34, y + 8), 200)
        pen.disc((x + 37, y - 168), 17, stretch=1.4)
        pen.polygon([(x + 34, y - 170), (x + 80, y - 40), (x + 2, y - 40)])
    with canvas.pen(scheme.light, halo=scheme.light) as pen:
        draw_heart(pen, (x + 2, y - 262), 17, 1)


def boat(canvas: Canvas, scheme: Scheme) -> None:
    canvas.gradient(scheme.sky, 320)
    canvas.land(mix(scheme.middle, scheme.ink, 0.25), canvas.skyline(255, 30, 0.45))
    canvas.wash(scheme.low, np.clip((Y - 210) / 120 + canvas.noise(3, 8) * 0.2, 0, 0.9))
    canvas.reflect(320, scheme.middle)
    x, y = canvas.between(220, 550), 430
    with canvas.pen(scheme.ink) as pen:
        for side, opacity in ((1, 0.25), (-1, 1)):
            hull = [(-62, 18), (0, 12), (58, 16), (42, 0), (-42, 0)]
            pen.polygon(((x + across, y + side * up) for across, up in hull), opacity)
        draw_walker(pen, (x + 18, y), 62)
        pen.line([(x + 10, y - 52), (x + 66, y + 8)], 1.2)


def dunes(canvas: Canvas, scheme: Scheme) -> None:
    canvas.gradient([scheme.top, scheme.light], 260)
    for layer in range(4):
        crest = canvas.skyline(240 + layer * 78, 22 + layer * 7, 0.2)
        canvas.land(mix(scheme.low, scheme.middle, layer / 3), crest)
        peak = min(range(40, 200), key=lambda index: crest[index][1])
        x, y = crest[peak]
        spine = [(x + np.sin(d / 26) * (50 + d * 0.3) - d * 0.5, y + d) for d in range(360, 0, -6)]
        with canvas.pen(scheme.ink) as pen:
            pen.polygon([*crest[peak:], (WIDTH, HEIGHT), *spine], 0.35 + layer * 0.15)


def forest(canvas: Canvas, scheme: Scheme) -> None:
    canvas.gradient(scheme.sky)
    centre = canvas.between(300, 470)
    canvas.glow(scheme.light, (centre, 250), 170, 1)
    for layer, count in enumerate((7, 5, 2)):
        colour = mix(scheme.middle, scheme.ink, 0.35 + layer * 0.32)
        with canvas.pen(colour, blur=1.4 - layer * 0.7) as pen:
            for x in np.linspace(70, WIDTH - 70, count):
                foot = (x + canvas.between(-50, 50), 470 + layer * 55)
                lean = canvas.between(-0.15, 0.15)
                grow_branch(canvas, pen, foot, UP + lean, 95 + layer * 42, 6 + layer)
            if layer == 1:
                draw_walker(pen, (centre + 50, 500), 85)
        canvas.wash(scheme.middle, (Y - 310 - layer * 70) / 190 + canvas.noise(4, 8) * 0.12)
    canvas.vignette(scheme.ink, 0.9)


def lone_tree(canvas: Canvas, scheme: Scheme) -> None:
    canvas.gradient(scheme.sky, 460)
    canvas.wash(scheme.top, canvas.noise(3, 7) * 0.6 * (1 - Y / 500))
    ground = canvas.skyline(465, 10, 0.3)
    x, y = ground[int(canvas.between(70, 190))]
    with canvas.pen(scheme.ink) as pen:
        grow_branch(canvas, pen, (x, y + 5), UP, 62, 8)
        draw_birds(canvas, pen, 2)
    canvas.land(scheme.light, ground)
    canvas.wash(scheme.top, np.clip((Y - 460) / 300, 0, 1) * (1 + canvas.noise(4, 30) * 0.5))


def rain(canvas: Canvas, scheme: Scheme) -> None:
    x, kerb = canvas.between(230, 520), 420
    canvas.gradient(scheme.sky, kerb)
    with canvas.pen(scheme.top, blur=4) as pen:
        for left in range(0, WIDTH, 64):
            pen.box(left, canvas.between(120, 300), 60, HEIGHT, canvas.between(0.2, 0.55))
    canvas.glow(scheme.light, (x + 110, 130), 75, 1)
    with canvas.pen(scheme.ink) as pen:
        pen.line([(x + 150, kerb), (x + 150, 135), (x + 138, 116), (x + 110, 120)], 4)
        draw_walker(pen, (x, kerb), 128)
        draw_umbrella(pen, (x + 4, kerb - 128), 50)
    with canvas.pen(mix(scheme.light, WHITE, 0.6), halo=scheme.light) as pen:
        pen.disc((x + 110, 128), 11, stretch=0.7)
    canvas.reflect(kerb, scheme.top)
    _fall_rain(canvas, scheme)
    canvas.vignette(scheme.ink, 0.6)


def storm(canvas: Canvas, scheme: Scheme) -> None:
    start = (canvas.between(250, 520), 40.0)
    canvas.gradient(scheme.sky, 500)
    canvas.glow(scheme.light, (start[0], 150), 130)
    canvas.wash(scheme.ink, canvas.noise(5, 6, 5) * 0.55 + 0.75 - Y / 420)
    with canvas.pen(mix(scheme.light, WHITE, 0.7), halo=scheme.light) as pen:
        trunk = _lightning(canvas, start, -UP, 46)
        pen.line(trunk, 4)
        for joint in trunk[3:32:4]:
            fork = _lightning(canvas, joint, canvas.between(0.4, 2.7), int(canvas.between(8, 22)))
            pen.line(fork, 1.4, 0.85)
    canvas.land(scheme.ink, canvas.skyline(505, 18, 0.55))


def fire(canvas: Canvas, scheme: Scheme) -> None:
    canvas.gradient([scheme.ink, scheme.top])
    heat = Y / HEIGHT + canvas.noise(9, 3, 5) * 0.3 - np.abs(X / WIDTH - 0.5) * 0.3
    for colour, start in ((scheme.middle, 0.2), (scheme.low, 0.48), (scheme.light, 0.72)):
        canvas.wash(colour, (heat - start) * 4)
    canvas.specks(scheme.light, 260, 1.8)
    with canvas.pen(scheme.ink) as pen:
        for x in range(0, WIDTH, 30):
            draw_pine(pen, (x + canvas.between(0, 30), HEIGHT), canvas.between(50, 170))


def blossoms(canvas: Canvas, scheme: Scheme) -> None:
    canvas.gradient([scheme.top, scheme.middle])
    canvas.glow(scheme.light, canvas.anywhere(), 220, 0.35)
    with canvas.pen(scheme.ink) as pen:
        joints = grow_branch(canvas, pen, (-10, canvas.between(380, 520)), -0.5, 150, 6)
        joints += grow_branch(canvas, pen, (WIDTH + 10, 560), -2.7, 90, 4)
        joints += grow_branch(canvas, pen, (WIDTH + 10, 40), 2.8, 90, 4)
    joints = [polar(joint, canvas.between(0, 26), canvas.between(0, 7)) for joint in joints]
    for layer, colour in enumerate((scheme.low, mix(scheme.low, scheme.light, 0.6), scheme.light)):
        with canvas.pen(colour) as pen:
            for joint in joints[layer::3]:
                draw_flower(pen, joint, canvas.between(9, 20), canvas.between(0, 2))
    with canvas.pen(mix(scheme.low, scheme.ink, 0.3)) as pen:
        for joint in joints:
            pen.disc(joint, 2.6)
    canvas.specks(scheme.light, 90, 4)


def meadow(canvas: Canvas, scheme: Scheme) -> None:
    canvas.gradient([scheme.top, mix(scheme.top, WHITE, 0.8)], 300)
    canvas.wash(WHITE, canvas.noise(4, 8) * 1.3 - 0.2)
    canvas.land(mix(scheme.middle, scheme.top, 0.4), canvas.skyline(270, 16, 0.3))
    canvas.land(scheme.middle, canvas.skyline(305, 8, 0.2))
    canvas.wash(scheme.ink, (Y - 300) / 330)
    spots = [(canvas.between(0, WIDTH), canvas.between(0, 1) ** 2.4) for _ in range(480)]
    flowers = [((x, 315 + near * 260), 1.5 + near * 17) for x, near in spots]
    with canvas.pen(scheme.middle) as pen:
        for centre, radius in flowers:
            pen.line([centre, polar(centre, radius * 4, canvas.between(1.3, 1.8))], radius / 8)
    for colour, group in ((scheme.light, flowers[:140]), (scheme.low, flowers[140:])):
        with canvas.pen(colour) as pen:
            for centre, radius in group:
                draw_flower(pen, centre, radius, canvas.between(0, 2))
    with canvas.pen((110, 66, 20)) as pen:
        for centre, radius in flowers:
            pen.disc(centre, radius / 4)


def _fall_rain(canvas: Canvas, scheme: Scheme) -> None:
    with canvas.pen(mix(scheme.low, WHITE, 0.5)) as pen:
        for _ in range(700):
            start = canvas.anywhere(-30)
            end = polar(start, canvas.between(14, 46), 1.75)
            pen.line([start, end], 0.8, canvas.between(0.1, 0.45))


def _lightning(canvas: Canvas, start: Point, angle: float, steps: int) -> list[Point]:
    path = [start]
    for _ in range(steps):
        path.append(polar(path[-1], canvas.between(7, 20), angle + canvas.between(-1, 1)))
    return path
