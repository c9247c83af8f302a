"""Measurements, each run as `python -m benchmarks.NAME DATA_FOLDER`."""

import os

# As in the `moodlens` program. Idle BLAS threads spin, which would count as processor time.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
