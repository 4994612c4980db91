"""What every change to a referral checks first."""

from typing import Any

from django.utils.translation import gettext as _

from hotline.accounts.roles import SYSTEM, Actor
from hotline.attachments.verdicts import State as FileState
from hotline.attachments.verdicts import verdicts_of
from hotline.errors import Conflict
from hotline.forwarding.choices import Kind, Part, State
from hotline.forwarding.models import Authority, Referral
from hotline.links.merging import merged_with
from hotline.reports import rules as case_rules
from hotline.reports.choices import Status
from hotline.reports.models import Case

TRANSITIONS: dict[str, set[State]] = {
    State.PROPOSED: {State.QUEUED, State.CANCELLED},
    State.QUEUED: {State.QUEUED, State.SENT, State.FAILED, State.CANCELLED},
    State.FAILED: {State.QUEUED, State.SENT, State.CANCELLED},
    State.SENT: {State.ACKNOWLEDGED},
    # To correct a mistyped filing number.
    State.ACKNOWLEDGED: {State.ACKNOWLEDGED},
    State.CANCELLED: set(),
}


def lock(referral: Referral, *, by: Actor) -> Referral:
    """Read it again under its case's lock, which is always taken first."""
    case = case_rules.lock(referral.case_id, by=by) if referral.case_id else None
    rows = Referral.objects.select_for_update(of=["self"]).select_related("authority")
    locked = rows.get(pk=referral.pk)
    locked.case = case
    return locked


def check_transition(referral: Referral, to: State) -> None:
    if to not in TRANSITIONS[referral.status]:
        raise Conflict(
            _("The referral is “%(status)s”, so it cannot become “%(to)s”.")
            % {"status": referral.get_status_display(), "to": to.label}
        )


def can_refer(case: Case) -> bool:
    return case.is_urgent or case.status in (Status.DECIDED, Status.FORWARDED)


def check_can_refer(case: Case, authority: Authority) -> None:
    """A correction is owed whatever has become of the case."""
    if not can_refer(case) and not separated_since(case, last_filing(case, authority)):
        raise Conflict(
            _("The case is “%(status)s”. Unless it is urgent, only a decided case can be referred.")
            % {"status": case.get_status_display()}
        )


def snapshot(case: Case) -> dict[str, Any]:
    """What an authority would want to hear has changed."""
    return {
        "report": max(case.reports.values_list("pk", flat=True)),
        "labels": case.labels,
        "urgent": case.is_urgent,
        "merged": cited_numbers(case),
        "findings": findings(case),
    }


def findings(case: Case) -> dict[str, str]:
    """The files that are known material, or match some, by their SHA-256."""
    return {
        verdict.attachment.sha256: verdict.conclusion.value
        for verdict in verdicts_of(case, to=SYSTEM)
        if verdict.conclusion and verdict.conclusion != FileState.HARMLESS
    }


def cited_numbers(case: Case) -> list[str]:
    """The merged cases, less those barred to someone who may read this one's dossier."""
    bars = Case.barred.through.objects.exclude(user__in=case.barred.all())
    cited = merged_with(case).exclude(pk__in=bars.values("case"))
    return sorted(cited.values_list("pk", flat=True))


def last_filing(case: Case, authority: Authority) -> Referral | None:
    written = case.referrals.filter(authority=authority, kind=Kind.REFERRAL)
    return written.delivered().for_lists().order_by("sent_at").last()


def separated_since(case: Case, filing: Referral | None) -> list[str]:
    """The cases that a filing gave as the same matter, and that have turned out not to be."""
    told = filing.covers["merged"] if filing else []
    return sorted(set(told) - set(merged_with(case).values_list("pk", flat=True))) if told else []


def standing_referral(case: Case, authority: Authority) -> Referral | None:
    """The one that is under way, or else the last one sent if there is no news since."""
    written = case.referrals.filter(authority=authority, kind=Kind.REFERRAL)
    if under_way := written.undelivered().first():
        return under_way
    filing = last_filing(case, authority)
    return filing if filing and not _has_news(case, filing) else None


def _has_news(case: Case, filing: Referral) -> bool:
    now, then, permitted = snapshot(case), filing.covers, filing.authority.permitted
    # A hash hit counts once a person has decided the case again, or a repeated click would refile.
    decided_since = (case.decided_at or filing.created_at) > filing.created_at
    return (
        now["report"] > then["report"]
        or now["urgent"] > then["urgent"]
        or (Part.LABELS in permitted and now["labels"] != then["labels"])
        or (Part.HASHES in permitted and decided_since and now["findings"] != then["findings"])
        or not set(permitted) <= set(then["permitted"])
        or bool(separated_since(case, filing))
    )
