from pathlib import Path

import numpy as np
import onnxruntime

from lexicon.errors import MoodlensError
from lexicon.mood import Floats


class Session:
    """One graph, ready to run. Many threads may use it at once."""

    def __init__(self, graph: Path, threads: int = 1) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        try:
            self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no narrower base.
            raise MoodlensError(
                f"The prepared model in {graph.parent} cannot be loaded. "
                "Delete that folder, and it will be prepared again."
            ) from error

    def embed(self, tokens: Floats) -> Floats:
        embedding: Floats = self._session.run(None, {"input": tokens})[0].ravel()
        return embedding / np.linalg.norm(embedding)
