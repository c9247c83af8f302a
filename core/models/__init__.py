"""The two neural models: built from their publishers' weights, run on onnxruntime."""
