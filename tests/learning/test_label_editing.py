import pytest
from django.core.exceptions import ValidationError

from hotline.learning import labelled
from hotline.learning.label_editing import Editor
from hotline.learning.serving import encoder
from hotline.taxonomy.versions import current_taxonomy
from tests.factories import decide_case, fresh, make_case, run_jobs
from tests.learning_cases import STEPS, by_the_rule, import_history, train

BETTING = {"es": "Una niña o un niño apuesta dinero en casinos o juegos de azar por internet."}
THREAT = "Un hombre amenaza a mi hija con publicar sus fotos íntimas si no le paga dinero."


@pytest.fixture
def edit(expert):
    return lambda: Editor(expert, current_taxonomy().version)


def examples():
    return list(labelled.decisions(current_taxonomy(), encoder(), lambda *_: None).values())


def test_a_new_label_is_suggested_at_once_from_its_description(expert, pages_as):
    gambler = make_case("Mi hijo de 13 años apuesta plata en un casino en línea todas las noches.")
    other = make_case(THREAT)
    run_jobs(*STEPS)
    sent = {"version": current_taxonomy().version, "name_es": "Apuestas en línea"}
    pages_as(expert).post("/labels/in/subject/new/", sent | {"description_es": BETTING["es"]})
    run_jobs(*STEPS)
    assert "apuestas_en_linea" in fresh(gambler).suggestion.suggested["subject"]
    assert "apuestas_en_linea" not in fresh(other).suggestion.suggested["subject"]


def test_an_old_case_says_nothing_of_a_label_that_did_not_exist(analyst, edit):
    decide_case(make_case(), analyst)
    edit().save_label("subject", None, {"es": "Apuestas"}, BETTING)
    decide_case(make_case(THREAT), analyst)
    run_jobs("scrub")
    assert [one.unjudged["subject"] for one in examples()] == [{"apuestas"}, set()]


def test_a_merge_carries_cases_and_suggestions_over_and_can_be_undone(analyst, edit):
    decide_case(make_case(), analyst, {"subject": ["sextortion"]})
    edit().merge_label("subject", "sextortion", "morphing")
    case = make_case(THREAT)
    run_jobs(*STEPS)
    suggestion = fresh(case).suggestion
    assert "morphing" in suggestion.suggested["subject"]
    assert "sextortion" not in suggestion.scores["subject"]
    assert examples()[0].labels == {"subject": ["morphing"]}
    with pytest.raises(ValidationError, match="in use"):
        edit().merge_label("subject", "morphing", "sextortion")
    with pytest.raises(ValidationError, match="Choose the label"):
        edit().merge_label("subject", "morphing", "")
    edit().restore_label("subject", "sextortion")
    assert examples()[0].labels == {"subject": ["sextortion"]}


def test_old_cases_and_models_stay_readable_after_any_edit(analyst, expert, pages_as, edit):
    import_history(by_the_rule(30))
    case, version = decide_case(make_case(), analyst), train(expert)
    edit().save_label("subject", "morphing", {"es": "Montajes", "en": "Montages"}, BETTING)
    edit().retire_label("subject", "grooming")
    edit().retire_dimension("damage")
    edit().save_dimension(None, {"es": "Entorno"})
    assert "entorno" not in [one.key for one in current_taxonomy().in_use]
    edit().save_label("entorno", None, {"es": "Colegio"}, {"es": "Ocurre en el colegio."})
    assert "Grooming" in pages_as(analyst).get(case.get_absolute_url()).text
    page = pages_as(expert).get(version.get_absolute_url()).text
    assert "Montages" in page
    assert "Grooming" in page
    for url in ("/labels/", "/models/", "/findings/", "/labels/in/subject/label/grooming/"):
        assert pages_as(expert).get(url).status_code == 200
    new = make_case()
    run_jobs(*STEPS)
    scores = fresh(new).suggestion.scores
    assert set(scores) == {"subject", "criminality", "entorno"}
    assert "grooming" not in scores["subject"]
    assert train(expert).status == "ready"


@pytest.mark.parametrize(
    ("name", "cause"), [("SEXTORSION", "taken"), ("Ninguna", "taken"), ("a;b", "semicolon")]
)
def test_a_name_that_an_import_could_misread_is_refused(name, cause, edit):
    with pytest.raises(ValidationError, match=cause):
        edit().save_label("subject", None, {"es": name}, BETTING)


def test_the_last_dimension_stays(edit):
    edit().retire_dimension("damage")
    edit().retire_dimension("criminality")
    with pytest.raises(ValidationError, match="must be in use"):
        edit().retire_dimension("subject")


def test_an_edit_from_an_outdated_page_is_refused_and_keeps_what_was_typed(expert, pages_as, edit):
    seen = current_taxonomy().version
    edit().retire_label("subject", "sexting")
    page = pages_as(expert).post("/labels/new/", {"version": seen, "name_es": "<b>Entorno"}).text
    assert "changed while this page was open" in page
    assert "&lt;b&gt;Entorno" in page
    assert f'name="version" value="{current_taxonomy().version}"' in page
