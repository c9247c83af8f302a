"""From pixels to features, the same way for the library and for a photo that someone sends."""

import numpy as np
from PIL import Image

from core.analysis.looks import detail_of
from core.analysis.mood import fill_in_moods
from core.analysis.pictures import FEATURES, Pictures, quantised
from core.imaging.decoding import flatten
from core.imaging.palette import SIGNATURE_COLOURS, signature
from core.imaging.sketches import SKETCH_SIDE
from core.models.encoders import PictureEncoder
from core.models.store import PICTURE_MODEL

ANALYSIS_SIZE = 512
"""Pictures are decoded to this size for analysis and for their previews."""


class Analyser:
    """Computes a picture's palette, sketch, embedding and moods."""

    def __init__(self, encoder: PictureEncoder | None) -> None:
        self._encoder = encoder
        self.model = PICTURE_MODEL if encoder else ""

    def prepare(self) -> None:
        """Does any first-run download now, rather than in the middle of other work."""
        if self._encoder:
            self._encoder.folder()

    def __call__(self, image: Image.Image) -> Pictures:
        flat = flatten(image)
        palette = signature(image)
        missing = SIGNATURE_COLOURS - len(palette)
        features = np.zeros(1, FEATURES)
        features["rgb"] = [swatch.rgb for swatch in palette] + [palette[0].rgb] * missing
        features["shares"] = [swatch.share for swatch in palette] + [0] * missing
        sketch = flat.convert("L").resize((SKETCH_SIDE, SKETCH_SIDE), Image.Resampling.BOX)
        features["sketch"] = np.asarray(sketch).ravel()
        features["detail"] = detail_of(flat)
        vector = self._encoder(flat) if self._encoder else np.empty(0, np.float32)
        picture = Pictures(np.zeros(1, np.intp), features, quantised(vector[np.newaxis]))
        fill_in_moods(picture)
        return picture
