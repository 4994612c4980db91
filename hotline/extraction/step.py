"""Seals a file's text. Scrubbing, scoring and linking follow, as for a report's own words.

A first reading is brief, so it never waits for a training run nor holds up other files.
"""

from django.db.models import QuerySet

from hotline.accounts.roles import SYSTEM
from hotline.extraction import limits
from hotline.extraction.files import Extracted, extract_text
from hotline.extraction.models import Extraction
from hotline.jobs.leases import completing
from hotline.jobs.models import Job
from hotline.jobs.queueing import enqueue
from hotline.reports import rules, states
from hotline.reports.models import Attachment
from hotline.reports.moments import Moment, announce
from hotline.reports.urgency import urgent_reasons


def read_quickly(job: Job) -> None:
    file = _target(job).filter(extraction=None).first()
    if file and (found := extract_text(file.file().read(), limits.FIRST_OCR_SECONDS)):
        reasons = urgent_reasons(found.text)
        with completing(job):
            _store(file, found, reasons)
            if found.out_of_time:
                enqueue("extract_at_length", file.pk, case=file.case_id, rank=job.rank)


def read_at_length(job: Job) -> None:
    file = _target(job).first()
    # Where it fails, the first reading stands.
    if file and (found := extract_text(file.file().read())) and not found.failed:
        reasons = urgent_reasons(found.text)
        with completing(job):
            _store(file, found, reasons)


def _target(job: Job) -> QuerySet[Attachment]:
    stored = Attachment.objects.filter(pk=job.target, case__erased_at=None).exclude(stored_as="")
    return stored.select_related("case__key")


def _store(file: Attachment, found: Extracted, reasons: list[str]) -> None:
    case = rules.lock(file.case, by=SYSTEM)
    words = sum(any(map(str.isalpha, word)) for word in found.text.split())
    Extraction(
        attachment=file,
        source=found.source,
        outcome=found.outcome,
        words=words,
        awaits_model=bool(found.text),
    ).save()
    if found.text:
        file.sealed_text = case.vault.seal("file-text", found.text)
        file.save(update_fields=["sealed_text"])
        states.heed_file_text(case, reasons, by=SYSTEM)
        announce(Moment.TEXT_SEALED, case)
