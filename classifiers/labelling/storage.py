"""A model as a folder of two files: a manifest in JSON, and arrays. Loading runs no code."""

import hashlib
import json
import os
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from classifiers.errors import ClassifierError
from classifiers.labelling import embedding
from classifiers.labelling.calibration import Calibration
from classifiers.labelling.encoder import Encoder
from classifiers.labelling.examples import check_labels
from classifiers.labelling.familiarity import Familiarity
from classifiers.labelling.features import Space, Weights
from classifiers.labelling.hub import Checkpoint
from classifiers.labelling.linear import LinearScorer
from classifiers.labelling.model import Model
from classifiers.labelling.paper import import_scorer
from classifiers.labelling.wording import BUCKETS

FORMAT = 1
MANIFEST, WEIGHTS = MODEL_FILES = ("model.json", "weights.safetensors")
_LINEAR_PARTS = {
    "space": Space,
    "weights": Weights,
    "calibration": Calibration,
    "familiarity": Familiarity,
}

Arrays = dict[str, np.ndarray]


def holds_model(folder: Path) -> bool:
    """Whole or in part."""
    return any((folder / name).exists() for name in MODEL_FILES)


def check_destination(folder: Path) -> None:
    """Only a model of this kind may be replaced."""
    manifest = folder / MANIFEST
    if holds_model(folder) and not (manifest.is_file() and b'"schema"' in manifest.read_bytes()):
        raise ClassifierError(f"{folder} holds another kind of model. Choose another folder.")


def save(model: Model, folder: str | os.PathLike[str]) -> None:
    folder = Path(folder)
    manifest: dict[str, Any] = {
        "format": FORMAT,
        "method": model.method,
        "schema": {dimension: dict(labels) for dimension, labels in model.schema.items()},
        "examples": dict(model.examples),
        "starter_share": dict(model.starter_share),
    }
    arrays: Arrays = {}
    if model.linear:
        manifest["linear"], arrays = _take_apart(model.linear)
    if model.paper:
        manifest["paper"] = model.paper.describe()
        arrays |= model.paper.arrays()
    # An earlier model in the folder stays whole until the new one is fully written.
    unfinished = {name: folder / f".{name}.unfinished" for name in (WEIGHTS, MANIFEST)}
    try:
        check_destination(folder)
        folder.mkdir(parents=True, exist_ok=True)
        save_file(
            {key: np.ascontiguousarray(each) for key, each in arrays.items()}, unfinished[WEIGHTS]
        )
        manifest["weights_sha256"] = _digest(unfinished[WEIGHTS])
        unfinished[MANIFEST].write_text(json.dumps(manifest, ensure_ascii=False, indent=1), "utf-8")
        for name, path in unfinished.items():
            path.replace(folder / name)
    except (OSError, SafetensorError) as error:
        raise ClassifierError(f"Could not write the model to {folder}: {error}") from error


def load(
    folder: str | os.PathLike[str], *, encoder: Encoder | None = None, download: bool = False
) -> Model:
    """Read a model. It shares `encoder` if that has the revision it needs, under whatever name."""
    folder = Path(folder)
    if folder.is_file():
        raise ClassifierError(f"{folder} is a file. A model is the folder that holds {MANIFEST}.")
    if not folder.is_dir():
        raise ClassifierError(f"The model folder {folder} does not exist.")
    if not holds_model(folder):
        raise ClassifierError(f"The folder {folder} holds no model: it has no {MANIFEST}.")
    damaged = f"The model folder {folder} is damaged:"
    for name in MODEL_FILES:
        if not (folder / name).is_file():
            raise ClassifierError(f"{damaged} it has no {name}.")
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] != FORMAT:
            raise ClassifierError(
                f"The model in {folder} has format {manifest['format']!r:.20}, and this version "
                f"of Amparo reads format {FORMAT}. Train it again."
            )
        if _digest(folder / WEIGHTS) != manifest["weights_sha256"]:
            raise ClassifierError(f"{damaged} {WEIGHTS} does not match its checksum.")
        model = _assemble(manifest, load_file(folder / WEIGHTS), encoder, download)
    except OSError as error:
        raise ClassifierError(f"Could not read the model in {folder}: {error}") from error
    except json.JSONDecodeError as error:
        raise ClassifierError(f"{damaged} {MANIFEST} breaks off at line {error.lineno}.") from error
    except SafetensorError as error:
        raise ClassifierError(f"{damaged} {WEIGHTS} cannot be read.") from error
    except (AttributeError, LookupError, RuntimeError, TypeError, ValueError) as error:
        raise ClassifierError(f"{damaged} {MANIFEST} is not valid ({error!r:.80}).") from error
    if model.encoder and download:
        model.encoder.prepare()
    return model


