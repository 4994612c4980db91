"""From a case to a dossier. This is the one place that decides what an authority gets."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from django.conf import settings
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from classifiers.scrubbing import Kind as Identifier
from hotline.forwarding import custody, rules
from hotline.forwarding.choices import Kind, Part
from hotline.forwarding.custody import moment
from hotline.forwarding.dossier.facts import (
    Account,
    Detail,
    Dossier,
    Event,
    File,
    Filing,
    Label,
    OtherCase,
)
from hotline.forwarding.models import Referral
from hotline.forwarding.withholding import Withheld
from hotline.packs.loading import localise
from hotline.reports.models import Attachment, Case, Original, Report
from hotline.scrubbing.identifiers import identifiers_of
from hotline.taxonomy.versions import current_taxonomy

# Any other file is named .bin, so that no official runs a reported program by a double click.
OPENABLE = re.compile(
    r"\.(jpe?g|png|gif|webp|hei[cf]|avif|bmp|tiff?|mp[34]|m4a|mov|webm|mkv|avi|3gp|ogg|opus|wav"
    r"|aac|amr|pdf|txt|docx|odt|zip)"
)


def compile_dossier(
    referral: Referral, case: Case, parts: Collection[str], legal_basis: str | None = None
) -> Dossier:
    with translation.override(referral.authority.language):
        return _Compiler(referral, case, parts, legal_basis).dossier()


def awaits_scrubbing(case: Case, parts: Collection[str]) -> bool:
    """An authority that may read the original loses nothing by going ahead."""
    needed = Part.ORIGINAL not in parts and (Part.TEXT in parts or Part.URLS in parts)
    return needed and case.reports.filter(text=None).exists()


def invented_dossier(referral: Referral) -> Dossier:
    with translation.override(referral.authority.language):
        now = moment(timezone.now())
        text = _("This is a test of the way referrals reach you. It concerns no real case.")
        return Dossier(
            **_heading(referral),
            case="TEST",
            test=True,
            reports=(Account(now, str(Kind.TEST.label), text, scrubbed=False),),
            urls=("https://example.org/",),
        )


def _heading(referral: Referral) -> dict:
    return {
        "referral": referral.pk,
        "hotline": settings.HOTLINE_NAME,
        "hotline_contact": settings.HOTLINE_CONTACT or None,
        "authority": referral.authority.name,
        "language": referral.authority.language,
        "issued_at": moment(referral.approved_at or timezone.now()),
    }


@dataclass
class _Compiler:
    referral: Referral
    case: Case
    parts: Collection[str]
    legal_basis: str | None

    def dossier(self) -> Dossier:
        optional = {
            "label_details": (Part.LABELS, self._labels),
            "child": (Part.CHILD, self._child),
            "reporter": (Part.REPORTER, self._reporter),
            "identifiers": (Part.ORIGINAL, self._identifiers),
            "urls": (Part.URLS, self._urls),
            "files": (Part.HASHES, self._files),
        }
        permitted: dict = {
            name: tuple(facts()) for name, (part, facts) in optional.items() if part in self.parts
        }
        return Dossier(
            **_heading(self.referral),
            case=self.case.pk,
            priority=self.case.priority_key,
            legal_basis=self.legal_basis,
            follows=tuple(self._filings()),
            same_matter=self._other_cases(rules.cited_numbers(self.case)),
            separated_from=self._other_cases(self._separated()),
            reports=tuple(map(self._account, self._originals)),
            custody=tuple(self._custody()),
            **permitted,
        )

    @cached_property
    def _originals(self) -> dict[Report, Original]:
        reports = self.case.reports.all()
        if approved_up_to := self.referral.covers.get("report"):
            reports = reports.filter(pk__lte=approved_up_to)
        return {report: report.original() for report in reports}

    @cached_property
    def _withheld(self) -> Withheld:
        return Withheld([] if Part.REPORTER in self.parts else self._originals.values())

    @cached_property
    def _earlier(self) -> list[Referral]:
        same = self.case.referrals.filter(authority=self.referral.authority)
        return list(same.delivered().order_by("sent_at"))

    @cached_property
    def _found(self) -> list[tuple[Identifier, str]]:
        found = identifiers_of(self.case)
        return [(kind, value) for kind, value in found if not self._withheld.is_in(value)]

    def _filings(self) -> Iterator[Filing]:
        for earlier in self._earlier:
            assert earlier.sent_at
            yield Filing(earlier.pk, moment(earlier.sent_at), earlier.reference or None)

    def _separated(self) -> list[str]:
        filing = rules.last_filing(self.case, self.referral.authority)
        return rules.separated_since(self.case, filing)

    def _other_cases(self, numbers: list[str]) -> tuple[OtherCase, ...]:
        filed = self.referral.authority.referrals.filter(case__in=numbers).exclude(reference="")
        references = dict(filed.order_by("-sent_at").values_list("case", "reference"))
        return tuple(OtherCase(number, references.get(number)) for number in numbers)

    def _account(self, report: Report) -> Account:
        text = report.text if Part.TEXT in self.parts else None
        if Part.ORIGINAL in self.parts:
            text = self._originals[report].text
        return Account(
            received_at=moment(report.received_at),
            channel=report.get_channel_display(),
            text=text and self._withheld.removed_from(text),
            scrubbed=Part.ORIGINAL not in self.parts,
        )

    def _labels(self) -> Iterator[Label]:
        """A model's suggestion stands in only where no person has labelled the dimension."""
        suggested = self.case.suggestion.suggested if self.case.suggestion else {}
        for dimension, labels in current_taxonomy().named(suggested | self.case.labels):
            confirmed = dimension.key in self.case.labels
            for label in labels:
                yield Label(dimension.key, str(dimension), label.key, str(label), confirmed)

    def _child(self) -> list[Detail]:
        details = [
            Detail(
                "age_band", _("Age"), localise(settings.PACK.age_bands.get(self.case.age_band, {}))
            ),
            Detail("region", _("Region"), self.case.region),
            Detail("platform", _("Platform"), self.case.platform),
        ]
        return [detail for detail in details if detail.value]

    def _reporter(self) -> list[Detail]:
        given = [
            detail
            for original in self._originals.values()
            for detail in (
                Detail("name", _("Name"), original.reporter_name),
                Detail("contact", _("Contact"), original.contact),
            )
            if detail.value
        ]
        if not given:
            # Not even their relation to the child, which in a family points at one person.
            return [Detail("anonymous", _("Name"), _("Anonymous"))]
        role = Detail("role", _("Who reports"), self.case.get_reporter_role_display())
        return list(dict.fromkeys([*given, role] if role.value else given))

    def _identifiers(self) -> list[Detail]:
        names = {
            Identifier.PERSON: _("Person"),
            Identifier.PHONE: _("Phone"),
            Identifier.EMAIL: _("Mail address"),
            Identifier.ID: _("Identity document"),
            Identifier.IP: _("IP address"),
            Identifier.HANDLE: _("User name"),
            Identifier.ADDRESS: _("Street address"),
            Identifier.SCHOOL: _("School"),
            Identifier.ACCOUNT: _("Account number"),
            Identifier.PLATE: _("Number plate"),
            Identifier.BIRTH_DATE: _("Date of birth"),
        }
        in_fields = [
            (Identifier.PERSON, name)
            for original in self._originals.values()
            for name in original.names
            if name and not self._withheld.is_in(name)
        ]
        return [
            Detail(kind.lower(), names.get(kind, kind.value), value)
            for kind, value in dict.fromkeys([*in_fields, *self._found])
            if kind != Identifier.URL
        ]

    def _urls(self) -> list[str]:
        return [value for kind, value in self._found if kind == Identifier.URL]

    def _files(self) -> Iterator[File]:
        # A follow-up does not spread further copies of what the authority already holds.
        delivered = {
            file.sha256
            for earlier in self._earlier
            if earlier.sealed_dossier and not self.legal_basis
            for file in earlier.dossier().included_files
        }
        seen, findings = custody.files_seen(self.case), rules.findings(self.case)
        attachments = self.case.attachments.filter(report__in=self._originals)
        for number, attachment in enumerate(attachments.select_related("report"), 1):
            name = self._withheld.removed_from(attachment.original_name())
            goes = Part.FILES in self.parts and attachment.sha256 not in delivered
            yield File(
                number=number,
                received_at=moment(attachment.report.received_at),
                size=attachment.size,
                sha256=attachment.sha256,
                name=name if Part.ORIGINAL in self.parts else None,
                path=_path(number, attachment) if goes and attachment.stored_as else None,
                viewed=attachment.pk in seen,
                md5=attachment.md5 or None,
                sha1=attachment.sha1 or None,
                pdq=attachment.pdq or None,
                finding=findings.get(attachment.sha256),
            )

    def _custody(self) -> Iterator[Event]:
        events = list(custody.STEPS)
        if Part.HASHES in self.parts:
            events += custody.FILE_STEPS
        if self.legal_basis:
            events += custody.ACCESS
        with_names = Part.STAFF in self.parts
        yield from custody.chain(self.case, events, with_names=with_names)
        if approved_at := self.referral.approved_at:
            approver = self.referral.approved_by if with_names else None
            yield Event(moment(approved_at), _("This dossier was approved"), approver)


def _path(number: int, attachment: Attachment) -> str:
    """Numbered and in ASCII, because other names break archives, manifests and headers."""
    suffix = PurePosixPath(attachment.original_name()).suffix.lower()
    return f"data/files/{number:03}{suffix if OPENABLE.fullmatch(suffix) else '.bin'}"
