"""An audit entry's details, as the page words them. The export keeps the codes."""

from collections.abc import Mapping

from django.template.defaultfilters import yesno
from django.utils.translation import pgettext_lazy

NAMES = {
    "account": pgettext_lazy("audit", "account"),
    "active": pgettext_lazy("audit", "active"),
    "added": pgettext_lazy("audit", "added"),
    "answers": pgettext_lazy("audit", "answers"),
    "as_of": pgettext_lazy("audit", "as of"),
    "attachment": pgettext_lazy("audit", "file"),
    "authority": pgettext_lazy("audit", "authority"),
    "bank": pgettext_lazy("audit", "bank"),
    "box": pgettext_lazy("audit", "box"),
    "bytes": pgettext_lazy("audit", "bytes"),
    "cases": pgettext_lazy("audit", "cases"),
    "cause": pgettext_lazy("audit", "cause"),
    "change": pgettext_lazy("audit", "change"),
    "channel": pgettext_lazy("audit", "channel"),
    "count": pgettext_lazy("audit", "count"),
    "days": pgettext_lazy("audit", "days"),
    "entries": pgettext_lazy("audit", "entries"),
    "entry": pgettext_lazy("audit", "entry"),
    "file": pgettext_lazy("audit", "file"),
    "files": pgettext_lazy("audit", "files"),
    "filters": pgettext_lazy("audit", "filters"),
    "finding": pgettext_lazy("audit", "finding"),
    "format": pgettext_lazy("audit", "format"),
    "found": pgettext_lazy("audit", "found"),
    "ground": pgettext_lazy("audit", "ground"),
    "history": pgettext_lazy("audit", "past cases"),
    "hits": pgettext_lazy("audit", "hits"),
    "hold": pgettext_lazy("audit", "hold"),
    "imported": pgettext_lazy("audit", "imported"),
    "keys": pgettext_lazy("audit", "keys"),
    "kind": pgettext_lazy("audit", "kind"),
    "labelling": pgettext_lazy("audit", "labelling"),
    "lead": pgettext_lazy("audit", "lead"),
    "list": pgettext_lazy("audit", "list"),
    "mandate": pgettext_lazy("audit", "mandate"),
    "method": pgettext_lazy("audit", "method"),
    "model": pgettext_lazy("audit", "model"),
    "month": pgettext_lazy("audit", "month"),
    "name": pgettext_lazy("audit", "name"),
    "new": pgettext_lazy("audit", "new"),
    "not_hits": pgettext_lazy("audit", "not hits"),
    "note": pgettext_lazy("audit", "note"),
    "nuisance": pgettext_lazy("audit", "nuisance"),
    "on_call": pgettext_lazy("audit", "on call"),
    "origin": pgettext_lazy("audit", "origin"),
    "other": pgettext_lazy("audit", "other case"),
    "others": pgettext_lazy("audit", "other cases"),
    "part": pgettext_lazy("audit", "part"),
    "parts": pgettext_lazy("audit", "parts"),
    "permitted": pgettext_lazy("audit", "permitted"),
    "placeholder": pgettext_lazy("audit", "placeholder"),
    "priority": pgettext_lazy("audit", "priority"),
    "problem": pgettext_lazy("audit", "problem"),
    "reason": pgettext_lazy("audit", "reason"),
    "reasons": pgettext_lazy("audit", "reasons"),
    "referral": pgettext_lazy("audit", "referral"),
    "rejected": pgettext_lazy("audit", "rejected"),
    "removed": pgettext_lazy("audit", "removed"),
    "replace": pgettext_lazy("audit", "replaces"),
    "reply": pgettext_lazy("audit", "reply"),
    "results": pgettext_lazy("audit", "results"),
    "review": pgettext_lazy("audit", "review"),
    "roles": pgettext_lazy("audit", "roles"),
    "route": pgettext_lazy("audit", "route"),
    "rows": pgettext_lazy("audit", "rows"),
    "rule": pgettext_lazy("audit", "rule"),
    "skipped": pgettext_lazy("audit", "skipped"),
    "source": pgettext_lazy("audit", "source"),
    "template": pgettext_lazy("audit", "template"),
    "through": pgettext_lazy("audit", "through case"),
    "to": pgettext_lazy("audit", "to"),
    "token": pgettext_lazy("audit", "token"),
    "upload": pgettext_lazy("audit", "upload"),
    "verdict": pgettext_lazy("audit", "verdict"),
    "verify": pgettext_lazy("audit", "to verify"),
    "version": pgettext_lazy("audit", "version"),
    "wait_minutes": pgettext_lazy("audit", "minutes of waiting"),
    "webhook": pgettext_lazy("audit", "webhook"),
}


def worded(details: Mapping[str, object]) -> list[tuple[object, object]]:
    # Sorted, since each database gives them back in an order of its own.
    return [(NAMES.get(name, name), _value(details[name])) for name in sorted(details)]


def _value(value: object) -> object:
    if isinstance(value, list):
        return ", ".join(map(str, value)) or "–"
    return yesno(value) if isinstance(value, bool) else value
