"""A run: train on people's decisions, measure the result, and compare it with the active model."""

import time
from datetime import timedelta
from functools import partial
from typing import Any

import numpy as np
from django.utils import timezone

from classifiers import labelling
from classifiers.errors import ClassifierError
from classifiers.labelling.evaluation import FEWEST_ROWS
from classifiers.labelling.hub import MULTILINGUAL_BERT
from classifiers.scrubbing.placeholders import PLACEHOLDER
from hotline.jobs.leases import completing
from hotline.jobs.models import Job
from hotline.jobs.running import Postpone
from hotline.learning import archives, readiness, selection, serving, teaching, versions
from hotline.learning.adapting import adapted, check_usable
from hotline.learning.choices import Failure, Method, Origin, RunStatus, Stage
from hotline.learning.models import Lesson, ModelVersion, labelled_cases
from hotline.learning.suspects import suspect_rows
from hotline.learning.trials import Trial
from hotline.reports.models import Labelling
from hotline.taxonomy.versions import current_taxonomy
from hotline.vault.files import delete_stored


class Cancelled(Exception):
    pass


def run(job: Job) -> None:
    version = ModelVersion.objects.get(pk=job.target)
    if not version.is_training:
        return
    # An import's past cases have labels before they have readable text.
    unread = Job.objects.filter(kind__startswith="scrub", failed=False, case__in=labelled_cases())
    if unread.exists() or readiness.is_being_prepared():
        raise Postpone(timedelta(seconds=2))
    try:
        (_adopt if version.origin == Origin.IMPORTED else _train)(version, job)
    except ClassifierError as error:
        versions.fail_run(version.pk, Failure.REFUSED, str(error))
    except Cancelled:
        pass


def compare_again(job: Job) -> None:
    version = ModelVersion.objects.get(pk=job.target)
    if version.is_usable and not version.active:
        trial = Trial(current_taxonomy(), lambda *_: None)
        comparison = _as_it_stands(version, serving.model_of(version, trial.taxonomy), trial)
        with completing(job):
            ModelVersion.objects.filter(pk=version.pk).update(comparison=comparison)


def _train(version: ModelVersion, job: Job) -> None:
    encoder, active = serving.encoder(), serving.active_version()
    trial = Trial(current_taxonomy(), _reporter(version, Stage.READING, passes=1))
    method: dict[str, Any] = {"schema": trial.schema, "encoder": encoder}
    if version.method == Method.PAPER:
        method["paper"] = labelling.PaperSettings(**version.options)
    elif version.options.get("starter", True):
        method["starter"] = teaching.starter_set(trial.taxonomy, encoder)
    passes = len(trial.schema) if "paper" in method else 1 + ("starter" in method)

    validated = trial.unknown()
    is_measured = len(set(trial.groups)) >= FEWEST_ROWS
    if is_measured:
        progress = _reporter(version, Stage.MEASURING, 2 * passes)
        evaluation = labelling.evaluate(trial.examples, **method, progress=progress)
        version.metrics, validated = evaluation.dimensions, trial.table(evaluation.predictions)

    def held_out(rows: np.ndarray) -> np.ndarray:
        if is_measured and len(rows) == len(validated):
            return validated
        progress = _reporter(version, Stage.COMPARING, 2 * passes)
        return trial.held_out(rows, partial(labelling.fit, **method, progress=progress))

    version.comparison = trial.against(active, held_out, validated)
    if version.method == Method.PAPER:
        # It takes only urgency from there, which plays no part in the measuring above.
        method["starter"], passes = teaching.starter_set(trial.taxonomy, encoder), passes + 1
    progress = _reporter(version, Stage.TRAINING, passes)
    model = labelling.fit(trial.examples, **method, progress=progress)

    version.cases, version.counts = len(trial.examples), _counts(trial)
    archives.store(version, archives.packed(model))
    suspects = _suspects(trial, validated)
    with completing(job):
        if not _finish(version, model, trial):
            delete_stored(version.stored_as)
            return
        alive = set(labelled_cases().values_list("pk", flat=True))
        Lesson.objects.bulk_create(
            Lesson(version=version, case_id=number, scores=row.tobytes() if is_measured else b"")
            for number, row in zip(trial.numbers, validated, strict=True)
            if number in alive
        )
        if version.method == Method.DEFAULT:
            selection.replace_suspects(suspects)
        versions.discard_superseded()


