import random
from dataclasses import replace

import numpy as np
import pytest

from classifiers import labelling
from classifiers.errors import ClassifierError
from classifiers.labelling import Example, ridge
from classifiers.labelling.examples import URGENCY
from tests.tiny_encoder import SCHEMA, examples, sentence

UNSEEN = examples(100, seed=1)
TEXTS = [each.text for each in UNSEEN]


def figures(model, unseen=UNSEEN):
    said = model.predict([each.text for each in unseen])
    return labelling.measure(unseen, said, model.schema)


def background(count):
    rng = random.Random(count)
    return " ".join(sentence(rng) for _ in range(count))


def test_every_dimension_is_learnt_and_calibrated(model):
    for dimension in figures(model).values():
        assert dimension["mAP"] > 0.95
        assert dimension["f_score"] > 0.9
        assert dimension["calibration"]["expected_error"] < 0.1


def test_labels_that_are_noise_get_no_confidence(tiny):
    rng = random.Random(0)
    noise = [Example(x.text, {"animal": ["dog"] * (rng.random() < 0.2)}) for x in examples(200)]
    chances = labelling.fit(noise, SCHEMA, encoder=tiny).predict_proba(TEXTS)[:, 0]

    assert chances.mean() == pytest.approx(0.2, abs=0.08)
    assert chances.max() < 0.6


def test_one_sentence_on_the_last_page_counts_and_is_shown(model):
    telling = "El perro ladra por el collar en la calle."
    text = f"{background(300)} {telling}"
    [said] = model.predict([text])

    assert said.suggested == {"animal": ["dog"], "weather": []}
    assert text[slice(*said.evidence["animal"]["dog"][0])] == telling


def test_a_second_sentence_is_shown_only_if_there_is_room(model):
    twice = "El perro ladra por el collar ayer. El perro ladra por el collar tarde."
    short, long = model.predict([twice, f"{twice} {background(20)}"])

    assert len(short.evidence["animal"]["dog"]) == 1
    assert len(long.evidence["animal"]["dog"]) == 2


def test_a_score_depends_on_nothing_but_its_text(model, tiny):
    again = labelling.fit(examples(80), SCHEMA, encoder=tiny)

    assert again.predict_proba(TEXTS[:1]) == pytest.approx(model.predict_proba(TEXTS)[:1], abs=1e-5)


@pytest.mark.parametrize("text", ["", " \n", "\ud800", "\0", "🙂" * 700, "a" * 5000])
def test_odd_texts_get_probabilities_and_are_called_unfamiliar(model, text):
    [said] = model.predict([text])

    assert all(0 <= chance <= 1 for each in said.scores.values() for chance in each.values())
    assert said.unfamiliar


def test_ordinary_texts_are_familiar(model):
    assert np.mean([said.unfamiliar for said in model.predict(TEXTS)]) < 0.15


def test_a_label_near_its_threshold_is_called_unsure(model):
    [said] = model.predict(TEXTS[:1])
    thresholds = model.linear.thresholds.copy()
    thresholds[0] = said.scores["animal"]["dog"]
    [doubting] = replace(model, linear=replace(model.linear, thresholds=thresholds)).predict(
        TEXTS[:1]
    )

    assert not said.is_unsure
    assert doubting.unsure == {"animal": ["dog"], "weather": []}


def test_a_row_teaches_only_the_dimensions_that_it_has(tiny):
    rows = examples(160)
    partly = [Example(each.text, {"animal": each.labels["animal"]}) for each in rows[40:]]
    model = labelling.fit(rows[:40] + partly, SCHEMA, encoder=tiny)

    assert model.examples == {"animal": 160, "weather": 40}
    assert figures(model)["weather"]["labels"]["rain"]["recall"] > 0.85


@pytest.mark.parametrize("count", [0, 1])
def test_a_label_with_one_example_or_none_works_from_its_description(tiny, count):
    rows = examples(80)
    rainy = [each for each in rows if "rain" in each.labels["weather"]]
    model = labelling.fit([x for x in rows if x not in rainy[count:]], SCHEMA, encoder=tiny)

    assert figures(model)["weather"]["labels"]["rain"]["average_precision"] > 0.9


def test_a_label_added_later_works_and_changes_no_other(tiny):
    rows = [Example(each.text, {"animal": each.labels["animal"]}) for each in examples(60)]
    before = labelling.fit(rows, {"animal": SCHEMA["animal"]}, encoder=tiny)
    after = before.with_schema(SCHEMA)

    assert after.predict_proba(TEXTS)[:, :2] == pytest.approx(before.predict_proba(TEXTS), abs=1e-5)
    assert figures(after)["weather"]["mAP"] > 0.9


def test_the_starter_set_fades_as_real_labels_arrive(tiny):
    starter = examples(60, seed=2)
    first, later, last = (
        labelling.fit(examples(count), SCHEMA, encoder=tiny, starter=starter)
        for count in (0, 60, 320)
    )

    assert first.starter_share["animal"] == 1 > later.starter_share["animal"] > 0
    assert last.starter_share == {"animal": 0, "weather": 0}
    assert (first.rests_on_starter, last.rests_on_starter) == (True, False)


def test_real_labels_overrule_a_starter_set_that_contradicts_them(tiny):
    other = {"dog": "cat", "cat": "dog"}
    wrong = [
        Example(each.text, {"animal": [other[label] for label in each.labels["animal"]]})
        for each in examples(200, seed=2)
    ]
    model = labelling.fit(examples(40), SCHEMA, encoder=tiny, starter=wrong)

    assert figures(model)["animal"]["mAP"] > 0.9


def test_urgency_outlives_the_starter_sets_labels(tiny):
    starter = [
        Example(each.text, {URGENCY: ["storm"] * ("rain" in each.labels["weather"])})
        for each in examples(60, seed=2)
    ]
    model = labelling.fit(examples(320), SCHEMA, encoder=tiny, starter=starter)
    rainy, dry = model.predict(["Ayer lluvia paraguas charco en la calle.", background(2)])

    assert (rainy.urgency, dry.urgency) == (["storm"], [])
    assert URGENCY not in rainy.scores


def test_a_starter_sets_sentences_teach_only_what_they_can():
    starter = {
        "reports": [{"text": "Ladra.", "animal": ["dog"], URGENCY: []}],
        "urgency": {"storm": ["Truena."], "none": ["Ayer tronó."]},
        "background": {"sentences": ["Buenos días."]},
    }
    assert {each.text: each.labels for each in labelling.starter_examples(starter)} == {
        "Ladra.": {"animal": ["dog"], URGENCY: []},
        "Truena.": {URGENCY: ["storm"]},
        "Ayer tronó.": {URGENCY: []},
        "Buenos días.": {"animal": (), URGENCY: ()},
    }


def test_a_large_set_is_learnt_in_parts(tiny, monkeypatch):
    monkeypatch.setattr(ridge, "MOST_AT_ONCE", 50)

    assert figures(labelling.fit(examples(140), SCHEMA, encoder=tiny))["animal"]["f_score"] > 0.9


@pytest.mark.parametrize(
    ("labels", "schema", "cause"),
    [
        ({"animal": ["cow"]}, SCHEMA, "Unknown label 'cow'"),
        ({"plant": []}, SCHEMA, "Unknown dimension 'plant'"),
        ({}, {"animal": {}}, "no labels"),
        ({}, {"animal": {str(number): "" for number in range(301)}}, "300 at most"),
    ],
)
def test_a_refusal_names_its_cause(tiny, labels, schema, cause):
    with pytest.raises(ClassifierError, match=cause):
        labelling.fit([Example("casa", labels)], schema, encoder=tiny)
