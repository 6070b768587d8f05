"""Results, with the fields of the JSON as attributes."""

from __future__ import annotations

import json
import math
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from . import _native
from ._text import Path

if TYPE_CHECKING:
    import pandas
    import sympy

_DECIMALS = frozenset(
    {"value", "radius", "bound", "error", "left", "right", "lower", "upper", "stored", "computed"}
)
_COUNTS = frozenset({"n", "from", "digits", "order", "tried", "rows_checked", "samples", "seed"})
_POWERS = frozenset({"power", "logs"})
_LISTS = ("rows", "limits", "terms", "optima", "claims", "differences", "models", "definitions")


def _convert(key: str, value: Any) -> Any:
    if type(value) is str:
        if key in _DECIMALS:
            try:
                return Decimal(value)
            except InvalidOperation:
                return value
        if key in _POWERS:
            power = Fraction(value)
            return int(power) if power.denominator == 1 else power
        if key in _COUNTS:
            return int(value) if value.lstrip("-").isdigit() else math.inf if value == "inf" else value
    elif type(value) is list:
        return [_convert("", entry) for entry in value]
    elif type(value) is dict and key not in ("params", "where", "labels"):
        return Record(value)
    return value


class Record:
    """An object of the JSON. A field is an attribute, or an item.

    Values, radii and errors are `Decimal`s, counts are `int`s, and the n of a limit is `math.inf`.
    The field `from` is the attribute `from_`.
    """

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields

    def __getitem__(self, name: str) -> Any:
        return _convert(name, self._fields[name])

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        key = "from" if name == "from_" else name
        if key not in self._fields:
            return self._missing(key)
        self.__dict__[name] = value = self[key]
        return value

    def _missing(self, name: str) -> Any:
        raise AttributeError(f"there is no field {name!r}, only {', '.join(self._fields)}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._fields]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self._fields == other._fields

    def __repr__(self) -> str:
        return f"Record({', '.join(f'{name}={self[name]!r}' for name in self._fields)})"

    def to_dict(self) -> dict[str, Any]:
        """The fields, by name."""
        return {name: self[name] for name in self._fields}


class Result(Record):
    """What a command gives. If it has just one row, term or claim, it has that one's fields too.

    It is true if the command's exit code would be 0, so `assert model.check(...)` does what it says.
    """

    def __init__(self, report: _native.Report) -> None:
        self._report = report
        super().__init__(json.loads(report.render("json", (None, True))))

    def _records(self) -> list[Record] | None:
        name = next((name for name in _LISTS if name in self._fields), None)
        return getattr(self, name) if name else None

    def _missing(self, name: str) -> Any:
        records = self._records()
        if not records or name not in records[0]._fields:
            return super()._missing(name)
        if len(records) > 1:
            raise AttributeError(f"there are {len(records)} records, and each has its own {name!r}")
        return records[0][name]

    @property
    def exit_code(self) -> int:
        """0 if all is well, 1 if something is refuted, unexpected or different, 3 if it is undecided."""
        return self._report.exit_code()

    def render(self, format: str = "text", *, width: str | None = None, notes: bool = True) -> str:
        """The result as `text`, `json`, `csv`, `markdown`, `html` or `latex`.

        A table in LaTeX fits `width`, such as "8cm". With `notes=False` there are no notes below it.
        """
        return self._report.render(format, (width, notes))

    def save(
        self, path: Path, format: str | None = None, *, width: str | None = None, notes: bool = True
    ) -> None:
        """Write a file, whole or not at all. By default its extension gives the format."""
        self._report.save(path, format, (width, notes))

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each record, and a column for each field and swept parameter."""
        import pandas

        records = self._records()
        rows = [record.to_dict() for record in ([self] if records is None else records)]
        frame = pandas.DataFrame([{**row.pop("params", {}), **row} for row in rows], dtype=object)
        # Beside the infinity of a limit, n would become a float and lose digits.
        return (
            frame.infer_objects().assign(n=frame.n)
            if any(row.get("n") == math.inf for row in rows)
            else frame.infer_objects()
        )

    def to_sympy(self) -> sympy.Expr:
        """One series, without its remainder, or one limit, in SymPy. It needs the extra `sympy`."""
        from . import _sympy

        return _sympy.of_result(self._fields)

    def __bool__(self) -> bool:
        return self.exit_code == 0

    def __repr__(self) -> str:
        return self.render().rstrip()

    def _repr_html_(self) -> str:
        return self.render("html")

    def __reduce__(self) -> tuple[Any, ...]:
        return _from_json, (self.render("json"),)


def _from_json(text: str) -> Result:
    return Result(_native.Report(text))


@dataclass(frozen=True)
class Picture:
    """A plot, which a notebook shows. `data` holds the bytes of its file."""

    data: bytes = field(repr=False)

    def _repr_svg_(self) -> str | None:
        return self.data.decode() if self.data.startswith(b"<svg") else None

    def _repr_png_(self) -> bytes | None:
        return self.data if self.data.startswith(b"\x89PNG") else None
