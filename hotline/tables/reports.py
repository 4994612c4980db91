"""A table of reports: text, and perhaps an id, a time, a fold and labels."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, tzinfo
from functools import cached_property
from textwrap import shorten

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from hotline.tables.columns import Column, simplify
from hotline.tables.dates import parse_moment, possible_orders
from hotline.tables.rows import Rejected, Row, Source, excerpt
from hotline.tables.table import Table, open_table


def _names(names: str) -> list[str]:
    return names.split(", ")


TEXT = Column(
    "text",
    _names(
        "texto, descripción, relato, description, narrativa, narración, narrative, hechos, "
        "texto del reporte, texto de la denuncia, texto del caso, report text, "
        "descripción del caso, descripción del reporte, descripción de la denuncia, "
        "descripción de los hechos, descripción de la situación, relato de los hechos, "
        "relato del caso"
    ),
    _names(
        "mensaje, message, contenido, content, detalle, detalles, details, comentario, "
        "comentarios, comment, observaciones, reporte, report, denuncia, queja, historia, story"
    ),
    required=True,
)
ID = Column(
    "id",
    _names(
        "identificador, id del caso, id del reporte, case id, report id, número de caso, "
        "número de reporte, no caso, n caso, radicado, número de radicado, folio, expediente"
    ),
    _names("código, referencia, reference, consecutivo, número, number, núm, nro, no, n, #"),
)
RECEIVED_AT = Column(
    "received_at",
    _names(
        "fecha de recepción, fecha de recibido, fecha del reporte, fecha de la denuncia, "
        "fecha y hora de recepción, recibido, recibido en, received, date received"
    ),
    _names(
        "fecha, fecha y hora, fecha hora, fecha de registro, fecha de ingreso, fecha de creación, "
        "marca temporal, date, datetime, timestamp, created at"
    ),
)
TIME = Column("time", _names("hora de recepción, hora del reporte"), ["hora"])
FOLD = Column("fold", _names("pliegue, partición"))

NONE_APPLIES = frozenset({"none", "ninguna", "ninguno", "ningunas", "ningunos"})
_FORMULA_ERROR = re.compile(r"#(N/[AD]|[¡¿]?[A-Z][A-Z/0]+[!?])")
_WHOLE_FLOAT = re.compile(r"(\d+)[.,]0")
_WHOLE_NUMBER = re.compile(r"\d{1,9}([.,]0+)?(e\+?0+)?", re.IGNORECASE)
_MIDNIGHT = re.compile(r"[ T]0?0:00(:00)?$")


@dataclass(frozen=True)
class Dimension:
    """A column of labels. `labels` has the names of each label by key; None accepts any label."""

    key: str
    names: Sequence[str] = ()
    labels: Mapping[str, Sequence[str]] | None = None
    empty_means_none: bool = False

    def read(self, cell: str) -> list[str] | None:
        """The keys in a cell, or None if it is not labelled. Raises ValidationError."""
        written = [part.strip() for part in cell.split(";") if part.strip()]
        if not written:
            return [] if self.empty_means_none else None
        keys = list(dict.fromkeys(key for part in written for key in self._keys(part)))
        if "" in keys and len(keys) > 1:
            raise ValidationError(
                _("“%(dimension)s” has both “none” and a label.") % {"dimension": self.key}
            )
        return list(filter(None, keys))

    def _keys(self, written: str) -> list[str]:
        if self.labels is None:
            return ["" if written.lower() in NONE_APPLIES else written]
        if written in self.labels:
            return [written]
        # People also join labels with commas, but a label's own name may have one.
        for parts in ([written], re.split(r"[,|\n]", written)):
            names = [simplify(part) for part in parts if part.strip()]
            if names and all(name in self._keys_by_name for name in names):
                return [self._keys_by_name[name] for name in names]
        raise ValidationError(
            _("“%(label)s” is not a label of “%(dimension)s”. Its labels are: %(known)s.")
            % {
                "label": excerpt(written),
                "dimension": self.key,
                "known": shorten(", ".join(self.labels), 200, placeholder=" …"),
            }
        )

    @cached_property
    def _keys_by_name(self) -> dict[str, str]:
        labels = self.labels or {}
        by_name = {simplify(name): key for key in labels for name in labels[key] if name}
        return dict.fromkeys(NONE_APPLIES, "") | by_name | {simplify(key): key for key in labels}


LABELS = Dimension("labels", ["etiquetas"], empty_means_none=True)


@dataclass(frozen=True, slots=True)
class ReportRow:
    number: int
    sheet: str
    id: str | None
    text: str
    received_at: datetime | None
    fold: int | None
    labels: dict[str, list[str]]  # A dimension that is not labelled is absent.

    @property
    def name(self) -> str:
        """The id or, without one, the row's number."""
        return self.id or str(self.number)

    @property
    def tidy_text(self) -> str:
        """The text without what varies unseen between two saves of the same file."""
        text = self.text.replace("\r\n", "\n").replace("\r", "\n")
        return unicodedata.normalize("NFC", text).replace("\xa0", " ").replace("\0", "").strip()


