"""A model of any age, made to speak in today's labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields

from classifiers.errors import ClassifierError
from classifiers.labelling import Encoder, Model, Prediction
from classifiers.labelling.examples import Column, columns_of
from hotline.learning.teaching import schema_of
from hotline.taxonomy.tree import Taxonomy


@dataclass(frozen=True)
class Adapted(Model):
    """Until it is retrained, what it learned of a merged label speaks for the one that stayed."""

    merges: Mapping[Column, str] = field(default_factory=dict)

    def predict(
        self,
        texts: Sequence[str],
        embeddings: Sequence[bytes | None] | None = None,
        *,
        explain: bool = True,
    ) -> list[Prediction]:
        predictions = super().predict(texts, embeddings, explain=explain)
        for said in predictions:
            for (dimension, old), new in self.merges.items():
                scores, evidence = said.scores[dimension], said.evidence[dimension]
                scores[new] = max(scores[new], scores.pop(old))
                if old in evidence:
                    evidence.setdefault(new, evidence.pop(old))
                for lists in (said.suggested, said.unsure):
                    renamed = (new if label == old else label for label in lists[dimension])
                    lists[dimension] = list(dict.fromkeys(renamed))
        return predictions


def check_usable(model: Model, taxonomy: Taxonomy, encoder: Encoder) -> None:
    """Refuse a model from elsewhere that could not serve here."""
    if model.encoder and model.encoder is not encoder:
        raise ClassifierError(
            f"It needs the encoder {model.encoder.name!r:.120}, which this hotline does not use."
        )
    schema = schema_of(taxonomy)
    if set(columns_of(schema)).isdisjoint(columns_of(model.schema)):
        raise ClassifierError(
            f"It knows none of this hotline's labels. It was trained on columns named "
            f"{', '.join(model.schema):.120}, and the hotline's are {', '.join(schema)}."
        )


def adapted(model: Model, taxonomy: Taxonomy, encoder: Encoder) -> Model:
    """Retired labels are left out, and new ones work from their descriptions."""
    schema = schema_of(taxonomy)
    merges = {}
    for dimension in taxonomy.in_use:
        for key, description in model.schema.get(dimension.key, {}).items():
            today = dimension.find(key)
            if today and today.key != key and not today.retired:
                schema[dimension.key][key] = description
                merges[dimension.key, key] = today.key
    extended = model.with_schema(schema, encoder)
    return Adapted(
        **{each.name: getattr(extended, each.name) for each in fields(Model)}, merges=merges
    )