def _take_apart(scorer: LinearScorer) -> tuple[dict[str, Any], Arrays]:
    arrays = {
        f"{part}.{each.name}": getattr(getattr(scorer, part), each.name)
        for part, kind in _LINEAR_PARTS.items()
        for each in fields(kind)
    }
    # Most buckets were never used.
    arrays["buckets"] = np.flatnonzero(scorer.weights.wording.any(axis=1)).astype(np.int32)
    arrays["weights.wording"] = scorer.weights.wording[arrays["buckets"]]
    description = {
        "encoder": {"name": scorer.encoder.name, "revision": scorer.encoder.revision},
        "embedding_version": embedding.VERSION,
        "reach": scorer.reach,
        "columns": scorer.columns,
        "thresholds": scorer.thresholds.tolist(),
    }
    return description, arrays


def _assemble(
    manifest: dict[str, Any], arrays: Arrays, encoder: Encoder | None, download: bool
) -> Model:
    if not all(np.isfinite(values).all() for values in arrays.values()):
        raise ValueError("a weight is not a number")
    linear = paper = None
    if "linear" in manifest:
        linear = _assemble_linear(manifest["linear"], arrays, encoder)
    if "paper" in manifest:
        checkpoint = Checkpoint(**manifest["paper"]["encoder"])
        checkpoint.folder(download=download)
        paper = import_scorer().PaperScorer.restore(checkpoint, manifest["paper"], arrays)
    model = Model(
        {key: dict(labels) for key, labels in manifest["schema"].items()},
        linear,
        paper,
        {key: int(count) for key, count in manifest["examples"].items()},
        {key: float(share) for key, share in manifest["starter_share"].items()},
    )
    check_labels([], model.schema)
    if not all(0 <= each <= 1 for labels in model.thresholds.values() for each in labels.values()):
        raise ValueError("a threshold is not a probability")
    return model


def _assemble_linear(
    description: dict[str, Any], arrays: Arrays, encoder: Encoder | None
) -> LinearScorer:
    if description["embedding_version"] != embedding.VERSION:
        raise ClassifierError("Another version of Amparo trained this model. Train it again.")
    columns = [(dimension, label) for dimension, label in description["columns"]]
    _check_shapes(arrays, len(columns))
    if description["reach"] < 1:
        raise ValueError("the reach is not positive")
    wording = np.zeros((BUCKETS, len(columns)), dtype=np.float32)
    wording[arrays["buckets"]] = arrays["weights.wording"]
    arrays = arrays | {"weights.wording": wording}
    parts = {
        part: kind(**{each.name: arrays[f"{part}.{each.name}"] for each in fields(kind)})
        for part, kind in _LINEAR_PARTS.items()
    }
    if not (
        encoder and encoder.is_ready and encoder.revision == description["encoder"]["revision"]
    ):
        encoder = Encoder(**description["encoder"])
    thresholds = np.array(description["thresholds"], dtype=float)
    return LinearScorer(encoder, columns, thresholds, reach=int(description["reach"]), **parts)


def _check_shapes(arrays: Arrays, labels: int) -> None:
    width = arrays["space.centre"].shape[-1]
    shapes = {
        "space.centre": (embedding.BANDS, width),
        "space.rarity": (BUCKETS,),
        "weights.meaning": (embedding.BANDS * width, labels),
        "weights.wording": (len(arrays["buckets"]), labels),
        "weights.bias": (labels,),
        "calibration.correlations": (labels, labels),
        "calibration.slopes": (labels,),
        "calibration.offsets": (labels,),
        "familiarity.topics": (width, arrays["familiarity.topics"].shape[-1]),
        "familiarity.least": (2,),
    }
    for name, shape in shapes.items():
        if arrays[name].shape != shape:
            raise ValueError(f"{name} has the wrong shape")


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
