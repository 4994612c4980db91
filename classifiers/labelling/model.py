"""A trained model, whichever method made it, and what it says of a text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from classifiers.labelling.curriculum import train_linear
from classifiers.labelling.encoder import Encoder
from classifiers.labelling.examples import (
    URGENCY,
    Column,
    Schema,
    check_labels,
    columns_of,
    ignore_progress,
)
from classifiers.labelling.familiarity import seems_learned
from classifiers.labelling.linear import LinearScorer, Scored
from classifiers.labelling.passages import Span, split_passages
from classifiers.labelling.pleas import ANY_REASON, reasons_heard

if TYPE_CHECKING:
    from classifiers.labelling.paper.scorer import PaperScorer

# A label is in doubt when its odds are within this factor of its threshold's.
DOUBTFUL_ODDS = 1.5
# A second passage is shown if it stands out from the weakest by this share of what the best does.
RUNNER_UP = 0.8
# Suggestions are said to rest on the starter set while it has this share in some dimension.
STARTER_MATTERS = 0.25
# Second passages are shown only while all that is shown stays within this share of the words.
SHOWN_AT_MOST = 0.25


@dataclass(frozen=True)
class Prediction:
    """All by dimension, and ready for JSON."""

    scores: dict[str, dict[str, float]]
    # The likeliest first.
    suggested: dict[str, list[str]]
    # Labels close to their threshold, on either side.
    unsure: dict[str, list[str]]
    unfamiliar: bool
    # For each suggested label, the offsets of the one or two passages that speak most for it.
    evidence: dict[str, dict[str, list[Span]]]
    # Reasons for urgency that the text seems to give, if the starter set taught any.
    urgency: list[str] = field(default_factory=list)
    # For each of those reasons, the passage that speaks most for it.
    pleas: dict[str, Span] = field(default_factory=dict)

    @property
    def is_unsure(self) -> bool:
        return any(self.unsure.values())


@dataclass(frozen=True)
class Model:
    schema: Schema
    linear: LinearScorer | None = None
    paper: "PaperScorer | None" = None
    # By dimension: how many examples it was trained on, and from 1 to 0 the starter set's share.
    examples: Mapping[str, int] = field(default_factory=dict)
    starter_share: Mapping[str, float] = field(default_factory=dict)

    @property
    def method(self) -> str:
        return "paper" if self.paper else "default"

    @property
    def encoder(self) -> Encoder | None:
        """The encoder whose embeddings `predict` can reuse, if it has a use for any."""
        return self.linear.encoder if self.linear else None

    @property
    def hears_urgency(self) -> bool:
        return (URGENCY, ANY_REASON) in self._columns

    @property
    def rests_on_starter(self) -> bool:
        return any(share >= STARTER_MATTERS for share in self.starter_share.values())

    @property
    def thresholds(self) -> dict[str, dict[str, float]]:
        values = np.concatenate([part.thresholds for part in self._parts]).tolist()
        by_column = dict(zip(self._columns, values, strict=True))
        return {
            dimension: {label: by_column[dimension, label] for label in labels}
            for dimension, labels in self.schema.items()
        }

    def predict(
        self,
        texts: Sequence[str],
        embeddings: Sequence[bytes | None] | None = None,
        *,
        explain: bool = True,
    ) -> list[Prediction]:
        """Without `explain` there is no evidence, which halves the paper method's work."""
        parts = []
        if self.paper:
            parts.append(self.paper.score(texts, by_passage=explain))
        if self.linear:
            parts.append(self.linear.score(texts, embeddings))
        columns, thresholds = self._columns, self.thresholds
        return [
            _interpret(text, scored, columns, thresholds, explain)
            for text, *scored in zip(texts, *parts, strict=True)
        ]

    def predict_proba(self, texts: Sequence[str]) -> np.ndarray:
        """Probabilities by text and label, in the schema's order."""
        columns = columns_of(self.schema)
        rows = [
            [prediction.scores[dimension][label] for dimension, label in columns]
            for prediction in self.predict(texts, explain=False)
        ]
        return np.array(rows).reshape(len(texts), len(columns))

    def seems_to_have_learned(self, text: str) -> bool:
        """Judged by its wording, of which the paper's method keeps no count."""
        return bool(self.linear and not self.paper and seems_learned(text, self.linear.space))

    def with_schema(self, schema: Schema, encoder: Encoder | None = None) -> "Model":
        """The same model for today's labels: new ones work from their descriptions.

        `encoder` reads those descriptions for a model that has none, as the paper's has not.
        """
        check_labels([], schema)
        linear, known = self.linear, set(self._columns)
        new = [column for column in columns_of(schema) if column not in known]
        if new and linear:
            linear = linear.extended(schema, new)
        elif new:
            described: dict[str, dict[str, str]] = {}
            for dimension, label in new:
                described.setdefault(dimension, {})[label] = schema[dimension][label]
            linear, _ = train_linear([], [], described, encoder or Encoder(), ignore_progress)
        return replace(self, schema=schema, linear=linear)

    @property
    def _parts(self) -> "list[PaperScorer | LinearScorer]":
        return [part for part in (self.paper, self.linear) if part]

    @property
    def _columns(self) -> list[Column]:
        return [column for part in self._parts for column in part.columns]


