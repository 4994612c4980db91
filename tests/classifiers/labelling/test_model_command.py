import csv
import io
import json

import pytest
from django.core.management import CommandError, call_command

from classifiers.errors import ClassifierError
from classifiers.labelling import encoder
from classifiers.labelling.hub import DEFAULT_ENCODER, cache_folder
from tests.tiny_encoder import CUES, examples


@pytest.fixture(autouse=True)
def _tiny_by_default(settings, tiny):
    settings.ENCODER = tiny.name


def run(*arguments):
    out = io.StringIO()
    call_command("model", *map(str, arguments), stdout=out, stderr=io.StringIO())
    return out.getvalue()


def predict(*arguments):
    return [json.loads(line) for line in run("predict", *arguments).splitlines()]


def write(path, rows, encoding="utf-8", **dialect):
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def labelled_rows(count=40):
    rows = [
        [n, each.text, ";".join(each.labels["animal"])] for n, each in enumerate(examples(count))
    ]
    return [["id", "text", "labels"], *rows]


@pytest.fixture
def table(tmp_path):
    return write(tmp_path / "train.csv", labelled_rows())


@pytest.fixture
def new(tmp_path):
    rows = [["id", "texto"], ["b", "El perro ladra."], ["a", "El gato maulla."], ["c", ""]]
    return write(tmp_path / "new.csv", rows)


def test_a_fitted_model_scores_each_row_in_order(table, new, tmp_path):
    assert run("fit", table, "--out", tmp_path / "model") == ""
    lines = predict(new, "--model", tmp_path / "model")

    assert [(line["id"], line["suggested"]) for line in lines] == [
        ("b", {"labels": ["dog"]}),
        ("a", {"labels": ["cat"]}),
        ("c", {"labels": []}),
    ]
    assert set(lines[0]) == {"id", "scores", "suggested"}
    assert lines[0]["scores"]["labels"]["dog"] > 0.5 > lines[0]["scores"]["labels"]["cat"]


def test_explain_adds_the_key_sentences(table, new, tmp_path, hotline):
    run("fit", table, "--out", tmp_path / "model")
    first, _, empty = predict(new, "--model", tmp_path / "model", "--explain")

    assert first["evidence"] == {"labels": {"dog": ["El perro ladra."]}}
    assert empty["unfamiliar"]
    assert not any(empty["scores"]["labels"].values())


def test_explain_quotes_the_plea(table, tmp_path, hotline):
    plea = "Anoche nos dijo que se quiere suicidar."
    rows = [["text"], [f"El perro ladra todas las mañanas. {plea} El gato maulla en la cocina."]]
    run("fit", table, "--out", tmp_path / "model")
    [line] = predict(write(tmp_path / "new.csv", rows), "--model", tmp_path / "model", "--explain")

    assert line["pleas"]["self_harm"] == plea


@pytest.mark.parametrize(("header", "meant"), [("subjet", "subject"), ("Asuntto", "asunto")])
def test_a_misspelt_dimension_is_not_left_out(tmp_path, hotline, header, meant):
    rows = [[each.text, "grooming", "distribution"] for each in examples(10)]
    slip = write(tmp_path / "slip.csv", [["text", header, "damage"], *rows])
    with pytest.raises(CommandError, match=f"“{header}” looks like “{meant}”"):
        run("fit", slip, "--out", tmp_path / "model")

    notes = write(tmp_path / "notes.csv", [["text", "subject_notes", "damage"], *rows])
    run("fit", notes, "--no-starter", "--out", tmp_path / "model")


def test_a_table_saved_by_spanish_excel_gives_the_same_figures(table, tmp_path):
    rows = [["ID", "Descripción", "Etiquetas"], *labelled_rows()[1:]]
    excel = write(tmp_path / "excel.csv", rows, encoding="cp1252", delimiter=";")

    assert run("evaluate", excel, "--json") == run("evaluate", table, "--json")


def test_a_label_typed_in_several_ways_is_one_label(table, tmp_path):
    rows = labelled_rows()
    dogs = [row for row in rows if row[2] == "dog"]
    dogs[0][2], dogs[1][2], dogs[2][2] = "Dog", "dog.", "ｄｏｇ"

    assert run("evaluate", write(tmp_path / "typed.csv", rows)) == run("evaluate", table)


def test_evaluate_prints_figures_and_draws_curves(table, tmp_path):
    figures = json.loads(run("evaluate", table, "--json", "--plots", tmp_path / "plots"))

    assert (figures["rows"], figures["folds"]) == (40, 2)
    assert figures["dimensions"]["labels"]["mAP"] > 0.9
    assert f"{figures['dimensions']['labels']['mAP']:.3f} ±" in run("evaluate", table)
    assert sorted(path.name for path in (tmp_path / "plots").iterdir()) == [
        "labels-calibration.png",
        "labels-precision-recall.png",
    ]


