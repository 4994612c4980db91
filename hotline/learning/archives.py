"""A model as one file: a zip of its manifest and weights. It is stored as it is exported."""

import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from classifiers import labelling
from classifiers.errors import ClassifierError
from hotline.learning.models import ModelVersion
from hotline.vault.files import IncomingFile
from hotline.vault.stores import CHUNK_BYTES

LARGEST_MANIFEST = 4 * 1024**2
LARGEST_WEIGHTS = 4 * 1024**3


def packed(model: labelling.Model) -> Iterator[bytes]:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as file:
        labelling.save(model, folder)
        with zipfile.ZipFile(file, "w") as archive:
            for name in labelling.MODEL_FILES:
                archive.write(Path(folder, name), name)
        file.seek(0)
        yield from iter(lambda: file.read(CHUNK_BYTES), b"")


def store(version: ModelVersion, chunks: Iterable[bytes]) -> None:
    incoming = IncomingFile.of(chunks)
    version.hold(incoming.keep(), incoming.sha256)


def unpacked(chunks: Iterable[bytes], encoder: labelling.Encoder) -> labelling.Model:
    limits = dict(zip(labelling.MODEL_FILES, (LARGEST_MANIFEST, LARGEST_WEIGHTS), strict=True))
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as file:
        file.writelines(chunks)
        try:
            with zipfile.ZipFile(file) as archive:
                # A folder that someone zipped by hand has its name before the files'.
                members = {Path(each.filename).name: each for each in archive.infolist()}
                for name, limit in limits.items():
                    if members[name].file_size > limit:
                        raise ClassifierError(f"Its {name} is over {limit // 1024**2:,} MB.")
                    with archive.open(members[name]) as source, Path(folder, name).open("wb") as to:
                        shutil.copyfileobj(source, to)
        except (zipfile.BadZipFile, KeyError, RuntimeError, zlib.error) as error:
            raise ClassifierError("The file is not an Amparo model, or is damaged.") from error
        try:
            return labelling.load(folder, encoder=encoder)
        except ClassifierError as error:
            raise type(error)(str(error).replace(folder, "in the archive")) from error
