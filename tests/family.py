"""Picture files with the dates, positions and sidecars that cameras and programs give them."""

import io
import json
from datetime import UTC, datetime

from PIL import Image
from PIL.ExifTags import IFD, Base

from tests.core.gather.web import picture

SANYA, PARIS = (18.25, 109.51), (48.857, 2.35)


def photo(path, seed, taken=None, position=None, size=(96, 72)):
    """Writes a picture, with its date ("2019-07-12 09:00") and position in EXIF."""
    exif = Image.Exif()
    if taken:
        stamp = datetime.fromisoformat(taken)
        exif.get_ifd(IFD.Exif)[Base.DateTimeOriginal] = f"{stamp:%Y:%m:%d %H:%M:%S}"
    if position:
        north, east = ((degrees, 0, 0) for degrees in position)
        exif.get_ifd(IFD.GPSInfo).update({1: "N", 2: north, 3: "E", 4: east})
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.open(io.BytesIO(picture(seed, size=size))).save(path, exif=exif)
    return path


def takeout(path, taken, caption=""):
    """Writes the sidecar that Google Takeout puts beside a picture."""
    seconds = int(datetime.fromisoformat(taken).replace(tzinfo=UTC).timestamp())
    record = {"description": caption, "photoTakenTime": {"timestamp": str(seconds)}}
    path.with_name(f"{path.name}.json").write_text(json.dumps(record), encoding="utf-8")


def keywords(path, *words):
    items = "".join(f"<rdf:li>{word}</rdf:li>" for word in words)
    path.with_suffix(".xmp").write_text(
        '<x:xmpmeta xmlns:x="adobe:ns:meta/" xmlns:dc="http://purl.org/dc/elements/1.1/">'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description>'
        f"<dc:subject><rdf:Bag>{items}</rdf:Bag></dc:subject></rdf:Description></rdf:RDF></x:xmpmeta>",
        encoding="utf-8",
    )
