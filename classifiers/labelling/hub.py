"""Find a pretrained model's files, in a local folder or in the hub's cache."""

import hashlib
import os
from pathlib import Path

from classifiers.errors import ClassifierError

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LARGER_ENCODER = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
MULTILINGUAL_BERT = "google-bert/bert-base-multilingual-cased"
REVISIONS = {
    DEFAULT_ENCODER: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    LARGER_ENCODER: "4328cf26390c98c5e3c738b4460a05b95f4911f5",
    MULTILINGUAL_BERT: "3f076fdb1ab68d5b2880cb87a0886f315b8146f8",
}
FILES = ("config.json", "tokenizer.json", "model.safetensors")


class EncoderMissing(ClassifierError):
    """The encoder is not on this machine, and could not or may not be downloaded."""


class Checkpoint:
    """A hub model's name or a folder's path, and the revision that is wanted of it."""

    def __init__(self, name: str, revision: str | None = None) -> None:
        self.is_local = Path(name).is_dir()
        self.name = str(Path(name).resolve()) if self.is_local else name
        self._revision = revision or REVISIONS.get(name)
        if self.is_local:
            self._revision = _digest(Path(name))
            if revision not in (None, self._revision):
                raise ClassifierError(f"The encoder in {name} is not the one the model needs.")

    @property
    def revision(self) -> str:
        """The hub's commit or, for a folder, a digest of its files."""
        self._revision = self._revision or self.folder().name
        return self._revision

    def folder(self, *, download: bool = False) -> Path:
        if self.is_local:
            return Path(self.name)
        if Path(self.name).is_absolute() or self.name.startswith("."):
            raise EncoderMissing(f"The encoder's folder {self.name} does not exist.")
        try:
            return self._fetch(local_files_only=True)
        except EncoderMissing:
            if not download:
                raise
        return self._fetch(local_files_only=False)

    def _fetch(self, *, local_files_only: bool) -> Path:
        from huggingface_hub import hf_hub_download

        try:
            for file in FILES:
                path = hf_hub_download(
                    self.name, file, revision=self._revision, local_files_only=local_files_only
                )
        # The hub's client passes on the errors of whichever HTTP library it uses.
        except Exception as error:
            if local_files_only:
                raise EncoderMissing(f"The encoder {self.name} is not downloaded yet.") from error
            raise EncoderMissing(
                f"Could not download {file} of the encoder {self.name}. "
                "Check its name and the connection, or use a local folder."
            ) from error
        return Path(path).parent


def cache_folder() -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_HUB_CACHE)


def _digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for name in FILES:
        if not (folder / name).is_file():
            raise EncoderMissing(f"The encoder's folder {folder} has no {name}.")
        with (folder / name).open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:40]
