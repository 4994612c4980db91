import html
import re

import pytest
from django.utils import timezone

from hotline.errors import Conflict
from hotline.forwarding import referring
from hotline.forwarding.choices import Part
from hotline.forwarding.models import Authority, Referral, Rule
from hotline.retention.erasing import REQUEST_GROUNDS, erase_on_request
from hotline.triage.closing import close
from tests.forwarding.desk import audited, fresh
from tests.forwarding.receivers import SECRET
from tests.forwarding.samples import unzipped


@pytest.fixture
def pages(desk, pages_as):
    return pages_as(desk.admin)


def ticked(response):
    """The checkboxes that a browser would send."""
    found = re.findall(r'name="([^"]+)" value="([^"]+)" checked', response.text)
    return {name: [value for same, value in found if same == name] for name, _value in found}


def approval_of(referrals):
    return "/referrals/approve/?" + "&".join(f"referral={one}" for one in referrals)


def test_a_case_goes_from_the_proposed_authorities_to_a_filing_number(desk, pages, pages_as):
    case, analyst = desk.decided_case(files={"a.png": b"one"}), pages_as(desk.analyst)
    page = analyst.get(case.get_absolute_url())
    assert "What happened may be a crime. (Grooming)" in page.text
    analyst.post(f"/cases/{case}/propose/", ticked(page))

    address = approval_of(ticked(pages.get("/referrals/"))["referral"])
    seals = ticked(pages.get(address))
    for _click in range(2):
        pages.post(address, seals | {"approve": ""})
    assert audited(case, "referral.") == ["proposed", "proposed", "approved", "approved"]

    referral = case.referrals.get(authority__slug="fiscalia")
    url = referral.get_absolute_url()
    passphrase = re.search(r'id="passphrase">([^<]+)', pages.get(url).text)[1]
    archive = b"".join(pages.post(f"{url}download/").streaming_content)
    assert unzipped(archive, passphrase)["data/files/001.png"] == b"one"
    facts = {"official": "<b>Ana</b>", "means": "portal", "reference": "RAD 7"}
    late = pages.post(f"{url}hand-over/", facts | {"at": "2999-01-01T10:00"})
    assert "in the future" in late.text
    assert 'value="RAD 7"' in late.text
    now = f"{timezone.localtime():%Y-%m-%dT%H:%M}"
    done = pages.post(f"{url}hand-over/", facts | {"at": now}, follow=True)
    assert html.escape("<b>Ana</b>") in done.text
    assert (fresh(referral).status, fresh(case).status) == ("acknowledged", "forwarded")
    assert "With that number" in pages.post("/referrals/", {"number": "rad-7"}).text


def test_a_preview_shows_the_reporters_words_only_on_request_and_on_record(desk, pages):
    case = desk.decided_case(
        text="Le escriben <i>cosas</i> del 310 555 0142.", files={"x.png": b"1"}
    )
    (referral,) = referring.propose(case, [desk.webhook(Part.values)], by=desk.analyst)
    address = approval_of([referral])
    unasked = pages.get(address).text
    assert not any(words in unasked for words in ("escriben", "555 0142", "x.png"))

    asked = pages.post(address, {"read": referral.pk}).text

    assert html.escape("Le escriben <i>cosas</i> del 310 555 0142.") in asked
    assert audited(case, "referral.") == ["proposed", "previewed"]


def test_one_refusal_does_not_hold_back_a_batch(desk, pages):
    authority, cases = desk.webhook(), [desk.new_case(danger_now=True) for _ in range(2)]
    referrals = [referring.propose(case, [authority], by=desk.analyst)[0] for case in cases]
    seals = ticked(pages.get(approval_of(referrals)))
    desk.follow_up(cases[0], "Algo nuevo.")

    page = pages.post(approval_of(referrals), seals | {"approve": ""})

    assert [fresh(one).status for one in referrals] == ["proposed", "queued"]
    assert "changed after the preview" in page.text


def test_a_failure_shows_its_remedy_and_keeps_the_case_from_closing(desk, pages, receiver):
    receiver.answers = [(401, {})]
    case = desk.decided_case()
    referral = desk.refer(case, desk.webhook())

    for url in ("/referrals/", referral.get_absolute_url(), case.get_absolute_url()):
        assert "Check the secret or password" in pages.get(url).text
    assert "has not reached its authority" in pages.get("/cases/").text
    with pytest.raises(Conflict):
        close(case, "done", by=desk.admin)

    pages.post(f"{referral.get_absolute_url()}retry/")
    desk.deliver()
    assert close(case, "done", by=desk.admin).status == "closed"