@dataclass(frozen=True)
class ReportTable:
    table: Table
    dimensions: list[Dimension]
    zone: tzinfo | None
    day_first: bool
    keep_empty: bool

    def __iter__(self) -> Iterator[ReportRow | Rejected]:
        order_in_doubt = self._is_order_in_doubt()
        for row in self.table:
            if isinstance(row, Rejected):
                yield row
                continue
            try:
                yield self._read(row, order_in_doubt)
            except ValidationError as error:
                yield Rejected(row.number, " ".join(error.messages), row.sheet)

    def _read(self, row: Row, order_in_doubt: bool) -> ReportRow:
        text = row.cells[TEXT.key]
        if not self.keep_empty and not text.strip():
            raise ValidationError(_("The text is empty."))
        if not self.keep_empty and _FORMULA_ERROR.fullmatch(text):
            raise ValidationError(_("The text is a formula's error, %(error)s.") % {"error": text})
        identifier = row.cells.get(ID.key, "").strip()
        whole = _WHOLE_FLOAT.fullmatch(identifier)
        return ReportRow(
            number=row.number,
            sheet=row.sheet,
            id=whole[1] if whole else identifier or None,
            text=text,
            received_at=self._read_moment(row, order_in_doubt),
            fold=_read_fold(row.cells.get(FOLD.key, "").strip()),
            labels=self._read_labels(row),
        )

    def _read_labels(self, row: Row) -> dict[str, list[str]]:
        labels, faults = {}, []
        for dimension in self.dimensions:
            try:
                if (keys := dimension.read(row.cells.get(dimension.key, ""))) is not None:
                    labels[dimension.key] = keys
            except ValidationError as error:
                faults.append(error)
        if faults:
            raise ValidationError(faults)
        return labels

    def _read_moment(self, row: Row, order_in_doubt: bool) -> datetime | None:
        cell = row.cells.get(RECEIVED_AT.key, "").strip()
        if not cell or self.zone is None:
            return None
        day = _MIDNIGHT.sub("", cell)
        if ":" not in day and ":" in (time := row.cells.get(TIME.key, "")):
            cell = f"{day} {time}"
        orders = possible_orders(cell)
        if order_in_doubt and len(orders) == 2:
            message = _(
                "The date “%(date)s” is ambiguous, because other dates in the file have day and "
                "month in the opposite order to this country's. Write it as year-month-day."
            )
            raise ValidationError(message % {"date": excerpt(cell)})
        try:
            return parse_moment(cell, zone=self.zone, day_first=self.day_first)
        except ValueError:
            message = _("“%(date)s” is not a date. Write it like 2025-01-31 14:30.")
            raise ValidationError(message % {"date": excerpt(cell)}) from None

    def _is_order_in_doubt(self) -> bool:
        """Whether some date contradicts the country's order of day and month, and none shows it."""
        if RECEIVED_AT.key not in self.table.columns:
            return False
        contradicted = False
        for row in self.table:
            if isinstance(row, Row):
                orders = possible_orders(row.cells[RECEIVED_AT.key])
                if orders == {self.day_first}:
                    return False
                contradicted = contradicted or len(orders) == 1
        return contradicted


def _read_fold(cell: str) -> int | None:
    if not cell:
        return None
    if not _WHOLE_NUMBER.fullmatch(cell):
        raise ValidationError(
            _("The fold “%(fold)s” is not a whole number.") % {"fold": excerpt(cell)}
        )
    return int(float(cell.replace(",", ".")))


@contextmanager
def open_reports(
    source: Source,
    *,
    dimensions: Sequence[Dimension] = (),
    zone: tzinfo | None = None,
    day_first: bool = True,
    folds: bool = False,
    keep_empty: bool = False,
) -> Iterator[ReportTable]:
    """Open a table of reports.

    Only what is asked for is read, and so can reject a row: labels of the given `dimensions`,
    times if there is a `zone` to read them in, and the fold with `folds`. With `keep_empty`, a
    row without text is given like any other.
    """
    columns = [TEXT, ID, *(Column(dimension.key, dimension.names) for dimension in dimensions)]
    if zone:
        columns += [RECEIVED_AT, TIME]
    if folds:
        columns.append(FOLD)
    with open_table(source, columns) as table:
        present = [dimension for dimension in dimensions if dimension.key in table.columns]
        yield ReportTable(table, present, zone, day_first, keep_empty)
