from datetime import date

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.core.validators import MaxValueValidator, MinValueValidator
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from hotline import codes
from hotline.accounts.access import StaffRequest, allow
from hotline.accounts.roles import Role
from hotline.audit.names import event_names
from hotline.audit.verification import LogAltered
from hotline.desk.operation.audit_details import worded
from hotline.health import auditing
from hotline.pages.forms import explaining
from hotline.paging import page_of

PAGE_SIZE = 100


class DayField(forms.DateField):
    widget = forms.DateInput(attrs={"type": "date"})
    default_validators = [MinValueValidator(date(2000, 1, 1)), MaxValueValidator(date(2999, 1, 1))]


class SearchForm(forms.Form):
    actor = forms.CharField(label=_("Who"), required=False, max_length=64)
    event = forms.ChoiceField(
        label=_("What happened"),
        required=False,
        choices=lambda: [("", "—"), *sorted(event_names().items(), key=lambda one: str(one[1]))],
    )
    case = forms.CharField(label=_("Case"), required=False, max_length=16)
    since = DayField(label=_("From the day"), required=False)
    until = DayField(label=_("Until the day"), required=False)
    restricted = forms.BooleanField(label=_("Only restricted or held cases"), required=False)

    def clean_case(self) -> str:
        return codes.tidy(self.cleaned_data["case"], group=5)


@allow(Role.ADMIN)
@require_safe
def entries(request: StaffRequest) -> HttpResponse:
    form, page = SearchForm(request.GET), None
    if form.is_valid():
        with explaining(form):
            found = auditing.search(auditing.Search(**form.cleaned_data), by=request.user)
            page = page_of(found, cursor=request.GET.get("cursor"), size=PAGE_SIZE)
    barred = auditing.barred_from(request.user)
    rows = [
        (entry, event_names().get(entry.event), worded(auditing.details_of(entry, barred)))
        for entry in (page.rows if page else [])
    ]
    return render(request, "operation/audit.html", {"form": form, "page": page, "rows": rows})


@allow(Role.ADMIN)
@require_POST
def export(request: StaffRequest) -> StreamingHttpResponse:
    form = SearchForm(request.GET)
    if not form.is_valid():
        raise BadRequest
    return StreamingHttpResponse(
        auditing.export(auditing.Search(**form.cleaned_data), by=request.user),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="audit-{timezone.localdate()}.csv"'},
    )


@allow(Role.ADMIN)
@require_POST
def verify(request: StaffRequest) -> HttpResponse:
    try:
        count = auditing.verify_log(by=request.user)
    except LogAltered as fault:
        messages.error(
            request, gettext("The audit log is not intact. %(fault)s") % {"fault": fault}
        )
    else:
        messages.success(
            request, gettext("The audit log is intact: %(count)d entries.") % {"count": count}
        )
    return redirect("audit")
