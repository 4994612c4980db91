from itertools import chain

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifiers.errors import ClassifierError
from classifiers.urgency import Urgency
from hotline.packs.loading import load_pack

PACK = load_pack("co")
COLOMBIA = Urgency(PACK.read("urgency"))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Ese hombre está afuera de la casa.", "danger_now"),
        ("AUXILIOOOO", "danger_now"),
        ("Quedaron de verse mañana en el parque.", "meeting_soon"),
        ("se van a ver el finde", "meeting_soon"),
        ("Mi hija salió ayer y no ha vuelto.", "missing_child"),
        ("Desde el domingo no sabemos nada de mi sobrina de 13. Gracias.", "missing_child"),
        ("ya no kiero bivir", "self_harm"),
        ("Dice que se va a hacer dan\u0303o.", "self_harm"),
        ("No se descarta riesgo de suicidio.", "self_harm"),
        ("No podemos descartar ideación suicida.", "self_harm"),
        ("Sin embargo presenta ideación suicida.", "self_harm"),
        ("como no pague amenaza con subirlas esta noche", "deadline"),
        ("Hoy no amaneció en la casa.", "missing_child"),
        ("Dejó el celular y desapareció anoche.", "missing_child"),
        ("Lo amenazan y le dieron 24 horas.", "deadline"),
        ("She went missing yesterday.", "missing_child"),
    ],
)
def test_a_plea_gives_its_reason_wherever_it_stands(text, reason):
    assert COLOMBIA.reasons(text) == [reason]
    assert COLOMBIA.reasons("Les cuento lo que pasó. " * 500 + text) == [reason]


@pytest.mark.parametrize(
    "text",
    [
        "La niña no está en peligro.",
        "Se muere de la vergüenza.",
        "El perfil desapareció.",
        "Nunca ha hablado de hacerse daño.",
        "Niega ideas de muerte y autolesiones.",
        "La psicóloga descartó riesgo de suicidio.",
        "Pedimos un taller sobre prevención del suicidio.",
        "Mañana tenemos cita con la psicóloga.",
        "Hoy me enteré de que la amenazan.",
        "El año pasado lo amenazaron y le dieron 24 horas.",
        "Le propuso verse. " + "Ella lo bloqueó enseguida. " * 10 + "Mañana hay clase.",
    ],
)
def test_denials_sayings_and_the_past_are_not_urgent(text):
    assert COLOMBIA.reasons(text) == []


@given(st.text())
def test_nothing_said_in_another_sentence_hides_a_plea(other):
    assert "self_harm" in COLOMBIA.reasons(f"{other} . Quiere quitarse la vida.")


def test_the_starter_set_uses_only_the_packs_labels_and_reasons():
    known = {
        dimension["key"]: {label["key"] for label in dimension["labels"]}
        for dimension in PACK.read("taxonomy")["dimensions"]
    } | {"_urgency": {reason["key"] for reason in PACK.read("urgency")["reasons"]}}
    starter = PACK.read("starter")
    reports = starter["reports"]
    sentences = chain(*starter["urgency"].values(), starter["background"]["sentences"])
    texts = [*(report["text"] for report in reports), *sentences]

    assert {key for report in reports for key in report} == {"text", *known}
    assert len(set(texts)) == len(texts)
    reasons = known.pop("_urgency")
    assert set(starter["urgency"]) == {*reasons, "none"}
    assert {reason for report in reports for reason in report.get("_urgency", ())} <= reasons
    for key, labels in known.items():
        assert {label for report in reports for label in report[key]} == labels


@pytest.mark.parametrize(("phrase", "cause"), [("<who>", "define 'who'"), ("(", "valid pattern")])
def test_a_packs_faulty_cue_is_named(phrase, cause):
    with pytest.raises(ClassifierError, match=cause):
        Urgency({"phrases": {"danger": [phrase]}, "reasons": []})
