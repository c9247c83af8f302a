"""Filter phrases through the conversation, on a family's library that is made from the gallery.

Usage: python -m benchmarks.family GALLERY

The library has eight events, with dates and positions in EXIF, Takeout sidecars and file names. A
case counts if exactly the right pictures come back, or if words that are no filter give none.
"""

import csv
import json
import sys
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from PIL.ExifTags import IFD, Base

from benchmarks.tables import print_table
from bot.conversation.messages import Message
from bot.conversation.router import Conversation
from bot.conversation.services import Services
from bot.people.access import Sender
from bot.settings import Settings
from lexicon.script import language_of

CASES = Path(__file__).parent / "cases" / "filters.csv"


@dataclass(frozen=True)
class Event:
    folder: str
    day: date | None
    position: tuple[float, float] | None
    source: str
    caption: str = ""


LAST_YEAR = date.today().year - 1
EVENTS = {
    "sanya": Event("2019/2019-07 Hainan", date(2019, 7, 12), (18.25, 109.51), "exif"),
    "wedding": Event("2019/Wedding", date(2019, 10, 5), (31.23, 121.47), "takeout"),
    "paris": Event("2021/Easter", date(2021, 4, 3), (48.857, 2.35), "exif"),
    "festival": Event("老家", date(2024, 2, 10), (39.9, 116.4), "takeout", "外婆的生日晚饭"),
    "kyoto": Event("Camera", date(LAST_YEAR, 7, 20), (35.01, 135.77), "exif"),
    "oslo": Event("Camera", date(2022, 12, 25), (59.91, 10.75), "takeout", "Mia on her sledge"),
    "chat": Event("WhatsApp", date(2023, 1, 2), None, "name"),
    "scans": Event("Scans", None, None, "none"),
}


def build(gallery: Path, root: Path) -> dict[str, str]:
    """Writes the library, and maps each file's name to its event and shape, as in "paris.v"."""
    sources, labels = (path for path in sorted(gallery.iterdir()) if path.suffix != ".csv"), {}
    for name, event in EVENTS.items():
        for shape, size in (("w", (800, 600)), ("v", (600, 800))):
            stem = f"IMG-{event.day:%Y%m%d}-WA00" if event.source == "name" else "IMG_10"
            path, exif = root / event.folder / f"{stem}{len(labels):02}.jpg", Image.Exif()
            path.parent.mkdir(parents=True, exist_ok=True)
            if event.day and event.position:
                noon = datetime(*event.day.timetuple()[:3], 12, tzinfo=UTC)
                north, east = event.position
                if event.source == "exif":
                    exif.get_ifd(IFD.Exif)[Base.DateTimeOriginal] = f"{noon:%Y:%m:%d %H:%M:%S}"
                    gps = {1: "N", 2: (north, 0, 0), 3: "E", 4: (east, 0, 0)}
                    exif.get_ifd(IFD.GPSInfo).update(gps)
                else:
                    moment = noon - timedelta(hours=east / 15)
                    record = {
                        "description": event.caption,
                        "photoTakenTime": {"timestamp": str(int(moment.timestamp()))},
                        "geoData": {"latitude": north, "longitude": east},
                    }
                    Path(f"{path}.json").write_text(json.dumps(record))
            with Image.open(next(sources)) as image:
                image.convert("RGB").resize(size).save(path, exif=exif)
            labels[path.name] = f"{name}.{shape}"
    return labels


def main(gallery: Path) -> None:
    with TemporaryDirectory() as scratch, CASES.open(encoding="utf-8") as file:
        labels = build(gallery, root := Path(scratch, "Photos"))
        services = Services.open(Settings(home=Path(scratch, "home")))
        services.app.indexer.index(services.app.library.folders.add(root))
        conversation, owner = Conversation(services), Sender(services.access.host)
        marks: dict[str, list[bool]] = {"en": [], "zh": []}
        for case in csv.DictReader(file):
            for text in ("start over", *case["messages"].split(" > ")):
                reply = conversation.respond(Message(owner, 1, text))
            found = {labels[each.path.name] for each in reply.pictures if each.path}
            parts = case["shown"].split()
            wanted = {one for one in labels.values() if any(part in one for part in parts)}
            right = (
                bool(found) and not reply.filters if parts == ["unfiltered"] else found == wanted
            )
            marks[language_of(case["messages"]) or "en"].append(right)
            if not right:
                print(f"{case['messages']}: {reply.intent}, {sorted(found)}", file=sys.stderr)
        rows = ((language, sum(own), len(own)) for language, own in marks.items())
        print_table(["Language", "Exactly the right pictures", "Of"], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
