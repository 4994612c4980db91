"""Narrowing the queue. The URL's query holds the whole state, so a view can be saved."""

from typing import Any

from django import forms
from django.db.models import Q
from django.db.models.fields.json import KeyTextTransform
from django.db.models.lookups import Contains
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from hotline.accounts.models import User
from hotline.accounts.roles import Role
from hotline.reports.choices import Channel, Priority, Tray
from hotline.reports.models import FILTERED_BY, Case, CaseQuerySet
from hotline.reports.submission import fact_choices
from hotline.taxonomy.tree import Taxonomy

NOBODY = "-"
TRAYS = {tray.name.lower(): tray for tray in Tray}


def _choice(label: Any, choices: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=[("", _("Any")), *choices], required=False)


class QueueFilter(forms.Form):
    tray = forms.ChoiceField(
        choices=[(name, name) for name in TRAYS], required=False, widget=forms.HiddenInput
    )
    overdue = forms.BooleanField(label=gettext_lazy("Overdue"), required=False)
    text_only = forms.BooleanField(label=gettext_lazy("Without files"), required=False)
    restricted = forms.BooleanField(label=gettext_lazy("Barred to someone"), required=False)

    def __init__(self, data: Any, taxonomy: Taxonomy) -> None:
        super().__init__(data, auto_id="filter_%s")
        self.taxonomy = taxonomy
        analysts = [(user.username, user.username) for user in User.objects.holding(Role.ANALYST)]
        labels = [
            (str(dimension), [(f"{dimension.key}/{one.key}", str(one)) for one in dimension.in_use])
            for dimension in taxonomy.in_use
        ]
        facts = fact_choices()
        self.fields = {
            "priority": _choice(_("Priority"), Priority.choices),
            "owner": _choice(_("Owner"), [(NOBODY, _("Nobody")), *analysts]),
            "label": _choice(_("Label"), labels),
            "channel": _choice(_("Channel"), Channel.choices),
            "age_band": _choice(_("Age"), facts["age_band"].items()),
            "region": _choice(_("Region"), facts["region"].items()),
            **self.fields,
        }
        # A saved view may name a label or a person that is gone: the form then says which.
        self.is_valid()
        self.chosen = {name: value for name, value in self.cleaned_data.items() if value}
        self.open_tray = TRAYS[self.chosen.pop("tray", "queue")]

    def narrow(self, cases: CaseQuerySet) -> CaseQuerySet:
        chosen = self.chosen
        cases = cases.filter(
            tray=self.open_tray, **{name: chosen[name] for name in FILTERED_BY if name in chosen}
        )
        if owner := chosen.get("owner"):
            cases = cases.filter(Q(owner=None) if owner == NOBODY else Q(owner__username=owner))
        if "label" in chosen:
            cases = cases.filter(self._has_label(*chosen["label"].split("/", 1)))
        if "overdue" in chosen:
            cases = cases.filter(due_at__lt=timezone.now(), tray__lte=Tray.DECIDED)
        if "text_only" in chosen:
            cases = cases.without_files()
        if "restricted" in chosen:
            cases = cases.filter(pk__in=Case.barred.through.objects.values("case"))
        if self.open_tray >= Tray.FORWARDED:
            return cases.order_by("-received_at", "-id")
        return cases.most_pressing_first()

    def _has_label(self, dimension_key: str, key: str) -> Q:
        """By suggestion while a case waits, and by people's decision after."""
        field = "suggestion__suggested" if self.open_tray <= Tray.NUISANCE else "labels"
        listed = KeyTextTransform(dimension_key, field)
        dimension = next(one for one in self.taxonomy.in_use if one.key == dimension_key)
        same = [
            one.key for one in dimension.labels if dimension.find(one.key) == dimension.find(key)
        ]
        return Q(*(Contains(listed, f'"{one}"') for one in same), _connector=Q.OR)
