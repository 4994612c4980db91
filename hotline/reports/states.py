"""Changes that other doors cause. The caller has checked the permission and holds the lock."""

from django.utils import timezone

from hotline.accounts.roles import Actor
from hotline.audit import log
from hotline.jobs.models import Job
from hotline.reports import rules
from hotline.reports.choices import Priority, Status
from hotline.reports.events import Event
from hotline.reports.models import Case
from hotline.reports.moments import Moment, announce


def raise_priority(case: Case, to: Priority, reasons: list[str], *, by: Actor) -> None:
    """Never lowers it, and takes the case out of the nuisance tray."""
    was_urgent = case.is_urgent
    case.priority = min(case.priority, to)
    case.priority_reasons = list(dict.fromkeys([*case.priority_reasons, *reasons]))
    case.nuisance = False
    if case.claimed_until:
        case.claimed_until = min(case.claimed_until, timezone.now() + rules.claim_length(case))
    case.save(update_fields=["priority", "priority_reasons", "nuisance", "claimed_until"])
    log.record(Event.PRIORITY_RAISED, by=by, case=case.pk, priority=to.key, reasons=reasons)
    hurry(case)
    if case.is_urgent and not was_urgent:
        announce(Moment.BECAME_URGENT, case)


def hurry(case: Case) -> None:
    """Move the case's waiting steps up to its present rank."""
    Job.objects.filter(case=case.pk, rank__gt=case.rank).update(rank=case.rank)


def return_to_queue(case: Case, *, cause: str, by: Actor) -> None:
    """Reopen a case that had left the queue. `cause` is a code, such as `hash_hit`."""
    if not case.is_waiting:
        rules.move(case, Status.OPEN, owner=None, closed_at=None, close_reason="")
        log.record(Event.REOPENED, by=by, case=case.pk, cause=cause)


def heed_file_text(case: Case, reasons: list[str], *, by: Actor) -> None:
    """Reading a file can take minutes, so the case may have been decided or closed without it."""
    if set(reasons) - set(case.priority_reasons) and (case.is_waiting or not case.is_urgent):
        return_to_queue(case, cause="file_text", by=by)
        raise_priority(case, Priority.URGENT, reasons, by=by)


def mark_forwarded(case: Case, *, by: Actor) -> None:
    """A referral was sent. A case that nobody has decided yet keeps its state."""
    if case.forwarded_at is None:
        case.forwarded_at = timezone.now()
        case.save(update_fields=["forwarded_at"])
    if case.status == Status.DECIDED:
        rules.move(case, Status.FORWARDED)
        log.record(Event.FORWARDED, by=by, case=case.pk)
