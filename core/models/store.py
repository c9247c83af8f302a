"""Where the prepared models live, and whether they are ready."""

from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

SIGLIP = "google/siglip2-base-patch16-224"
MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# Raise it when a change to the graphs changes their output: pictures are then embedded again.
REVISION = 1
PICTURE_MODEL = f"{SIGLIP}@{REVISION}"


def prepared_folder(model: str) -> Path:
    return user_cache_path("moodlens") / f"{Path(model).name}-{REVISION}"


@dataclass(frozen=True)
class ModelStore:
    source: Path | None = None
    """A folder of already downloaded models, used in place of the model hub."""

    def folder(self, model: str) -> Path:
        """The prepared model, which the first call downloads and builds."""
        folder = prepared_folder(model)
        if not folder.is_dir():
            from core.models.prepare import prepare

            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{folder}.lock"):
                if not folder.is_dir():
                    prepare(model, self.source, folder)
        return folder