def test_an_authority_that_was_informed_is_proposed_again_when_there_is_news(desk, pages):
    case = desk.decided_case(labels={"subject": []})
    desk.refer(case, desk.webhook())
    assert "authority" not in ticked(pages.get(case.get_absolute_url()))
    desk.follow_up(case, "Algo nuevo.")
    desk.decide(case, {"subject": []})
    assert ticked(pages.get(case.get_absolute_url()))["authority"] == ["hook"]


def test_an_authority_is_saved_with_a_code_and_its_secret_never_shown(desk, pages, receiver):
    entered = {"name": "Juzgado", "slug": "court", "language": "es", "answer_days": 3}
    entered |= {"permitted": ["text"], "is_active": "on", "url": receiver.url, "secret": SECRET}
    refused = pages.post("/authorities/new/?channel=webhook", entered | {"code": "000000"})
    assert "That code is wrong" in refused.text
    assert not Authority.objects.filter(slug="court").exists()

    pages.post("/authorities/new/?channel=webhook", entered | {"code": desk.code()})
    url = f"/authorities/{Authority.objects.get(slug='court').pk}/"
    assert SECRET not in pages.get(url).text
    pages.post(url, entered | {"name": "Juzgado 3", "secret": "", "code": desk.code()})
    test = pages.post(f"{url}test/")
    desk.deliver()

    assert receiver.filing["data"]["authority"] == "Juzgado 3"
    assert "HTTP 200" in pages.get(test.url).text


def test_a_rule_is_added_edited_and_deleted(desk, pages):
    entered = {"authority": desk.webhook().pk, "reason": "Seccional", "regions": ["Meta"]}
    pages.post("/authorities/rules/new/", entered)
    rule = Rule.objects.get(authority__slug="hook")
    pages.post(f"/authorities/rules/{rule.pk}/", entered | {"labels": ["subject/sexting"]})
    assert (fresh(rule).labels, fresh(rule).regions) == (["subject/sexting"], ["Meta"])
    assert "Seccional" in pages.get("/authorities/").text

    pages.post(f"/authorities/rules/{rule.pk}/delete/")
    assert not Rule.objects.filter(pk=rule.pk).exists()


def test_a_call_a_hold_and_an_export_are_recorded_from_the_case(desk, pages):
    case = desk.new_case(danger_now=True)
    now = f"{timezone.localtime():%Y-%m-%dT%H:%M}"
    pages.post(f"/cases/{case}/call/", {"authority": "policia", "official": "Central", "at": now})
    request = {"basis": "Orden 77", "authority": "fiscalia"}
    held = pages.post(f"/cases/{case}/legal/", request | {"hold": ""}, follow=True)
    assert "Orden 77" in held.text
    pages.post(f"/cases/{case}/legal/", request | {"export": "", "code": desk.code()})

    assert [one.kind for one in case.referrals.all()] == ["call", "referral", "export"]
    for referral in case.referrals.all():
        assert pages.get(referral.get_absolute_url(), follow=True).status_code == 200
    pages.post(f"/cases/{case}/legal/{case.holds.get().pk}/lift/")
    assert not fresh(case).on_hold


def test_an_erased_case_is_still_found_by_its_filing_number(desk, pages, receiver):
    receiver.reply = b'{"reference": "RAD-1"}'
    case = desk.decided_case()
    referral = desk.refer(case, desk.webhook())
    close(case, "done", by=desk.admin)
    erase_on_request(case, REQUEST_GROUNDS[0][0], by=desk.admin)

    assert list(Referral.objects.numbered("RAD-1")) == [referral]
    assert "The case was erased" in pages.get(referral.get_absolute_url()).text


def test_a_closed_case_is_not_erased_while_an_authority_waits_for_it(desk):
    case = close(desk.new_case(danger_now=True), "done", by=desk.admin)
    referring.propose(case, [desk.webhook()], by=desk.analyst)
    with pytest.raises(Conflict, match="not delivered"):
        erase_on_request(case, REQUEST_GROUNDS[0][0], by=desk.admin)
