"""Cases that were referred as one matter, and then separated."""

import pytest

from hotline.forwarding import referring
from hotline.forwarding.dossier.outline import outline
from hotline.forwarding.models import Referral
from hotline.forwarding.referring import Way
from hotline.links.merging import merge, separate
from hotline.triage.closing import close
from tests.forwarding.desk import fresh


@pytest.fixture
def pair(desk, receiver):
    """The first is filed alone, and then the second is merged with it."""
    receiver.reply = b'{"reference": "RAD-1"}'
    first, second = desk.decided_case(text="Sobre una niña."), desk.decided_case()
    desk.refer(first, desk.webhook())
    merge(first, second, by=desk.analyst)
    return first, fresh(second)


def test_a_dossier_cites_a_merged_case_and_holds_nothing_of_it(desk, pair, receiver):
    first, second = pair
    sent = receiver.filings[desk.refer(second, desk.webhook()).pk]["data"]
    assert sent["same_matter"] == [{"case": first.pk, "reference": "RAD-1"}]
    assert "una niña" not in str(sent)


def test_a_dossier_never_cites_a_case_that_its_reader_is_barred_from(desk, pair, receiver):
    first, second = pair
    first.barred.add(desk.admin)
    sent = receiver.filings[desk.refer(second, desk.webhook()).pk]["data"]
    assert first.pk not in str(sent)


def test_barring_a_cited_case_is_no_separation(desk, pair):
    first, second = pair
    desk.refer(second, desk.webhook())
    first.barred.add(desk.admin)
    referring.propose_corrections(second)
    assert not Referral.objects.undelivered().exists()


def test_a_separation_lists_who_was_told_and_proposes_one_correction(desk, pair, pages_as):
    first, second = pair
    filing = desk.refer(second, desk.webhook())
    close(second, "done", by=desk.admin)

    page = pages_as(desk.admin).post(f"/cases/{first}/separate/", follow=True)
    desk.correct()

    assert [one.case for one in page.context["referrals"]] == [first, second]
    correction = Referral.objects.undelivered().get()
    assert (correction.case, correction.status) == (second, "proposed")
    referring.approve(correction, Way(), by=desk.admin)
    desk.deliver()
    dossier = fresh(correction).dossier()
    assert outline(dossier).title == "Correction of a referral"
    assert [one.case for one in dossier.separated_from] == [first.pk]
    assert (dossier.follows[0].referral, dossier.same_matter) == (filing.pk, ())
    assert referring.refer(fresh(second), desk.webhook(), by=desk.admin) == (correction, False)


def test_a_dossier_that_was_on_its_way_is_corrected_once_it_arrives(desk, pair):
    first, second = pair
    referring.refer(second, desk.webhook(), by=desk.admin)
    separate(first, by=desk.analyst)
    desk.correct()
    desk.deliver()
    desk.correct()

    assert [one.status for one in second.referrals.all()] == ["acknowledged", "proposed"]
