"""From Enter to tiles in a real browser: python -m benchmarks.tiles DATA_FOLDER"""

import sys
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

from benchmarks.libraries import enlarged
from benchmarks.replies import LARGE
from benchmarks.serving import served
from benchmarks.tables import print_table
from tests.browser import find_chromium

WINDOW = {"width": 1440, "height": 900}
PAUSE_MILLISECONDS = 1500
"""For the page to finish growing, as it would while someone looks at it."""
MOODS = ("calm", "eerie", "festive", "cosy", "lonely", "浪漫", "宁静", "elegant", "gloomy", "欢快")
SUBJECTS = ("harbour", "kitchen", "forest", "street", "garden", "lake", "horse", "door", "雪", "桥")
MESSAGES = {
    "A mood": MOODS,
    "A follow-up": ("warmer", "darker", "more", "colder", "brighter") * 2,
    "A mood and a new subject": tuple(map(" ".join, zip(MOODS, SUBJECTS, strict=True))),
}
# A task that is queued in an animation frame runs once that frame is drawn.
_WATCH = """() => { window.timing = new Promise((resolve) => {
  const drawn = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const stage = document.querySelector("#stage");
  let start;
  addEventListener("keydown", (event) => (start = event.timeStamp), { once: true, capture: true });
  new MutationObserver(async (_, observer) => {
    observer.disconnect();
    const loaded = Promise.all([...stage.querySelectorAll("img")].map((image) => image.decode()));
    const tiles = await drawn().then(() => performance.now() - start);
    await loaded;
    resolve([tiles, performance.now() - start]);
  }).observe(stage, { childList: true });
}); }"""


def milliseconds(page: Page, text: str) -> list[float]:
    """Until the first nine tiles are drawn, and until all their pictures are decoded."""
    page.wait_for_timeout(PAUSE_MILLISECONDS)
    page.fill("#text", text)
    page.evaluate(_WATCH)
    page.keyboard.press("Enter")
    return page.evaluate("window.timing")


def main(gallery: Path) -> None:
    with served(enlarged(gallery, LARGE)) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(playwright))
        page = browser.new_page(viewport=WINDOW)
        page.goto(str(server.client.base_url))
        page.wait_for_selector(".mood")
        page.wait_for_selector("#indexing", state="hidden", timeout=0)
        rows = []
        for name, texts in MESSAGES.items():
            tiles, pictures = np.array([milliseconds(page, text) for text in texts]).T
            figures = np.median(tiles), tiles.max(), np.median(pictures)
            rows.append([name, *map(round, figures)])
    print_table(["ms", "Tiles, median", "Tiles, slowest", "Pictures, median"], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1], "gallery"))
