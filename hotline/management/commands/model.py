from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from tqdm import tqdm

from classifiers import labelling
from classifiers.labelling.evaluation import FEWEST_ROWS
from classifiers.labelling.hub import MULTILINGUAL_BERT
from classifiers.labelling.paper.recipe import LIMITS, PRESETS
from classifiers.labelling.presentation import as_table, draw_plots
from hotline.learning import serving
from hotline.learning.models import has_active_version
from hotline.learning.pleas import find_pleas
from hotline.learning.teaching import starter_set
from hotline.management.base import AmparoCommand
from hotline.management.labelled_tables import read_labelled, sound_rows
from hotline.reports.urgency import urgent_reasons
from hotline.tables import ReportRow, open_reports
from hotline.taxonomy.versions import current_taxonomy

ROWS_AT_ONCE = 256


class Command(AmparoCommand):
    help = "Train, use or measure a model that suggests labels."
    needs_home = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        fit = actions.add_parser("fit", help="train a model into a folder")
        fit.add_argument("--out", required=True, type=Path, metavar="DIR")
        _add_training_arguments(fit)

        predict = actions.add_parser("predict", help="score each row, as JSON Lines")
        predict.add_argument("table", metavar="TABLE")
        predict.add_argument("--model", metavar="DIR", help="default: the hotline's active model")
        predict.add_argument(
            "--explain", action="store_true", help="add key sentences, doubts and urgency"
        )

        evaluate = actions.add_parser("evaluate", help="cross-validate on two folds")
        evaluate.add_argument("--json", action="store_true", help="print every figure, as JSON")
        evaluate.add_argument("--plots", type=Path, metavar="DIR", help="draw the curves there")
        _add_training_arguments(evaluate)

    def handle(self, *, action: str, **options: Any) -> None:
        getattr(self, action)(**options)

    def fit(self, *, out: Path, **options: Any) -> None:
        labelling.check_destination(out)
        training = self._training(out, folds=False, **options)
        with _progress_bar() as progress:
            model = labelling.fit(**training, progress=progress)
        replaces = labelling.holds_model(out)
        labelling.save(model, out)
        where = f"{out}, in place of the earlier one" if replaces else out
        rows, dimensions = len(training["examples"]), ", ".join(model.schema)
        self.tell(f"Trained on {rows} rows, for {dimensions}. The model is in {where}.")

    def predict(self, *, table: str, model: str | None, explain: bool, **options: Any) -> None:
        with open_reports(table, keep_empty=True) as reports:
            # A first pass finds a bad row before any result is printed.
            total = sum(1 for _ in sound_rows(reports))
            classifier = self._model(model)
            if explain and not classifier.hears_urgency:
                self._open_hotline()
            rows, done = sound_rows(reports), 0
            with _progress_bar() as progress:
                while batch := list(islice(rows, ROWS_AT_ONCE)):
                    texts = [row.tidy_text for row in batch]
                    if explain:
                        said = serving.predict(classifier, texts)
                    else:
                        said = classifier.predict(texts, explain=False)
                    self.print_lines(
                        _line(*pair, explain) for pair in zip(batch, said, strict=True)
                    )
                    progress("scoring", done := done + len(batch), total)

    def evaluate(self, *, json: bool, plots: Path | None, **options: Any) -> None:
        training = self._training(plots, folds=True, **options)
        with _progress_bar() as progress:
            result = labelling.evaluate(**training, progress=progress)
        pairs = zip(training["examples"], result.folds, strict=True)
        if moved := sum(example.fold not in (None, fold) for example, fold in pairs):
            self.tell(f"Rows moved to the fold of an earlier copy: {moved}.")
        if json:
            summary = {"rows": len(result.folds), "folds": len(set(result.folds))}
            self.print_json(
                {"method": options["method"], **summary, "dimensions": result.dimensions}
            )
        else:
            self.stdout.write(as_table(result.dimensions))
        if plots:
            draw_plots(result.dimensions, plots)

    def _model(self, folder: str | None) -> labelling.Model:
        if folder is not None:
            return labelling.load(folder, encoder=serving.encoder(), download=True)
        self._open_hotline()
        if not has_active_version():
            self.tell("Making the hotline's first model. This happens once.")
        return serving.active_model()[1]

    def _open_hotline(self) -> None:
        self.open_home()
        serving.encoder().prepare()

    def _training(
        self,
        output: Path | None,
        *,
        folds: bool,
        table: str,
        labels: str | None,
        encoder: str | None,
        no_starter: bool,
        **options: Any,
    ) -> dict[str, Any]:
        """What `fit` and `evaluate` take. Whatever can be refused is, before any long work."""
        paper = _paper_settings(encoder, **options)
        data = read_labelled(table, labels, folds=folds, tell=self.tell)
        if len(data.examples) < FEWEST_ROWS:
            raise CommandError(
                f"Too few rows: {len(data.examples)} labelled, and {FEWEST_ROWS} are needed."
            )
        if output and output.is_file():
            raise CommandError(f"{output} is a file. Name a folder.")
        if output:
            output.mkdir(parents=True, exist_ok=True)
        training = {"examples": data.examples, "schema": data.schema}
        if paper:
            return training | {"paper": paper}
        chosen = labelling.Encoder(encoder or settings.ENCODER).prepare()
        if data.is_hotlines and not no_starter:
            training["starter"] = starter_set(current_taxonomy(), chosen)
        return training | {"encoder": chosen}


