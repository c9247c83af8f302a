"""Rebuilds core/palettes/concepts.npz: where each concept and its palette lie for the model."""

import numpy as np
from PIL import Image

from core.models.directions import unit
from core.models.encoders import PICTURE_SIDE, PictureEncoder, TextEncoder
from core.models.store import ModelStore
from core.palettes.concepts import KEY_SCALE, TABLE_FILE, concepts, fingerprint


def main() -> None:
    known, store = concepts(), ModelStore()
    encode, see = TextEncoder(store), PictureEncoder(store)
    english = [encode(names) for names in known.english]
    # A language's mean says only which language it is, and a sample of the names gives it.
    chinese = encode([names[0] for names in known.chinese[::3]])
    centres = np.array([np.concatenate(english).mean(axis=0), chinese.mean(axis=0)])
    meanings = unit(np.array([unit(vectors - centres[0]).mean(axis=0) for vectors in english]))

    side = (PICTURE_SIDE, PICTURE_SIDE)
    stripes = (Image.fromarray(colours[None]) for colours in known.colours)
    looks = np.array([see(image.resize(side, Image.Resampling.NEAREST)) for image in stripes])
    keys = np.rint((meanings + unit(looks - looks.mean(axis=0))) * KEY_SCALE).clip(-127, 127)
    np.savez_compressed(
        TABLE_FILE, keys=keys.astype(np.int8), centres=centres, fingerprint=fingerprint()
    )


if __name__ == "__main__":
    main()
