"""The two neural models: built from their publishers' weights, run on onnxruntime."""

import os

# Unless told so before it is imported, onnxruntime sends usage events to its maker.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
