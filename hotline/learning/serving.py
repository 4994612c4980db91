"""The active model, for the processes that score. The web process never imports this."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from classifiers import labelling
from hotline.audit import log
from hotline.learning import archives, teaching
from hotline.learning.adapting import adapted
from hotline.learning.choices import Origin, RunStatus
from hotline.learning.models import ModelVersion
from hotline.taxonomy.tree import Taxonomy
from hotline.taxonomy.versions import current_taxonomy, first_taxonomy

_encoder = cache(labelling.Encoder)
_in_memory: dict[str, labelling.Model] = {}
_first_models: dict[str, tuple[labelling.Model, bytes]] = {}


def encoder() -> labelling.Encoder:
    return _encoder(settings.ENCODER)


def active_version() -> ModelVersion:
    active = ModelVersion.objects.defer("metrics", "comparison").filter(active=True)
    return active.first() or _first_version(current_taxonomy())


def active_model() -> tuple[ModelVersion, labelling.Model]:
    """Asked for each report, so a promotion or a new label needs no restart."""
    version, taxonomy = active_version(), current_taxonomy()
    key = f"{version.sha256} {taxonomy.dimensions}"
    if key not in _in_memory:
        _in_memory.clear()
        _in_memory[key] = model_of(version, taxonomy)
    return version, _in_memory[key]


def model_of(version: ModelVersion, taxonomy: Taxonomy) -> labelling.Model:
    return adapted(archives.unpacked(version.file().chunks(), encoder()), taxonomy, encoder())


def predict(
    model: labelling.Model,
    texts: Sequence[str],
    embeddings: Sequence[bytes | None] | None = None,
) -> list[labelling.Prediction]:
    """The starter set teaches urgency. For a model that never saw it, the first one listens."""
    said = model.predict(texts, embeddings)
    if model.hears_urgency:
        return said
    heard = _first_model(first_taxonomy())[0].predict(texts, embeddings)
    return [
        replace(one, urgency=other.urgency, pleas=other.pleas)
        for one, other in zip(said, heard, strict=True)
    ]


def _first_model(taxonomy: Taxonomy) -> tuple[labelling.Model, bytes]:
    """What a hotline has on its first day: the starter set and the labels' descriptions."""
    schema = teaching.schema_of(taxonomy)
    key = f"{encoder().revision} {json.dumps(schema)}"
    if key not in _first_models:
        starter = teaching.starter_set(taxonomy, encoder())
        fitted = labelling.fit([], schema, encoder=encoder(), starter=starter)
        _first_models[key] = fitted, b"".join(archives.packed(fitted))
    return _first_models[key]


def _first_version(taxonomy: Taxonomy) -> ModelVersion:
    model, archive = _first_model(taxonomy)
    with transaction.atomic():
        log.take_turn()
        if made_meanwhile := ModelVersion.objects.filter(active=True).first():
            return made_meanwhile
        version = ModelVersion(
            status=RunStatus.READY,
            active=True,
            origin=Origin.STARTER,
            finished_at=timezone.now(),
            promoted_at=timezone.now(),
            taxonomy_version=taxonomy.version,
            encoder=encoder().name,
            starter_share=model.starter_share,
        )
        archives.store(version, [archive])
        version.save()
    return version
