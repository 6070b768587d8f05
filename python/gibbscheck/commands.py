"""The commands that take no model."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from . import _native, _text
from ._text import Path, Scalar, Settings, Values
from .errors import InputError
from .results import Result

if TYPE_CHECKING:
    from typing_extensions import Unpack


def verify(*ledgers: Path, only: str | Iterable[str] = (), **settings: Unpack[Settings]) -> Result:
    """Check the claims of some ledgers, or of the built-in one. The result is true if none is a surprise."""
    return Result(_native.verify(ledgers, _text.each(only), _native.Settings(**settings)))


def regress(snapshot: Path, *more: Path, **settings: Unpack[Settings]) -> Result:
    """Compute saved JSON of `eval` or `table` again. The result is true if it has no `differences`."""
    return Result(_native.regress((snapshot, *more), _native.Settings(**settings)))


def merge(runs: Iterable[Result], **settings: Unpack[Settings]) -> Result:
    """Join sampled results of one request, each with its own `seed`, into one estimate."""
    return Result(_native.merge([run._report for run in runs], _native.Settings(**settings)))


def search(
    claim: str,
    n: Values | None = None,
    *,
    hypotheses: int | None = None,
    outcomes: int | None = None,
    data: str | Iterable[str] = (),
    tries: int | None = None,
    **settings: Unpack[Settings],
) -> Result:
    """Look for a model, with at most so many hypotheses and outcomes, that refutes a claim.

    `data` names the kinds to try: iid (the default), independent, markov or mixture.
    If the `verdict` is refuted, `Model.parse(result.witness.model)` is the counterexample.
    """
    space = (None if n is None else _text.listed(n), hypotheses, outcomes, _text.each(data), tries)
    return Result(_native.search(claim, space, _native.Settings(**settings)))


def extrapolate(
    table: Path | Mapping[Scalar, Scalar] | Iterable[Iterable[Scalar]] | Iterable[Scalar],
    values: Iterable[Scalar] | None = None,
    errors: Iterable[Scalar] | None = None,
    *,
    by: str = "auto",
    basis: str | None = None,
    order: int | None = None,
    digits: int | None = None,
) -> Result:
    """Find the limit of a sequence. The result has a `verdict`, a `value` and an `error`.

    Give a file's path, rows of (n, value) or (n, value, error), a dict from n to the value, or the columns
    one by one. Ints and `Fraction`s are exact; a decimal is good to its last digit at best.
    """
    is_path = isinstance(table, str | os.PathLike)
    source = _text.scalar(table) if is_path else _delimited(table, values, errors)
    return Result(_native.extrapolate(source, is_path, (by, basis, order), _native.Settings(digits=digits)))


def _delimited(table: object, *columns: Iterable[Scalar] | None) -> str:
    given = [_text.each(column) for column in columns if column is not None]
    if given:
        n = _text.each(table)
        if columns[0] is None or any(len(column) != len(n) for column in given):
            raise InputError("give one value for each n, and one error for each if any")
        table = zip(n, *given, strict=True)
    rows = table.items() if isinstance(table, Mapping) else _text.rows(table)
    return "".join("\t".join(_text.each(row)) + "\n" for row in rows)


def models(name: str | None = None) -> Result:
    """List the built-in `models`, or give the file of one as `model`."""
    return Result(_native.models(name))


def definitions(name: str | None = None) -> Result:
    """List the prelude's `definitions`, or the one of this name, each with its `formula`."""
    return Result(_native.definitions(name))
