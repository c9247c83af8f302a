"""A folder as another process leaves it in the middle of a long run."""

from contextlib import contextmanager
from unittest.mock import Mock, patch

from core.indexing import progress


@contextmanager
def half_indexed(app, folder):
    """1,200 of 5,000 files in two minutes, which leaves about 7."""
    records = progress.ProgressRecords(app.library)
    with records.lock(folder):
        with patch.object(progress, "time", Mock(monotonic=iter([1000, 1120]).__next__)):
            record = records.recorder(folder)
            record(0, 5000)
            record(1200, 5000)
        yield
        records.finish(folder)
