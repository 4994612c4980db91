"""Finding cases on which a challenger and the active model can be compared fairly."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from classifiers.errors import ClassifierError
from classifiers.labelling import Example, Model, Prediction, Progress
from classifiers.labelling.examples import Column, truth_table
from classifiers.labelling.folds import group_examples, stratify
from hotline.learning import labelled, serving, teaching
from hotline.learning.choices import Verdict
from hotline.learning.comparison import FEWEST_CASES, compare
from hotline.learning.models import Lesson, ModelVersion
from hotline.taxonomy.tree import Taxonomy
from hotline.vault.cipher import SealBroken

Scorer = Callable[[np.ndarray], np.ndarray]
"""Given rows of the trial's cases, their scores by row and label."""


class Trial:
    """Every labelled case, as it stands now."""

    def __init__(self, taxonomy: Taxonomy, progress: Progress) -> None:
        by_case = labelled.decisions(taxonomy, serving.encoder(), progress)
        self.taxonomy, self.schema = taxonomy, teaching.schema_of(taxonomy)
        self.numbers, self.examples = list(by_case), list(by_case.values())
        self.columns = _columns(self.schema)
        self.truth = truth_table(self.examples, self.columns)
        self.groups = group_examples(self.examples)

    def against(
        self, active: ModelVersion, scorer: Scorer, validated: np.ndarray, seen: Sequence[str] = ()
    ) -> dict[str, Any]:
        """On cases that neither learned from or, if those are too few, by cross-validation.

        The challenger has learned from the cases in `seen`, and `validated` has its scores
        from cross-validation, where each case was scored by a model trained on the other half.
        """
        try:
            model = serving.model_of(active, self.taxonomy)
        except (ClassifierError, OSError, SealBroken):
            return {}  # A model that no longer loads must not stand in its successor's way.
        rows = self._unrelated_to({*seen, *active.lessons.values_list("case", flat=True)})
        result = {"verdict": Verdict.TOO_FEW, "cases": len(rows), "labels": []}
        if len(rows) >= FEWEST_CASES:
            result = self._compare(rows, self.scores(model, rows), scorer(rows))
        if result["verdict"] == Verdict.TOO_FEW:
            theirs = self.validated_scores(active)
            rows = np.flatnonzero(np.isfinite(theirs + validated).any(axis=1))
            by_halves = self._compare(rows, theirs[rows], validated[rows])
            if by_halves["verdict"] != Verdict.TOO_FEW:
                result = by_halves | {"cross_validated": True}
        return result | {"against": active.pk}

    def scores(self, model: Model, rows: np.ndarray) -> np.ndarray:
        chosen = [self.examples[row] for row in rows]
        texts, kept = [one.text for one in chosen], [one.embedding for one in chosen]
        return self.table(model.predict(texts, kept, explain=False))

    def table(self, predictions: Sequence[Prediction]) -> np.ndarray:
        rows = [[one.scores[key][label] for key, label in self.columns] for one in predictions]
        return np.array(rows, dtype=np.float32)

    def held_out(self, rows: np.ndarray, fit: Callable[[list[Example]], Model]) -> np.ndarray:
        """Score each half of those rows by a model that learned from every case but that half."""
        halves, scores = stratify(self.truth[rows], self.groups[rows], 2), self.unknown()
        for half in np.unique(halves):
            tests = rows[halves == half]
            rest = np.setdiff1d(np.arange(len(self.examples)), tests)
            scores[tests] = self.scores(fit([self.examples[row] for row in rest]), tests)
        return scores[rows]

    def validated_scores(self, version: ModelVersion) -> np.ndarray:
        """What its cross-validation said of the cases and labels that are still here."""
        scores, row_of = self.unknown(), {number: row for row, number in enumerate(self.numbers)}
        then = _columns(version.counts)
        shared = [column for column in then if column in self.columns]
        source, target = ([each.index(one) for one in shared] for each in (then, self.columns))
        lessons = Lesson.objects.filter(version=version).exclude(scores=b"")
        for number, packed in lessons.values_list("case", "scores"):
            if number in row_of:
                scores[row_of[number], target] = np.frombuffer(packed, np.float32)[source]
        return scores

    def unknown(self) -> np.ndarray:
        return np.full_like(self.truth, np.nan)

    def _unrelated_to(self, numbers: set[str]) -> np.ndarray:
        taken = self.groups[[row for row, number in enumerate(self.numbers) if number in numbers]]
        return np.flatnonzero(~np.isin(self.groups, taken))

    def _compare(self, rows: np.ndarray, theirs: np.ndarray, ours: np.ndarray) -> dict[str, Any]:
        truth, groups = self.truth[rows], self.groups[rows]
        return compare(self.columns, truth, groups, active=theirs, challenger=ours)


def _columns(labels: Mapping[str, Mapping[str, object]]) -> list[Column]:
    # Sorted, because PostgreSQL does not keep the order of a JSON object.
    return sorted((dimension, label) for dimension in labels for label in labels[dimension])