def _interpret(
    text: str,
    parts: Sequence[Scored],
    columns: Sequence[Column],
    thresholds: Mapping[str, Mapping[str, float]],
    explain: bool,
) -> Prediction:
    chances = dict(zip(columns, (p for part in parts for p in part.probabilities), strict=True))
    strengths = dict(zip(columns, (s for part in parts for s in part.by_passage.T), strict=True))
    has_text = bool(text.strip())
    unfamiliar = not has_text or any(part.unfamiliar for part in parts)
    pleas = {key: chance for (kind, key), chance in chances.items() if kind == URGENCY}
    urgency = reasons_heard(text, pleas) if has_text else []
    prediction = Prediction({}, {}, {}, unfamiliar, {}, urgency)
    for dimension, limits in thresholds.items():
        scores = {
            label: round(float(chances[dimension, label]), 8) if has_text else 0.0
            for label in limits
        }
        ranked = sorted(limits, key=lambda label: -scores[label]) if has_text else []
        suggested = [label for label in ranked if scores[label] >= limits[label]]
        prediction.scores[dimension], prediction.suggested[dimension] = scores, suggested
        prediction.unsure[dimension] = [
            label for label in ranked if _is_close(scores[label], limits[label])
        ]
        prediction.evidence[dimension] = {}
    if explain:
        wanted = [(key, label) for key, labels in prediction.suggested.items() for label in labels]
        found = _key_passages(text, [strengths[column] for column in wanted])
        for (dimension, label), spans in zip(wanted, found, strict=True):
            prediction.evidence[dimension][label] = spans
        passages = split_passages(text) if urgency else []
        for reason in urgency:
            prediction.pleas[reason] = passages[strengths[URGENCY, reason].argmax()]
    return prediction


def _is_close(probability: float, threshold: float) -> bool:
    one, other = probability * (1 - threshold), threshold * (1 - probability)
    return max(one, other) < DOUBTFUL_ODDS * min(one, other)


def _key_passages(text: str, strengths: Sequence[np.ndarray]) -> list[list[Span]]:
    """For each label its strongest passage, and the next one if that is close and there is room."""
    spans = split_passages(text)
    sizes = [len(text[start:end].split()) for start, end in spans]
    ranked = [np.argsort(-each, kind="stable")[:2].tolist() for each in strengths]
    shown = {best for best, *_ in ranked}
    found = []
    for strength, (best, *rest) in zip(strengths, ranked, strict=True):
        found.append([spans[best]])
        lead = strength - strength.min()
        for second in rest:
            fits = sum(sizes[each] for each in shown | {second}) <= SHOWN_AT_MOST * sum(sizes)
            if lead[second] >= RUNNER_UP * lead[best] and (second in shown or fits):
                found[-1].append(spans[second])
                shown.add(second)
    return found
