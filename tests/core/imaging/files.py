"""Makes RAW, Photoshop and other picture files, which no library at hand writes."""

import io
import struct

import numpy as np
import tifffile
from PIL import Image

CARD = (216, 52, 44), (44, 156, 74), (232, 176, 48)
TAKEN = "2019:07:14 10:30:00"


def card(width=640, height=480):
    """Three upright stripes, of 50, 30 and 20%."""
    row = np.repeat(np.uint8(CARD), [width // 2, width * 3 // 10, width // 5], axis=0)
    return np.tile(row, (height, 1, 1))


def stripes(image):
    """The colours in the middle of the card's stripes."""
    places = ((int(image.width * x), image.height // 2) for x in (0.25, 0.65, 0.9))
    return np.array([image.convert("RGB").getpixel(place) for place in places])


def linear(levels):
    signal = np.asarray(levels) / 255
    return np.where(signal > 0.04045, ((signal + 0.055) / 1.055) ** 2.4, signal / 12.92)


def saved(pixels, format="JPEG", **options):
    file = io.BytesIO()
    image = pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)
    image.save(file, format, **({"quality": 95} | options))
    return file.getvalue()


def tiff(samples, **options):
    file = io.BytesIO()
    tifffile.imwrite(file, samples, **({"photometric": "rgb"} | options))
    return file.getvalue()


def exif(main=None, **directories):
    tags = Image.Exif()
    tags.update(main or {})
    tags.update({{"sub": 0x8769, "gps": 0x8825}[name]: ifd for name, ifd in directories.items()})
    return tags.tobytes()


def box(name, *parts):
    return struct.pack(">I4s", 8 + sum(map(len, parts)), name) + b"".join(parts)


def dng(preview=None, orientation=1):
    """A mosaic of the card from a sensor that sees sRGB, with a JPEG preview if one is given."""
    light = linear(card(1280, 960)) * 65535
    mosaic = light[..., 1].copy()
    mosaic[::2, ::2], mosaic[1::2, 1::2] = light[::2, ::2, 0], light[1::2, 1::2, 2]
    return dng_of(mosaic.astype(np.uint16), preview, orientation)


def dng_of(mosaic, preview=None, orientation=1):
    file = io.BytesIO()
    from_xyz = 32406, -15372, -4986, -9689, 18758, 415, 557, -2040, 10570
    main = [
        (271, "s", 0, "Maker"),
        (272, "s", 0, "One"),
        (274, "H", 1, orientation),
        (50706, "B", 4, (1, 4, 0, 0)),
        (50721, "2i", 9, [part for value in from_xyz for part in (value, 10000)]),
        (50728, "2I", 3, (1,) * 6),
        (50778, "H", 1, 21),
    ]
    with tifffile.TiffWriter(file) as writer:
        first = {"subfiletype": 1, "subifds": 1, "extratags": main, "metadata": None}
        if preview is None:
            writer.write(np.zeros((96, 128, 3), np.uint8), **first)
        else:
            writer.write(preview, rowsperstrip=len(preview), **first)
        pattern = [(33421, "H", 2, (2, 2)), (33422, "B", 4, (0, 1, 1, 2))]
        writer.write(mosaic, photometric=32803, extratags=pattern, metadata=None)
    if preview is not None:  # tifffile alone cannot write JPEG.
        file.seek(0)
        page, jpeg = tifffile.TiffFile(file).pages.first, saved(preview)
        for name, value in ("Compression", 7), ("StripByteCounts", len(jpeg)):
            page.tags[name].overwrite(value)
        file.seek(page.dataoffsets[0])
        file.write(jpeg)
    return file.getvalue()


def nef(preview, orientation=1):
    """A TIFF that points to a camera's preview, after a thumbnail that is black."""
    jpeg, thumbnail = saved(preview), saved(np.zeros((120, 160, 3), np.uint8))
    tags = {271: "Maker", 274: orientation, 513: 400, 514: len(thumbnail)}
    return exif(tags, sub={36867: TAKEN})[6:].ljust(400, b"\0") + thumbnail + jpeg


def cr3(preview, orientation=1):
    directories = {
        b"CMT1": {256: 6000, 257: 4000, 271: "Canon", 272: "Canon EOS R", 274: orientation},
        b"CMT2": {36867: TAKEN},
        b"CMT4": {1: "N", 2: (48.0, 30.0, 0.0), 3: "E", 4: (2.0, 15.0, 0.0)},
    }
    parts = [box(name, exif(tags)[6:]) for name, tags in directories.items()]
    tags = box(b"uuid", bytes.fromhex("85c0b687820f11e08111f4ce462b6a48"), *parts)
    return box(b"ftyp", b"crx \0\0\0\1crx isom") + box(b"moov", tags) + box(b"mdat", saved(preview))


def raf(preview, orientation=1):
    jpeg = saved(preview, exif=exif({271: "FUJIFILM", 274: orientation}, sub={36867: TAKEN}))
    table = struct.pack(">IHHHH", 1, 0x111, 4, 4000, 6000)
    places = struct.pack(">IIII", 160, len(jpeg), 160 + len(jpeg), len(table))
    return (b"FUJIFILMCCD-RAW 0201".ljust(84, b"\0") + places).ljust(160, b"\0") + jpeg + table


def psd(samples, mode=3, *, packed=False, large=False, layers=0, resources=None):
    """`layers` is their count, which is negative if the first extra channel is transparency."""
    height, width, channels = samples.shape
    length = ">Q" if large else ">I"
    blocks = b"".join(
        struct.pack(">4sHHI", b"8BIM", number, 0, len(data)) + data + bytes(len(data) % 2)
        for number, data in (resources or {}).items()
    )
    section = struct.pack(length, 2) + struct.pack(">hI", layers, 0) if layers else b""
    planes = np.moveaxis(samples, 2, 0).astype(samples.dtype.newbyteorder(">"))
    rows = [row.tobytes() for plane in planes for row in plane]
    if packed:
        runs = [[row[at : at + 128] for at in range(0, len(row), 128)] for row in rows]
        rows = [b"".join(bytes([len(run) - 1]) + run for run in row) for row in runs]
        rows.insert(0, np.array(list(map(len, rows)), ">u4" if large else ">u2").tobytes())
    depth = 8 * samples.itemsize
    head = struct.pack(">4sH6xHIIHHI", b"8BPS", 1 + large, channels, height, width, depth, mode, 0)
    parts = struct.pack(">I", len(blocks)), blocks, struct.pack(length, len(section)), section
    return b"".join([head, *parts, struct.pack(">H", packed), *rows])