def test_a_described_label_without_examples_is_scored(table, new, tmp_path):
    described = [["label", "description"], *CUES["animal"].items(), ["rain", "lluvia paraguas"]]
    labels = write(tmp_path / "labels.csv", described)
    run("fit", table, "--labels", labels, "--out", tmp_path / "model")

    assert set(predict(new, "--model", tmp_path / "model")[0]["scores"]["labels"]) == {
        "dog",
        "cat",
        "rain",
    }


def test_a_label_that_is_not_described_is_named(table, tmp_path):
    labels = write(tmp_path / "labels.csv", [["label", "description"], ["dog", "perro"]])

    with pytest.raises(CommandError, match=r"Row \d+.*“cat” is not a label"):
        run("fit", table, "--labels", labels, "--out", tmp_path / "model")
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        (labelled_rows(3), [], "Too few rows: 3"),
        ([row[:2] for row in labelled_rows()], [], "column of labels is missing.*subject"),
        (labelled_rows(), ["--plots", __file__], "is a file. Name a folder"),
        (labelled_rows(), ["--search", 2], "need --method paper"),
        (labelled_rows(), ["--method", "paper", "--set", "epochs=1.5"], "epochs must be a whole"),
        (labelled_rows(), ["--encoder", "/no/such/folder"], "does not exist"),
    ],
)
def test_a_refusal_names_its_cause(rows, options, cause, tmp_path, hotline):
    with pytest.raises((CommandError, ClassifierError), match=cause):
        run("evaluate", write(tmp_path / "table.csv", rows), *options)


@pytest.fixture
def real_encoder(settings, monkeypatch, hotline):
    settings.ENCODER = DEFAULT_ENCODER
    monkeypatch.setattr(encoder, "cache_folder", cache_folder)


def test_without_a_model_the_hotlines_own_scores_from_the_first_day(real_encoder, tmp_path):
    telling = "Le piden dinero a mi hijo para no difundir una foto íntima."
    plea = "Hace tres días que no damos con mi sobrina."
    rows = [["text"], [f"Somos de Pasto y tenemos una tienda. {telling}"], [plea]]
    extortion, missing = predict(write(tmp_path / "new.csv", rows), "--explain")

    assert set(extortion["scores"]) == {"subject", "criminality", "damage"}
    assert extortion["evidence"]["subject"] == {"sextortion": [telling]}
    assert (extortion["urgency"], missing["urgency"]) == ([], ["missing_child"])


def test_a_folder_that_was_not_taught_urgency_misses_none(real_encoder, table, tmp_path):
    run("fit", table, "--out", tmp_path / "model")
    plea = write(tmp_path / "new.csv", [["text"], ["Hace tres días que no damos con mi sobrina."]])

    [line] = predict(plea, "--model", tmp_path / "model", "--explain")
    assert line["urgency"] == ["missing_child"]


def test_a_figure_from_one_example_claims_no_spread(tmp_path):
    rows = [*labelled_rows(), [99, "lluvia paraguas", "rain"]]
    *_, rain, footnote = run("evaluate", write(tmp_path / "rare.csv", rows)).splitlines()

    assert rain.split()[:2] == ["rain", "*1"]
    assert "±" not in rain
    assert footnote.startswith("* Under 10 examples")


def test_a_dimensions_usual_header_is_understood(hotline, tmp_path):
    cells = ["Fin comercial", "ninguna"] * 5
    rows = [["Texto", "CRIMINALIDAD"], *zip((x.text for x in examples(10)), cells, strict=True)]

    assert "commercial_purpose" in run("evaluate", write(tmp_path / "a.csv", rows), "--no-starter")


def test_the_hotlines_dimensions_are_read_by_name(hotline, tmp_path):
    cells = ["Sextorsión", "grooming; sexting", "ninguna", ""] * 5
    rows = [["text", "subject"], *zip((each.text for each in examples(20)), cells, strict=True)]
    figures = json.loads(run("evaluate", write(tmp_path / "a.csv", rows), "--json", "--no-starter"))
    subject = figures["dimensions"]["subject"]

    assert (subject["rows"], subject["labels"]["sextortion"]["positives"]) == (15, 5)
    refusal = r"Row 22.*“sextorcion” is not a label of “subject”. Its labels are: grooming, "
    with pytest.raises(CommandError, match=refusal):
        run("evaluate", write(tmp_path / "b.csv", [*rows, ["casa", "sextorcion"]]))
