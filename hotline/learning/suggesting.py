"""The step that scores a case."""

from dataclasses import replace
from datetime import timedelta
from itertools import chain, zip_longest

from classifiers.labelling import EncoderMissing, Model, Prediction
from hotline.accounts.roles import SYSTEM
from hotline.extraction.models import Extraction
from hotline.jobs.leases import completing
from hotline.jobs.models import Job
from hotline.jobs.running import GiveUp, Postpone
from hotline.learning import readiness, selection, serving, teaching
from hotline.learning.models import ModelVersion, has_active_version
from hotline.learning.pleas import find_pleas
from hotline.reports import states
from hotline.reports.choices import Priority, Status
from hotline.reports.labelling import add_suggestion
from hotline.reports.models import Case
from hotline.reports.texts import reported_text, text_digest, whole_text

KEY_SENTENCES = 3
# So that one is left for the labels.
MOST_PLEAS = KEY_SENTENCES - 1


def suggest_labels(job: Job) -> None:
    alive = Case.objects.filter(pk=job.target, erased_at=None)
    case = alive.select_related("key").first()
    unread = Extraction.objects.filter(attachment__case=job.target, awaits_model=True)
    new_files = list(unread.exclude(attachment__text=None).values_list("pk", flat=True))
    if case is None or not (text := whole_text(case)).strip():
        return
    version, model, prediction = _predict(case, text[: teaching.LONGEST_TEXT])
    digest, key_sentences = text_digest(text), _key_sentences(text, prediction)
    with completing(job):
        if (case := alive.select_for_update().first()) is None:
            return
        unread.filter(pk__in=new_files).update(awaits_model=False)
        is_new_text = not case.suggestions.filter(text_digest=digest).exists()
        # A newer model must not change the page under the analyst who holds the case.
        if case.status != Status.OPEN and not is_new_text:
            return
        shown = case.suggestion
        if shown and (shown.model_version, shown.text_digest, shown.scores) == (
            version.pk,
            digest,
            prediction.scores,
        ):
            return
        add_suggestion(
            case,
            model_version=version.pk,
            scores=prediction.scores,
            suggested=prediction.suggested,
            key_sentences=key_sentences,
            text_digest=digest,
            unsure=prediction.is_unsure or len(text) > teaching.LONGEST_TEXT,
            unfamiliar=prediction.unfamiliar,
            rests_on_starter=model.rests_on_starter,
        )
        # A reason that staff have already weighed does not raise the priority again.
        reasons = [one for one in prediction.urgency if one not in case.priority_reasons]
        if new_files:
            states.heed_file_text(case, reasons, by=SYSTEM)
        elif reasons and is_new_text and case.is_waiting:
            states.raise_priority(case, Priority.URGENT, reasons, by=SYSTEM)
        selection.follow_suggestion(case)


def _predict(case: Case, text: str) -> tuple[ModelVersion, Model, Prediction]:
    if not (has_active_version() and serving.encoder().is_ready) and readiness.is_being_prepared():
        raise Postpone(timedelta(seconds=2), readiness.PREPARING)
    try:
        version, model = serving.active_model()
        embeddings = teaching.embedded([case], [text], model.encoder) if model.encoder else None
        [said] = serving.predict(model, [text], embeddings)
        unfamiliar = said.unfamiliar and not _knows_the_story(model, case, text)
        return version, model, replace(said, unfamiliar=unfamiliar)
    except EncoderMissing:
        raise GiveUp(readiness.ENCODER_MISSING) from None


def _knows_the_story(model: Model, case: Case, text: str) -> bool:
    """A chat's hours and small talk look strange, which says nothing against the report itself."""
    story = (reported_text(case) or "")[: teaching.LONGEST_TEXT]
    if story == text:
        return False
    [alone] = model.predict([story], explain=False)
    return not alone.unfamiliar and any(alone.suggested.values())


def _key_sentences(text: str, prediction: Prediction) -> list[tuple[int, int]]:
    """Pleas, then the best sentence of each label, likeliest first, and then the second best."""
    pleas = list(dict.fromkeys(find_pleas(text[: teaching.LONGEST_TEXT], prediction).values()))
    by_label = [
        (prediction.scores[dimension][label], spans)
        for dimension, found in prediction.evidence.items()
        for label, spans in found.items()
    ]
    rounds = zip_longest(*(spans for _score, spans in sorted(by_label, reverse=True)))
    chosen: list[tuple[int, int]] = []
    for start, end in filter(None, chain(pleas[:MOST_PLEAS], *rounds)):
        if not any(start < last and first < end for first, last in chosen):
            chosen.append((start, end))
    return sorted(chosen[:KEY_SENTENCES])
