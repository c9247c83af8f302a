"""Makes the screenshots, documents, posters and failed frames that benchmarks.clutter sorts."""

import base64
import io
import random
from collections.abc import Callable, Iterator
from pathlib import Path
from pydoc_data.topics import topics

import numpy as np
import pylopdf_fonts_zh_cn
from PIL import Image, ImageFilter
from playwright.sync_api import sync_playwright

from tests.browser import find_chromium

FONT = Path(pylopdf_fonts_zh_cn.__file__).with_name("NotoSansSC-Regular.otf")
ENGLISH = (  # noqa: SIM905
    "I feel so sad today|are you coming tonight?|haha that made me so happy|Mum says dinner at 7|"
    "so lonely without you|Order shipped|Battery|Notifications|Flight to Oslo, gate 12|ok|"
    "what a peaceful weekend|Can you send me the address|Total due|Privacy and security"
).split("|")
CHINESE = (  # noqa: SIM905
    "今天好难过|晚上一起吃饭吗|哈哈哈太开心了|妈妈说七点到家|一个人好孤独|订单已发货|电池|消息通知|"
    "好的|周末去哪里玩|把地址发我一下|合计金额|隐私与安全|支付成功"
).split("|")
PHONE, DESKTOP, PAPER = (390, 844), (1280, 800), (620, 877)


