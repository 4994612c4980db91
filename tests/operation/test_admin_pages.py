import csv
import io
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from hotline.alerts.models import Message
from hotline.audit.models import Entry
from hotline.jobs.models import Job
from hotline.jobs.queueing import start_routines
from hotline.links.merging import merge, separate
from tests.factories import audited, make_case, make_user


def shown(response):
    return [(entry.actor, entry.event) for entry, *_words in response.context["rows"]]


def test_the_log_is_searched_by_person_case_and_day(admin, analyst, pages_as):
    case, other = make_case(), make_case()
    for one in (case, other):
        pages_as(analyst).get(one.get_absolute_url())
    pages, today = pages_as(admin), timezone.localdate()
    wanted = {"actor": "Analyst", "case": case.pk.lower(), "since": today - timedelta(days=1)}
    assert shown(pages.get("/audit/", wanted)) == [("analyst", "case.viewed")]
    assert shown(pages.get("/audit/", {"until": today - timedelta(days=2)})) == []
    assert audited()[-1] == "audit.read"


@pytest.mark.parametrize("query", [{"since": "0001-01-01"}, {"cursor": "x"}, {"actor": "a\0"}])
def test_a_bad_search_is_explained(admin, pages_as, query):
    assert pages_as(admin).get("/audit/", query).context["form"].errors


def test_a_case_barred_to_an_admin_is_not_in_their_log(admin, analyst, pages_as):
    hidden, restricted, _plain = make_case(), make_case(), make_case()
    hidden.barred.add(admin)
    restricted.barred.add(analyst)
    rows = pages_as(admin).get("/audit/", {"restricted": "on"}).context["rows"]
    assert {entry.case for entry, *_words in rows} == {restricted.pk}


def test_nor_is_its_number_in_the_entries_of_other_cases(admin, analyst, pages_as):
    hidden, plain, third = make_case(), make_case(), make_case()
    merge(plain, hidden, by=analyst)
    merge(plain, third, by=analyst)
    separate(plain, by=analyst)
    hidden.barred.add(admin)
    pages = pages_as(admin)
    exported = b"".join(pages.post(f"/audit/export/?case={plain.pk}").streaming_content).decode()
    for shown in (exported, pages.get("/audit/", {"case": plain.pk}).text):
        assert third.pk in shown
        assert hidden.pk not in shown


def test_details_are_worded_in_the_admins_language(admin, pages_as, settings):
    settings.LANGUAGE_CODE = "es"
    page = pages_as(admin).get("/audit/")
    assert "cuenta: admin · roles: admin<" in page.text


def test_the_export_is_whole_and_holds_no_formula(admin, pages_as):
    pages_as(make_user("analyst", name="@sum")).get(make_case().get_absolute_url())
    content = b"".join(pages_as(admin).post("/audit/export/").streaming_content)
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    assert [row["event"] for row in rows] == audited()
    assert rows[-2]["actor"] == "'@sum"


def test_the_page_tells_of_an_altered_log(admin, pages_as):
    pages = pages_as(admin)
    assert "log is intact" in pages.post("/audit/verify/", follow=True).text
    Entry.objects.filter(number=1).update(actor="someone")
    assert "Entry 1 was altered" in pages.post("/audit/verify/", follow=True).text


def test_a_silent_worker_is_shown_to_admins_and_monitors(admin, pages_as):
    start_routines()
    assert Client().get("/healthz/workers").status_code == 200
    Job.objects.filter(queue="text").update(run_after=timezone.now() - timedelta(minutes=6))
    assert Client().get("/healthz/workers").status_code == 503
    assert "No worker is running for: scrubbing" in pages_as(admin).get("/cases/").text


def test_failed_jobs_are_listed_and_retried(admin, pages_as):
    make_case()
    Job.objects.filter(kind="scrub").update(failed=True, error="MemoryError")
    assert "MemoryError" in pages_as(admin).get("/status/").text
    pages_as(admin).post("/status/retry/", {"kind": "scrub"})
    assert Job.objects.due().filter(kind="scrub").exists()


def test_metrics_need_their_token(hotline, settings):
    make_case(danger_now=True)
    assert Client().get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.METRICS_TOKEN = "s3cret"
    assert Client().get("/metrics", headers={"Authorization": "Bearer no"}).status_code == 401
    text = Client().get("/metrics", headers={"Authorization": "Bearer s3cret"}).text
    gauges = {family.name: family.samples for family in text_string_to_metric_families(text)}
    unowned = {one.labels["priority"]: one.value for one in gauges["amparo_cases_unowned"]}
    assert unowned == {"urgent": 1, "high": 0, "normal": 0}


def test_failed_mail_is_shown_until_a_message_goes_out(admin, pages_as):
    Message.objects.create(recipient=admin, way="mail", state="failed")
    assert "Alerts are not going out" in pages_as(admin).get("/status/").text
    Message.objects.create(recipient=admin, way="mail", state="sent", sent_at=timezone.now())
    assert "Alerts are not going out" not in pages_as(admin).get("/status/").text