def _adopt(version: ModelVersion, job: Job) -> None:
    """Check a model that came in a file, and try it on this hotline's cases."""
    model = archives.unpacked(version.file().chunks(), serving.encoder())
    check_usable(model, current_taxonomy(), serving.encoder())
    trial = Trial(current_taxonomy(), _reporter(version, Stage.READING, passes=1))
    version.counts = {
        key: {label: 0 for label in labels if label in model.schema.get(key, ())}
        for key, labels in trial.schema.items()
    }
    version.method = model.method
    model = adapted(model, trial.taxonomy, serving.encoder())
    model.predict(["Amparo"])  # Proves that the weights fit the encoder.
    version.comparison = _as_it_stands(version, model, trial)
    with completing(job):
        _finish(version, model, trial)


def _as_it_stands(version: ModelVersion, model: labelling.Model, trial: Trial) -> dict[str, Any]:
    # A model that was exported and brought back has seen what the original saw.
    lessons = Lesson.objects.filter(version__sha256=version.sha256)
    seen = list(lessons.values_list("case", flat=True))
    if version.origin == Origin.IMPORTED:
        # One that was fitted on a table of these same reports would get full marks on them.
        seen += [
            number
            for number, example in zip(trial.numbers, trial.examples, strict=True)
            if model.seems_to_have_learned(PLACEHOLDER.sub(" ", example.text))
        ]
    scorer, validated = partial(trial.scores, model), trial.validated_scores(version)
    return trial.against(serving.active_version(), scorer, validated, seen)


def _finish(version: ModelVersion, model: labelling.Model, trial: Trial) -> bool:
    """Return False if the run was cancelled at the last moment."""
    if not ModelVersion.objects.select_for_update().get(pk=version.pk).is_training:
        return False
    version.status, version.finished_at, version.progress = RunStatus.READY, timezone.now(), 1
    version.taxonomy_version, version.starter_share = trial.taxonomy.version, model.starter_share
    version.encoder = MULTILINGUAL_BERT if model.paper else serving.encoder().name
    version.save()
    return True


def _suspects(trial: Trial, validated: np.ndarray) -> list[str]:
    by_experts = Labelling.objects.filter(source=Labelling.Source.EXPERT, withdrawn_at=None)
    settled = set(by_experts.values_list("case", flat=True))
    eligible = np.array([number not in settled for number in trial.numbers], dtype=bool)
    return [trial.numbers[row] for row in suspect_rows(trial.truth, validated, eligible)]


def _counts(trial: Trial) -> dict[str, dict[str, int]]:
    counts: dict[str, dict[str, int]] = {key: {} for key in trial.schema}
    for (key, label), count in zip(trial.columns, np.nansum(trial.truth, axis=0), strict=True):
        counts[key][label] = int(count)
    return counts


def _reporter(version: ModelVersion, stage: Stage, passes: int) -> labelling.Progress:
    """Shows how far the run is, about once a second, and ends it if it was cancelled."""
    due, finished = 0.0, 0

    def report(step: str, done: int, total: int) -> None:
        nonlocal due, finished
        share = min(1, (finished + done / max(total, 1)) / passes)
        finished += done >= total
        if time.monotonic() >= due:
            due = time.monotonic() + 1
            progress = (Stage.values.index(stage) + share) / len(Stage)
            running = ModelVersion.objects.filter(pk=version.pk, status=RunStatus.TRAINING)
            if not running.update(stage=stage, progress=progress):
                raise Cancelled

    return report
