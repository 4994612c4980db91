"""The paper's measures, and calibration, as plain data for the command and the pages."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from classifiers.labelling.examples import Example, Schema, truth_table

if TYPE_CHECKING:
    from classifiers.labelling.model import Prediction

RECALLS = np.linspace(0, 1, 21)
CALIBRATION_BINS = 10
LABEL_MEASURES = ("average_precision", "f_score", "best_f_score", "precision", "recall")


def average_precision(truth: np.ndarray, scores: np.ndarray) -> float:
    """The area under the precision-recall steps. There must be a positive."""
    precision, recall = _precision_and_recall(truth, scores)
    return float(np.diff(recall, prepend=0) @ precision)


def best_f_score(truth: np.ndarray, scores: np.ndarray) -> float:
    precision, recall = _precision_and_recall(truth, scores)
    return float(np.max(2 * precision * recall / np.maximum(precision + recall, 1e-12)))


def precision_curve(truth: np.ndarray, scores: np.ndarray) -> list[float]:
    """The best precision that can be had at each of `RECALLS` or above."""
    precision, recall = _precision_and_recall(truth, scores)
    return [precision[recall >= level - 1e-6].max() for level in RECALLS]


def measure(
    examples: Sequence[Example],
    predictions: Sequence["Prediction"],
    schema: Schema,
    folds: Sequence[int] | None = None,
) -> dict[str, Any]:
    """Figures by dimension and label: each a mean over the folds, with its `_std` beside it.

    A label counts in a fold only if it has a positive there. A figure without data is None, and
    so is the spread of a single fold.
    """
    fold_of_row = np.zeros(len(examples)) if folds is None else np.asarray(folds)
    figures = {}
    for dimension, labels in schema.items():
        truth = truth_table(examples, [(dimension, label) for label in labels])
        scores, suggested = np.zeros(truth.shape), np.zeros(truth.shape, dtype=bool)
        for row, prediction in enumerate(predictions):
            scores[row] = [prediction.scores[dimension][label] for label in labels]
            suggested[row] = [label in prediction.suggested[dimension] for label in labels]
        figures[dimension] = _measure_dimension(list(labels), truth, scores, suggested, fold_of_row)
    return figures


def _measure_dimension(
    labels: list[str],
    truth: np.ndarray,
    scores: np.ndarray,
    suggested: np.ndarray,
    folds: np.ndarray,
) -> dict[str, Any]:
    known = np.isfinite(truth)
    by_label = {}
    in_fold: dict[int, list[dict[str, Any]]] = {fold: [] for fold in np.unique(folds)}
    for column, label in enumerate(labels):
        results = []
        for fold, fold_results in in_fold.items():
            cells = (known[:, column] & (folds == fold), column)
            if truth[cells].any():
                results.append(_measure_label(truth[cells], scores[cells], suggested[cells]))
                fold_results.append(results[-1])
        by_label[label] = {
            "positives": int(np.nansum(truth[:, column])),
            **_spread({name: [each[name] for each in results] for name in LABEL_MEASURES}),
            "curve": _mean_curve([each["curve"] for each in results]),
        }

    def over_labels(name: str) -> list[float]:
        return [np.mean([each[name] for each in fold]) for fold in in_fold.values() if fold]

    means = {"mAP": over_labels("average_precision")}
    means |= {name: over_labels(name) for name in ("f_score", "best_f_score")}
    return {
        "rows": int(known.any(axis=1).sum()),
        **_spread(means),
        "calibration": _calibration(truth[known], scores[known]),
        "labels": by_label,
    }


def _measure_label(truth: np.ndarray, scores: np.ndarray, suggested: np.ndarray) -> dict[str, Any]:
    hits = truth[suggested].sum()
    return {
        "average_precision": average_precision(truth, scores),
        "f_score": 2 * hits / (truth.sum() + suggested.sum()),
        "best_f_score": best_f_score(truth, scores),
        "precision": hits / max(suggested.sum(), 1),
        "recall": hits / truth.sum(),
        "curve": precision_curve(truth, scores),
    }


def _precision_and_recall(truth: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    order = np.argsort(-scores, kind="stable")
    # Equal scores are taken or left together.
    cuts = np.append(np.flatnonzero(np.diff(scores[order])), len(order) - 1)
    hits = np.cumsum(truth[order], dtype=float)[cuts]
    return hits / (cuts + 1), hits / hits[-1]


def _spread(values: dict[str, list[float]]) -> dict[str, float | None]:
    figures = {}
    for name, each in values.items():
        figures[name] = round(float(np.mean(each)), 4) if each else None
        figures[f"{name}_std"] = round(float(np.std(each)), 4) if len(each) > 1 else None
    return figures


def _mean_curve(curves: list[list[float]]) -> dict[str, list[float]] | None:
    if not curves:
        return None
    return {
        "recall": RECALLS.round(2).tolist(),
        "precision": np.mean(curves, axis=0).round(4).tolist(),
        "precision_std": np.std(curves, axis=0).round(4).tolist(),
    }


def _calibration(truth: np.ndarray, scores: np.ndarray) -> dict[str, Any] | None:
    if not len(truth):
        return None
    bin_of = np.minimum((scores * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
    bins = [
        {
            "predicted": round(float(scores[bin_of == number].mean()), 4),
            "observed": round(float(truth[bin_of == number].mean()), 4),
            "count": int((bin_of == number).sum()),
        }
        for number in np.unique(bin_of)
    ]
    error = sum(abs(each["predicted"] - each["observed"]) * each["count"] for each in bins)
    return {
        "expected_error": round(error / len(truth), 4),
        "brier_score": round(float(np.mean((scores - truth) ** 2)), 4),
        "bins": bins,
    }
