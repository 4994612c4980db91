"""The doors by which an admin reads the audit log. Each leaves an entry of its own."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from datetime import date, datetime, time

from django.db.models import QuerySet
from django.utils import timezone

from hotline.accounts.models import User
from hotline.accounts.roles import Actor, Role, require
from hotline.audit import log
from hotline.audit.models import Entry
from hotline.audit.names import event_names
from hotline.audit.verification import verify
from hotline.health.events import Event
from hotline.reports.models import Case
from hotline.tables.writing import Cells, csv_lines

COLUMNS = ["number", "at", "actor", "event", "description", "case", "details", "mac"]
BATCH = 2000


@dataclass(frozen=True)
class Search:
    actor: str = ""
    event: str = ""
    case: str = ""
    since: date | None = None
    until: date | None = None
    restricted: bool = False


def search(wanted: Search, *, by: User) -> QuerySet[Entry]:
    """Newest first."""
    return _found(wanted, Event.LOG_READ, by).order_by("-number")


def export(wanted: Search, *, by: User) -> Iterator[str]:
    """CSV, oldest first."""
    names = {event: str(name) for event, name in event_names().items()}
    entries = _found(wanted, Event.LOG_EXPORTED, by).order_by("number")
    return csv_lines(_rows(entries, names, barred_from(by)))


def barred_from(user: User) -> set[str]:
    return set(Case.objects.filter(barred=user).values_list("pk", flat=True))


def details_of(entry: Entry, barred: set[str]) -> dict[str, object]:
    """Less the numbers of barred cases, which a merge or a lookup puts in other entries."""
    return {
        name: [one for one in value if str(one) not in barred] if isinstance(value, list) else value
        for name, value in entry.details.items()
        if str(value) not in barred
    }


def verify_log(*, by: Actor) -> int:
    require(by, Role.ADMIN)
    count = verify()
    log.record(Event.LOG_VERIFIED, by=by, entries=count)
    return count


def _found(wanted: Search, event: Event, by: User) -> QuerySet[Entry]:
    require(by, Role.ADMIN)
    # Only which filters were used: what was typed could be anything, and the log is never erased.
    log.record(event, by=by, filters=[name for name, value in asdict(wanted).items() if value])
    bars = Case.barred.through.objects
    exact = {"actor": wanted.actor.lower(), "event": wanted.event, "case": wanted.case}
    entries = Entry.objects.filter(**{name: value for name, value in exact.items() if value})
    zone = timezone.get_current_timezone()
    if wanted.since:
        entries = entries.filter(at__gte=datetime.combine(wanted.since, time.min, zone))
    if wanted.until:
        entries = entries.filter(at__lte=datetime.combine(wanted.until, time.max, zone))
    if wanted.restricted:
        held = Case.objects.filter(on_hold=True).values_list("pk", flat=True)
        entries = entries.filter(case__in=[*bars.values_list("case", flat=True), *held])
    return entries.exclude(case__in=bars.filter(user=by).values("case"))


def _rows(entries: QuerySet[Entry], names: dict[str, str], barred: set[str]) -> Iterator[Cells]:
    yield COLUMNS
    last = 0
    # A query for each batch, so that a slow download holds no snapshot open.
    while batch := list(entries.filter(number__gt=last)[:BATCH]):
        for entry in batch:
            yield [
                *(entry.number, timezone.localtime(entry.at).isoformat(), entry.actor),
                *(entry.event, names.get(entry.event, ""), entry.case),
                *(json.dumps(details_of(entry, barred), ensure_ascii=False), entry.mac),
            ]
        last = batch[-1].number
