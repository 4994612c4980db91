"""What a new installation makes of invented reports: labels, urgency and key sentences.

python -m benchmarks.labels.first_day [tuning]

The `fresh` set is for reporting only: look at errors, and try changes, on `tuning`.
"""

import csv
import random
import re
import sys
import tomllib
from pathlib import Path

import numpy as np

from classifiers import labelling
from classifiers.urgency import Urgency
from hotline.packs.loading import load_pack

SETS = Path(__file__).with_name("sets")
PACK = load_pack("co")


def schema_and_starter() -> tuple[labelling.Schema, list[labelling.Example]]:
    schema = {
        dimension["key"]: {each["key"]: each["description"]["es"] for each in dimension["labels"]}
        for dimension in PACK.read("taxonomy")["dimensions"]
    }
    return schema, labelling.starter_examples(PACK.read("starter"))


def first_day_model() -> labelling.Model:
    schema, starter = schema_and_starter()
    return labelling.fit([], schema, encoder=labelling.Encoder().prepare(), starter=starter)


def read_reports(name: str) -> list[dict[str, str]]:
    with (SETS / f"{name}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def read_parts(name: str) -> dict:
    return tomllib.loads((SETS / f"{name}.toml").read_text("utf-8"))


def bury(text: str, context: list[str], others: int, rng: random.Random) -> str:
    sentences = rng.sample(context, others)
    sentences.insert(rng.randint(0, others), text)
    return " ".join(sentences)


def long_reports(name: str, others: int) -> list[tuple[str, str, str]]:
    """Each is a text, its one telling sentence, and the Subject that this carries."""
    parts, rng = read_parts(name), random.Random(others)
    return [
        (bury(telling, parts["context"], others, rng), telling, label)
        for label, sentences in parts["telling"].items()
        for telling in sentences * 3
    ]


def with_background(name: str, rows: list[dict[str, str]], others: int) -> list[dict[str, str]]:
    """The same reports, each somewhere among sentences that tell nothing."""
    context, rng = read_parts(name)["context"], random.Random(others)
    return [row | {"text": bury(row["text"], context, others, rng)} for row in rows]


def run_together(rows: list[dict[str, str]]) -> list[dict[str, str]]:
    """The same reports in lower case and without punctuation, as people type in a hurry."""
    return [row | {"text": " ".join(re.findall(r"\w+", row["text"].lower()))} for row in rows]


def show_labels(model: labelling.Model, rows: list[dict[str, str]]) -> None:
    examples = [
        labelling.Example(
            row["text"], {key: set(row[key].split(";")) - {"none"} for key in model.schema}
        )
        for row in rows
    ]
    said = model.predict([row["text"] for row in rows])
    for key, figures in labelling.measure(examples, said, model.schema).items():
        print(
            f"{key}: mAP {figures['mAP']:.3f}, F-score {figures['f_score']:.3f}, "
            f"calibration error {figures['calibration']['expected_error']:.3f}"
        )


def show_urgency(model: labelling.Model, rows: list[dict[str, str]]) -> None:
    phrases, texts = Urgency(PACK.read("urgency")), [row["text"] for row in rows]
    urgent = np.array([row["urgent"] == "1" for row in rows])
    by_phrases = np.array([bool(phrases.reasons(text)) for text in texts])
    by_model = np.array([bool(each.urgency) for each in model.predict(texts)])
    for name, marked in (("phrases", by_phrases), ("phrases and model", by_phrases | by_model)):
        print(
            f"{name}: caught {marked[urgent].sum()} of {urgent.sum()} urgent, "
            f"marked {marked[~urgent].sum()} of {(~urgent).sum()} others"
        )


def show_key_sentences(model: labelling.Model, reports: list[tuple[str, str, str]]) -> None:
    texts = [text for text, _, _ in reports]
    results = []
    for (text, telling, label), said in zip(reports, model.predict(texts), strict=True):
        spans = {span for each in said.evidence.values() for one in each.values() for span in one}
        shown = [text[start:end] for start, end in spans]
        share = len(" ".join(shown).split()) / len(text.split())
        held = any(telling in each for each in shown)
        results.append((share, share <= 0.25, held, label in said.suggested["subject"]))
    share, brief, held, suggested = np.mean(results, axis=0)
    print(
        f"{len(texts)} reports of {np.mean([len(text.split()) for text in texts]):.0f} words: "
        f"key sentences are {share:.1%} of the words (a quarter or less in {brief:.0%}) and hold "
        f"the telling one in {held:.1%}; its label is suggested in {suggested:.1%}"
    )


def main(name: str = "fresh") -> None:
    model = first_day_model()
    for others in (0, 10):
        reports = with_background(name, read_reports(name), others)
        for typed, rows in (("as written", reports), ("run together", run_together(reports))):
            print(f"{len(rows)} reports, with {others} sentences of background, {typed}")
            show_labels(model, rows)
            show_urgency(model, rows)
    for others in (10, 22):
        show_key_sentences(model, long_reports(name, others))


if __name__ == "__main__":
    main(*sys.argv[1:])
