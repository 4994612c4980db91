"""Training, saving and loading a model of any method."""

import json
import zipfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors import SafetensorError

from classifiers.errors import ClassifierError
from classifiers.paths.blend import BlendModel
from classifiers.paths.families import find_families
from classifiers.paths.model import Labels, PathModel
from classifiers.paths.paper.fusion import LEARNERS, SCHEMES, PaperModel
from classifiers.paths.spelling import normalise

DEFAULT = "default"
PAPER_METHODS = [f"{scheme}-{learner}" for scheme in SCHEMES for learner in LEARNERS]
_ALIASES = {"paper": "fusion1-kim"}  # the one that the paper recommends
METHODS_HELP = (
    f"{DEFAULT}, paper, or SCHEME-LEARNER with a scheme of {', '.join(SCHEMES)} "
    f"and a learner of {', '.join(LEARNERS)}"
)
_FORMAT = "amparo-paths/1"
_DESCRIPTION_FILE = "model.json"


def check_labels(labels: Sequence[int] | Labels) -> Labels:
    found = set(labels)
    if not found:
        raise ClassifierError("The list has no paths.")
    if not found <= {0, 1}:
        raise ClassifierError("Every label must be 0 or 1.")
    if len(found) == 1:
        raise ClassifierError(
            f"The list has only one class: every label is {int(found.pop())}. "
            "Training needs paths labelled 0 and paths labelled 1."
        )
    return np.array(labels, dtype=bool)


def fit(
    paths: Sequence[str],
    labels: Sequence[int] | Labels,
    *,
    method: str = DEFAULT,
    sources: Sequence[str] | None = None,
) -> PathModel:
    """`sources` names the device or case that each path came from, where that is known."""
    method = _ALIASES.get(method, method)
    if method != DEFAULT and method not in PAPER_METHODS:
        raise ClassifierError(f"There is no method {method!r}. Use {METHODS_HELP}.")
    marks = check_labels(labels)
    paths = [normalise(path) for path in paths]
    if method != DEFAULT:
        return PaperModel.fit(method, paths, marks)
    # Scoring must start quickly, and needs none of scikit-learn.
    from classifiers.paths.training import fit_blend

    return fit_blend(method, paths, marks, find_families(paths, sources))


def save(model: PathModel, folder: Path) -> None:
    description = folder / _DESCRIPTION_FILE
    try:
        is_ours = description.exists() and _FORMAT in description.read_text(errors="replace")
        if not is_ours and (description.exists() or any(folder.glob("*.safetensors"))):
            raise ClassifierError(f"{folder} holds another kind of model. Choose another folder.")
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Written last, so that an interrupted save cannot pass for a model.
        description.unlink(missing_ok=True)
        model.write_weights(folder)
        fields = {"format": _FORMAT, "method": model.method, "threshold": model.threshold}
        description.write_text(json.dumps(fields))
    except (OSError, SafetensorError) as error:
        raise ClassifierError(f"Cannot write the model to {folder}: {error}") from None


def load(folder: Path) -> PathModel:
    if not (folder / _DESCRIPTION_FILE).is_file():
        raise ClassifierError(f"There is no path model in {folder}. Train one with `paths fit`.")
    try:
        fields = json.loads((folder / _DESCRIPTION_FILE).read_bytes())
        if not isinstance(fields, dict) or fields.get("format") != _FORMAT:
            raise ClassifierError(f"{folder} holds no path model that this version can read.")
        kind = BlendModel if fields["method"] == DEFAULT else PaperModel
        return kind.read_weights(fields["method"], float(fields["threshold"]), folder)
    except (OSError, ValueError, KeyError, TypeError, SafetensorError, zipfile.BadZipFile):
        raise ClassifierError(f"The path model in {folder} is damaged. Train it again.") from None
