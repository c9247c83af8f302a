"""Runs a prepared graph on onnxruntime, and checks it against float32."""

from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import onnxruntime

from lexicon.errors import MoodlensError, Problem
from lexicon.mood import Floats

MIN_COSINE = 0.99
"""The least agreement with float32 at which a graph counts as right."""

# One arena of working memory for all graphs, which seldom run at once, takes 30 MB less than three.
# It starts in one piece and is cut exactly, so that few of its pages are ever touched.
onnxruntime.create_and_register_allocator(
    onnxruntime.OrtMemoryInfo(
        "Cpu", onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    ),
    onnxruntime.OrtArenaCfg(
        {"initial_chunk_size_bytes": 32 << 20, "max_dead_bytes_per_chunk": 4096}
    ),
)


class Session:
    """One graph, which runs on its caller's thread. Many threads may use it at once."""

    def __init__(self, graph: Path) -> None:
        self._graph = graph
        self._trial = graph.with_suffix(".trial.npz")
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # Planning ahead saves no time, as merged tokens change the shapes, and keeps 12 MB more.
        options.enable_mem_pattern = False
        # Nor does holding a buffer for a later tensor of its shape, which keeps 6 MB more.
        options.enable_mem_reuse = False
        options.add_session_config_entry("session.use_env_allocators", "1")
        # Weights stay out of the arena, which never gives memory back.
        options.add_session_config_entry("session.use_device_allocator_for_initializers", "1")
        options.log_severity_level = 3
        try:
            self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no narrower base.
            raise self._damaged() from error

    @property
    def precision(self) -> str:
        return str(self._session.get_modelmeta().custom_metadata_map["precision"])

    def embed(self, tokens: Floats) -> Floats:
        embedding: Floats = self._session.run(None, {"input": tokens})[0].ravel()
        return embedding / np.linalg.norm(embedding)

    def record_trial(self, tokens: Floats) -> None:
        """Saves an input and its output beside the graph, for `agreement` to compare with."""
        np.savez(self._trial, tokens=tokens, embedding=self.embed(tokens))

    def agreement(self) -> float:
        """The cosine between the recorded output and this graph's, on this processor."""
        try:
            with np.load(self._trial) as trial:
                return float(self.embed(trial["tokens"]) @ trial["embedding"])
        except (OSError, EOFError, ValueError, BadZipFile) as error:
            raise self._damaged() from error

    def _damaged(self) -> MoodlensError:
        return Problem("model_unloadable", path=self._graph.parent)