def _add_training_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("table", metavar="TABLE")
    parser.add_argument("--method", choices=["default", "paper"], default="default")
    parser.add_argument("--labels", metavar="CSV", help="rows of label,description")
    parser.add_argument("--encoder", help="a hub model's name, or a local folder")
    parser.add_argument(
        "--no-starter", action="store_true", help="learn the hotline's labels from the table alone"
    )
    paper = parser.add_argument_group("with --method paper")
    paper.add_argument("--preset", choices=PRESETS, help="default: short")
    paper.add_argument(
        "--set",
        dest="changes",
        action="append",
        type=_setting,
        metavar="NAME=VALUE",
        help=f"change one of {', '.join(LIMITS)}",
    )
    paper.add_argument(
        "--search", dest="search_trials", type=int, metavar="N", help="try N random recipes too"
    )
    paper.add_argument("--seed", type=int)


def _setting(written: str) -> tuple[str, float]:
    name, _, value = written.partition("=")
    try:
        return name, int(value) if value.isdecimal() else float(value)
    except ValueError:
        raise ArgumentTypeError(f"write it like epochs=8, not {written!r}") from None


def _paper_settings(
    encoder: str | None, *, method: str, **options: Any
) -> labelling.PaperSettings | None:
    names = ("preset", "changes", "search_trials", "seed")
    given = {name: options[name] for name in names if options[name] is not None}
    if method == "paper":
        given["changes"] = dict(given.get("changes", ()))
        return labelling.PaperSettings(encoder=encoder or MULTILINGUAL_BERT, **given)
    if given:
        raise CommandError("--preset, --set, --search and --seed need --method paper.")
    return None


def _line(row: ReportRow, prediction: labelling.Prediction, explain: bool) -> dict[str, Any]:
    line = {"id": row.name, "scores": prediction.scores, "suggested": prediction.suggested}
    if not explain:
        return line
    text = row.tidy_text
    evidence = {
        dimension: {label: [text[slice(*span)] for span in spans] for label, spans in found.items()}
        for dimension, found in prediction.evidence.items()
    }
    doubts = {"unsure": prediction.unsure, "unfamiliar": prediction.unfamiliar}
    urgency = list(dict.fromkeys([*urgent_reasons(text), *prediction.urgency]))
    pleas = {reason: text[slice(*span)] for reason, span in find_pleas(text, prediction).items()}
    return {**line, "evidence": evidence, **doubts, "urgency": urgency, "pleas": pleas}


@contextmanager
def _progress_bar() -> Iterator[labelling.Progress]:
    with tqdm(disable=None, leave=False) as bar:

        def show(stage: str, done: int, total: int) -> None:
            if not bar.disable and (bar.desc != stage or done < bar.n):
                bar.set_description_str(stage, refresh=False)
                bar.reset(total)
            bar.update(done - bar.n)

        yield show
