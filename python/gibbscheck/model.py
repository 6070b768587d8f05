"""Models, and the commands that take one."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from . import _native, _text
from ._text import Intervals, Path, Scalar, Settings, Sweep, Values
from .results import Picture, Result

if TYPE_CHECKING:
    from typing_extensions import Unpack

Formulas = str | Iterable[str]
Labels = Mapping[str, str] | None


def _grid(
    n: Values, of: Formulas, more: tuple[str, ...], labels: Labels, set: Sweep
) -> tuple[str, list[str], list[tuple[str, str]], list[str]]:
    return _text.listed(n), [*_text.each(of), *more], list((labels or {}).items()), _text.sweep(set)


def _names(names: Formulas) -> list[str]:
    return [name.strip() for text in _text.each(names) for name in text.split(",")]


class Model:
    """A learning problem with its Gibbs algorithm, from the keys of a model file.

    A number may be an int, a float, a `Fraction`, a `Decimal` or a formula in a string, and a list may be
    a NumPy array. A float means its shortest decimal: 0.1 is 1/10. A table of the file is a dict.

    In the methods, `n` is a number, several, or a list such as "1..20". `set` maps gamma or a parameter
    to one value or to several, which make a sweep. The other keywords are those of the command line:
    `digits`, `method`, `exact`, `budget`, `threads`, `samples`, `seed`, and `let`,
    which maps names to formulas.
    """

    def __init__(self, **keys: object) -> None:
        self._model = _native.Model("".join(f"{pair}\n" for pair in _text.pairs(keys)), "model")

    @classmethod
    def load(cls, name_or_path: Path) -> Model:
        """A built-in model, or the one in a TOML file."""
        return cls._wrap(_native.Model.load(os.fspath(name_or_path)))

    @classmethod
    def parse(cls, text: str, name: str = "model") -> Model:
        """The model in the text of a TOML file, such as a search's witness."""
        return cls._wrap(_native.Model(text, name))

    @classmethod
    def _wrap(cls, native: _native.Model) -> Model:
        model = cls.__new__(cls)
        model._model = native
        return model

    @property
    def name(self) -> str:
        """What reports call the model."""
        return self._model.name()

    @property
    def text(self) -> str:
        """The model as a TOML file that refers to no other file."""
        return self._model.text()

    def eval(
        self,
        n: Values,
        of: Formulas = (),
        *more: str,
        labels: Labels = None,
        set: Sweep = None,
        **settings: Unpack[Settings],
    ) -> Result:
        """Evaluate formulas at each n: by default gen, mi, lautum, iskl, iskl_i and gap.

        Each of the result's `rows` has a `value`, and a `radius` within which the truth lies.
        `labels` maps formulas to their names in a report.
        """
        return Result(self._model.eval(_grid(n, of, more, labels, set), _native.Settings(**settings)))

    def table(
        self,
        n: Values,
        of: Formulas = (),
        *more: str,
        labels: Labels = None,
        limit: bool = True,
        set: Sweep = None,
        **settings: Unpack[Settings],
    ) -> Result:
        """As `eval`, with a column for each formula, and a last row for its limit unless `limit` is false."""
        return Result(self._model.table(_grid(n, of, more, labels, set), limit, _native.Settings(**settings)))

    def limit(
        self,
        formula: str,
        *,
        by: str = "auto",
        symbolic: Formulas = (),
        set: Sweep = None,
        **settings: Unpack[Settings],
    ) -> Result:
        """Find the limit as n grows, `by` auto, richardson, least-squares or series.

        The result has a `verdict`, a `value` and an `error`. An array or a sweep gives a list, `limits`.
        With `symbolic` names, or on the model `any`, it has a `formula`.
        """
        found = self._model.limit(
            formula, by, _names(symbolic), _text.sweep(set), _native.Settings(**settings)
        )
        return Result(found)

    def series(
        self,
        formula: str,
        order: int = 4,
        *,
        from_: Scalar | None = None,
        symbolic: Formulas = (),
        set: Sweep = None,
        **settings: Unpack[Settings],
    ) -> Result:
        """Expand a formula in 1/n. The result's `terms` go up to the power `order`.

        With `from_`, its `remainder` has bounds that hold for every n from that one on.
        With `symbolic` names, or on the model `any`, each term has a `formula`.
        """
        reach = (order, None if from_ is None else _text.scalar(from_))
        found = self._model.series(
            formula, reach, _names(symbolic), _text.sweep(set), _native.Settings(**settings)
        )
        return Result(found)

    def check(
        self,
        claim: str,
        n: Values | None = None,
        *,
        for_all: Intervals = None,
        set: Sweep = None,
        **settings: Unpack[Settings],
    ) -> Result:
        """Decide a claim, by default for n from 1 to 8. The result is true only if the claim holds.

        `n="1..inf"` is every n. `for_all` maps gamma or a parameter to the two ends of an interval.
        """
        at, over = None if n is None else _text.listed(n), _text.intervals(for_all)
        return Result(self._model.check(claim, at, over, _text.sweep(set), _native.Settings(**settings)))

    def maximize(
        self,
        formula: str,
        n: Values,
        *,
        over: Intervals = None,
        set: Sweep = None,
        **settings: Unpack[Settings],
    ) -> Result:
        """Find the supremum over `n` and the intervals: its `value`, its `radius`, and where it is `at`."""
        objective = (formula, _text.listed(n), _text.intervals(over), _text.sweep(set))
        return Result(self._model.optimize(True, objective, _native.Settings(**settings)))

    def minimize(
        self,
        formula: str,
        n: Values,
        *,
        over: Intervals = None,
        set: Sweep = None,
        **settings: Unpack[Settings],
    ) -> Result:
        """As `maximize`, for the infimum."""
        objective = (formula, _text.listed(n), _text.intervals(over), _text.sweep(set))
        return Result(self._model.optimize(False, objective, _native.Settings(**settings)))

    def plot(
        self,
        n: Values,
        of: Formulas = (),
        *more: str,
        output: Path | None = None,
        set: Sweep = None,
        against: str | None = None,
        x_scale: str = "auto",
        y_scale: str = "auto",
        limit: bool = False,
        distance: bool = False,
        labels: Labels = None,
        width: str | None = None,
        notes: bool = True,
        **settings: Unpack[Settings],
    ) -> Picture:
        """Plot formulas `against` n or a swept parameter, and write `output`: a .svg, .png, .pdf or .tex.

        A scale is auto, linear or log. `limit` draws each limit as a line, and `distance` the distance to it.
        `width` is a length such as "8cm", and `notes=False` leaves out the title.
        """
        grid, axes = _grid(n, of, more, labels, set), (against, x_scale, y_scale, limit, distance)
        return Picture(self._model.plot(grid, axes, (width, notes), output, _native.Settings(**settings)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Model) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return f"<gibbscheck.Model {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).parse, (self.text, self.name)