class Pages:
    """Random web pages of each kind, as HTML."""

    def __init__(self, seed: int, photos: list[Path]) -> None:
        self.random, self.photos = random.Random(seed), photos
        self.lines = self.random.choice([ENGLISH, CHINESE])
        self.dark = self.random.random() < 0.35
        self.accent = f"hsl({self.random.randrange(360)} 60% {35 if self.dark else 65}%)"

    def each(self, count: int, part: Callable[[], str]) -> str:
        return "".join(part() for _ in range(count))

    def line(self) -> str:
        return self.random.choice(self.lines)

    def prose(self, length: int) -> str:
        if self.lines is CHINESE:
            return self.each(length // 16, lambda: self.line() + "，")
        text = self.random.choice([text for text in topics.values() if len(text) > 4000])
        return text[400 : 400 + length].replace("<", " ")

    def photo(self) -> str:
        with Image.open(self.random.choice(self.photos)) as image:
            image.thumbnail((700, 700))
            image.convert("RGB").save(data := io.BytesIO(), "JPEG")
        return f"data:image/jpeg;base64,{base64.b64encode(data.getvalue()).decode()}"

    def bar(self) -> str:
        return (
            "<div style='padding:6px 16px'>9:41<span style='float:right'>5G ▮▮▮ 82%</span></div>"
            f"<div style='padding:12px;background:{self.accent}'>‹ &nbsp; {self.line()}</div>"
        )

    def chat(self) -> str:
        def bubble() -> str:
            side, fill = self.random.choice([("right", self.accent), ("left", "#8884")])
            return (
                f"<div style='text-align:{side};margin:14px'><span style='display:inline-block;"
                f"padding:10px;border-radius:14px;background:{fill}'>{self.line()}</span></div>"
            )

        return self.bar() + self.each(self.random.randint(4, 14), bubble)

    def settings(self) -> str:
        row = "<div style='padding:16px;border-bottom:1px solid #8885'>{}{}</div>"
        box = "<input type=checkbox checked style='float:right'>"
        return self.bar() + self.each(13, lambda: row.format(self.line(), box))

    def feed(self) -> str:
        post = (
            "<div style='padding:10px;height:130px'><img src='{}' width=130 height=120 "
            "style='float:left;margin-right:10px'><b>{}</b><p>{}</p>♡ 128 &nbsp; ↻ 12</div>"
        )
        return self.bar() + self.each(
            5, lambda: post.format(self.photo(), self.line(), self.line())
        )

    def article(self) -> str:
        links = self.each(12, lambda: f"<p><u>{self.line()}</u></p>")
        return (
            f"<div style='padding:18px;background:{self.accent}'>{self.line()} <input></div>"
            f"<div style='float:left;width:240px;padding:20px'>{links}</div><h1>{self.line()}</h1>"
            f"<img src='{self.photo()}' width=300 style='float:right'>"
            + self.each(4, lambda: f"<p>{self.prose(600)}</p>")
        )

    def table(self) -> str:
        def row() -> str:
            cells = self.each(6, lambda: f"<td>{self.random.uniform(0, 9999):.2f}")
            return f"<tr><td>{self.line()}{cells}"

        return f"<table border=1 width=100% cellspacing=0>{self.each(28, row)}</table>"

    def code(self) -> str:
        source = Path(random.__file__).read_text(encoding="utf-8").replace("<", "&lt;")
        return f"<pre>{source[self.random.randrange(20000) :][:2500]}</pre>"

    def document(self) -> str:
        return (
            f"<div style='padding:60px;font-size:12px;rotate:{self.random.uniform(-3, 3)}deg'>"
            f"<h2>{self.line()}</h2>{self.each(5, lambda: f'<p>{self.prose(450)}</p>')}</div>"
        )

    def receipt(self) -> str:
        item = "<div>{}<span style='float:right'>{:.2f}</span></div>"
        items = self.each(20, lambda: item.format(self.line(), self.random.uniform(1, 90)))
        return (
            "<div style='background:#754;padding:60px;height:100vh'><div style='background:#eee;"
            f"color:#222;padding:40px;rotate:{self.random.uniform(-6, 6)}deg'>{items}</div></div>"
        )

    def poster(self) -> str:
        art = self.random.choice([f"url({self.photo()}) center/cover"] * 2 + [self.accent])
        return (
            f"<div style='height:100vh;background:{art};color:white;text-align:center'>"
            f"<div style='font:bold 72px serif,Han;padding:90px 30px'>{self.line().upper()}</div>"
            f"<div style='font-size:150px'>{self.random.choice('●▲✺ ')}</div><h2>{self.line()}</h2>"
        )

    def styled(self, body: str) -> str:
        ground, ink = ("#16181c", "#e8e8e8") if self.dark else ("#f7f7f7", "#111")
        return (
            "<meta charset=utf-8><style>@font-face{font-family:Han;font-weight:100 900;"
            f"src:url({FONT.as_uri()})}}"
            f"body{{margin:0;font:16px 'Liberation Sans',Han;background:{ground};color:{ink}}}"
            f"</style>{body}"
        )


PAGES = {
    Pages.chat: PHONE,
    Pages.settings: PHONE,
    Pages.feed: PHONE,
    Pages.article: DESKTOP,
    Pages.table: DESKTOP,
    Pages.code: DESKTOP,
    Pages.document: PAPER,
    Pages.receipt: PAPER,
    Pages.poster: PAPER,
}


def draw_pages(folder: Path, photos: list[Path], seeds: range) -> None:
    """Saves one page of each kind for each seed, as KIND-SEED.png."""
    source = folder / "page.html"
    with sync_playwright() as playwright:
        program = find_chromium(playwright)
        page = playwright.chromium.launch(executable_path=program).new_page()
        for place, (draw, (width, height)) in enumerate(PAGES.items()):
            page.set_viewport_size({"width": width, "height": height})
            for seed in seeds:
                pages = Pages(seed * len(PAGES) + place, photos)
                source.write_text(pages.styled(draw(pages)), encoding="utf-8")
                page.goto(source.as_uri())
                page.evaluate("document.fonts.ready")
                page.screenshot(path=folder / f"{draw.__name__}-{seed}.png")
    source.unlink()


def failed_frames(photos: list[Path], seed: int) -> Iterator[tuple[str, Image.Image]]:
    """Simulates a lens cap, a shot in a pocket and a blown-out frame."""
    rng = np.random.default_rng(seed)
    with Image.open(photos[rng.integers(len(photos))]) as image:
        scene = image.convert("RGB").resize((800, 600))
    glow = np.asarray(scene.filter(ImageFilter.GaussianBlur(90))) / 255
    frames = {
        "cap": np.full(glow.shape, rng.uniform(0, 12)),
        "pocket": glow * rng.uniform(10, 45) * (1, rng.uniform(0.3, 0.8), rng.uniform(0.2, 0.7)),
        "blown": rng.uniform(238, 252) + np.asarray(scene) * rng.uniform(0.1, 0.5),
    }
    for name, frame in frames.items():
        noisy = frame + rng.normal(0, rng.uniform(1, 5), frame.shape)
        yield name, Image.fromarray(noisy.clip(0, 255).astype(np.uint8))
