"""A version's stored figures, under today's names and ready to draw."""

from collections.abc import Sequence
from typing import Any

from hotline.learning.choices import Method, RunStatus, Verdict
from hotline.learning.models import ModelVersion
from hotline.taxonomy.tree import Dimension, Label, Taxonomy

RECENT_RUNS = 50


def polyline(shares: Sequence[float]) -> str:
    """Evenly spaced shares, as points in a square of side 100."""
    step = 100 / max(len(shares) - 1, 1)
    return " ".join(f"{at * step:.1f},{100 - 100 * share:.1f}" for at, share in enumerate(shares))


def by_label(version: ModelVersion, taxonomy: Taxonomy) -> list[dict[str, Any]]:
    """The paper's Figures 1 and 3: each label's count and its precision-recall curve."""
    groups = []
    for dimension in taxonomy.dimensions:
        counts, figures = version.counts.get(dimension.key, {}), version.metrics.get(dimension.key)
        rows = []
        for label in dimension.labels:
            if label.key in counts:
                measured = figures["labels"][label.key] if figures else {}
                row = {"label": label, "count": counts[label.key], **measured}
                rows.append(row | _curve(measured.get("curve")))
        if rows:
            groups.append({"dimension": dimension, "figures": figures, "rows": rows})
    return groups


def unlearned(version: ModelVersion, taxonomy: Taxonomy) -> list[Dimension | Label]:
    """What it knows only from descriptions: whole dimensions, and labels of the others."""
    found: list[Dimension | Label] = []
    for dimension in taxonomy.in_use if version.counts else ():
        known = version.counts.get(dimension.key)
        found += [one for one in dimension.in_use if one.key not in known] if known else [dimension]
    return found


def gains(version: ModelVersion, taxonomy: Taxonomy) -> list[dict[str, Any]]:
    """Each compared label, the greatest loss first, with its interval on a scale of 0 to 100."""
    names = {(one.key, label.key): label for one in taxonomy.dimensions for label in one.labels}
    rows = sorted(version.comparison.get("labels", []), key=lambda row: row.get("gain", 2))
    reach = max(
        [0.05, *(abs(row[end]) for row in rows if "gain" in row for end in ("low", "high"))]
    )
    shown = []
    for row in rows:
        named = {"label": names[row["dimension"], row["label"]], "verdict": Verdict(row["verdict"])}
        if "gain" in row:
            named["at"] = {
                key: f"{50 + 46 * row[key] / reach:.1f}" for key in ("low", "gain", "high")
            }
            named |= {key: polyline(row[key]) for key in ("active_curve", "challenger_curve")}
        shown.append(row | named)
    return shown


def by_method(taxonomy: Taxonomy) -> list[tuple[ModelVersion, list[dict[str, Any] | None]]]:
    """The paper's Table 1: the latest measured run of each method and settings."""
    measured = ModelVersion.objects.filter(status=RunStatus.READY).exclude(metrics={})
    latest: dict[str, ModelVersion] = {}
    for version in measured.defer("comparison").order_by("-pk")[:RECENT_RUNS]:
        latest.setdefault(f"{version.method} {sorted(version.options.items())}", version)
    runs = sorted(latest.values(), key=lambda version: version.method != Method.DEFAULT)
    return [(run, [run.metrics.get(one.key) for one in taxonomy.in_use]) for run in runs]


def _curve(curve: dict[str, list[float]] | None) -> dict[str, str]:
    if not curve:
        return {}
    pairs = list(zip(curve["precision"], curve["precision_std"], strict=True))
    upper, lower = (polyline([mean + side * spread for mean, spread in pairs]) for side in (1, -1))
    return {"line": polyline(curve["precision"]), "band": " ".join([upper, *lower.split()[::-1]])}
