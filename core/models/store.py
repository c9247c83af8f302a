"""Where the prepared models live, and whether they are ready."""

from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from lexicon.errors import Problem

SIGLIP = "google/siglip2-base-patch16-224"
MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# Raise it when a change to the graphs changes pictures' embeddings: they are then made again.
REVISION = 2
PICTURE_MODEL = f"{SIGLIP}@{REVISION}"
# Raise it when the prepared files change in any way, and convert the last format if you can.
FORMAT = 3
UNTIDY = "untidy"
"""A file that a prepared folder holds until what it was made from has been deleted."""


def prepared_folder(model: str, version: int = FORMAT) -> Path:
    return user_cache_path("moodlens") / f"{Path(model).name}-{version}"


def superseded_folders(model: str) -> list[Path]:
    """Lists what earlier versions prepared, or began to."""
    earlier = (prepared_folder(model, version) for version in range(1, FORMAT))
    folders = (Path(f"{folder}{ending}") for folder in earlier for ending in ("", ".partial"))
    return [folder for folder in folders if folder.is_dir()]


@dataclass(frozen=True)
class ModelStore:
    """Finds the prepared models, and prepares them when they are first needed."""

    source: Path | None = None
    """A folder of already downloaded models, used in place of the model hub."""

    def folder(self, model: str) -> Path:
        """The prepared model, which the first call downloads and builds."""
        folder = prepared_folder(model)
        try:
            if not folder.is_dir():
                from core.models.prepare import prepare

                folder.parent.mkdir(parents=True, exist_ok=True)
                with FileLock(f"{folder}.lock"):
                    if not folder.is_dir():
                        prepare(model, self.source, folder)
        except OSError as error:
            raise Problem(
                "model_not_prepared", model=model, path=folder.parent, cause=error
            ) from error
        if (folder / UNTIDY).exists():
            from core.models.prepare import tidy

            tidy(model, folder)
        return folder
