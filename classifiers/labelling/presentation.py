"""An evaluation's figures as a table for the terminal, and as plots."""

import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

Figures = Mapping[str, Any]
LEGEND_ROWS = 20
FEW_EXAMPLES = 10


def as_table(dimensions: Figures) -> str:
    rows = [("", "rows", "mAP", "F-score")]
    for dimension, figures in dimensions.items():
        rows.append((dimension, str(figures["rows"]), *_cells(figures, "mAP")))
        rows += [
            (f"  {label}", _count(each["positives"]), *_cells(each, "average_precision"))
            for label, each in figures["labels"].items()
        ]
    width = max(len(name) for name, *_ in rows)
    lines = [
        f"{name:{width}}  {count:>6}  {precision:<13}  {f_score}"
        for name, count, precision, f_score in rows
    ]
    if any("*" in count for _, count, _, _ in rows):
        lines.append(f"* Under {FEW_EXAMPLES} examples: its figures are largely chance.")
    return "\n".join(lines)


def draw_plots(dimensions: Figures, folder: Path) -> None:
    """For each dimension, precision-recall curves like the paper's Figure 3, and calibration."""
    import matplotlib
    from matplotlib.figure import Figure

    # A label with dollar signs is text, not a formula.
    with matplotlib.rc_context({"text.parse_math": False}):
        for dimension, figures in dimensions.items():
            for kind, draw in (
                ("precision-recall", _draw_curves),
                ("calibration", _draw_calibration),
            ):
                figure = Figure(figsize=(5, 5))
                axes = figure.add_subplot(xlim=(0, 1), ylim=(0, 1.02))
                axes.grid(alpha=0.3)
                draw(axes, dimension, figures)
                name = re.sub(r"\W", "_", dimension)
                figure.savefig(folder / f"{name}-{kind}.png", dpi=130, bbox_inches="tight")


def _count(examples: int) -> str:
    return f"*{examples}" if 0 < examples < FEW_EXAMPLES else str(examples)


def _cells(figures: Figures, precision: str) -> tuple[str, str]:
    return _with_spread(figures, precision), _with_spread(figures, "f_score")


def _with_spread(figures: Figures, name: str) -> str:
    given = (figures[name], figures[f"{name}_std"])
    return " ± ".join(f"{each:.3f}" for each in given if each is not None) or "-"


def _draw_curves(axes: Any, dimension: str, figures: Figures) -> None:
    lines: list[Any] = []
    names = []
    for label, each in figures["labels"].items():
        if curve := each["curve"]:
            mean, spread = np.array(curve["precision"]), np.array(curve["precision_std"])
            # The ten colours repeat, each time with another dash.
            dash = ("-", "--", ":", "-.")[len(lines) // 10 % 4]
            lines += axes.plot(curve["recall"], mean, linestyle=dash)
            colour = lines[-1].get_color()
            axes.fill_between(
                curve["recall"], mean - spread, mean + spread, color=colour, alpha=0.12, lw=0
            )
            names.append(f"{label} ({each['average_precision']:.2f})")
    axes.set(
        title=f"{dimension}: mAP {_with_spread(figures, 'mAP')}",
        xlabel="Recall",
        ylabel="Precision",
    )
    if lines:
        columns = math.ceil(len(lines) / LEGEND_ROWS)
        axes.legend(
            lines, names, loc="upper left", bbox_to_anchor=(1, 1), ncols=columns, fontsize=8
        )


def _draw_calibration(axes: Any, dimension: str, figures: Figures) -> None:
    axes.plot([0, 1], [0, 1], color="grey", linestyle="--")
    axes.set(xlabel="Probability given", ylabel="Share that had the label")
    if calibration := figures["calibration"]:
        points = [(each["predicted"], each["observed"]) for each in calibration["bins"]]
        axes.plot(*np.array(points).T, marker="o")
        axes.set_title(f"{dimension}: calibration error {calibration['expected_error']:.3f}")
