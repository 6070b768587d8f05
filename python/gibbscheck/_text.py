"""Python's values as the text that the engine reads."""

import json
import os
from collections.abc import Iterable, Mapping
from numbers import Number
from typing import Any, SupportsFloat, TypeAlias, TypedDict

Scalar: TypeAlias = str | SupportsFloat
Values: TypeAlias = Scalar | Iterable[Scalar]
Sweep: TypeAlias = Mapping[str, Values] | None
Intervals: TypeAlias = Mapping[str, str | tuple[Scalar, Scalar]] | None
Path: TypeAlias = str | os.PathLike[str]


class Settings(TypedDict, total=False):
    """The keywords that every computation takes, as the options of the command line."""

    digits: int | None
    method: str
    exact: bool
    budget: float | None
    threads: int | None
    samples: int | None
    seed: int
    let: Mapping[str, Scalar] | None


def scalar(value: object) -> str:
    """A number or a formula. `str` gives a float's shortest decimal, in NumPy's widths too."""
    if isinstance(value, bool):
        return str(int(value))
    if isinstance(value, str):
        return value
    if isinstance(value, Number):
        return str(value).replace("Infinity", "inf")
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if getattr(value, "ndim", None) == 0:
        return scalar(value.item())  # type: ignore[attr-defined]
    raise TypeError(f"expected a number or a string, not {type(value).__name__}")


def is_many(value: object) -> bool:
    return (
        isinstance(value, Iterable) and not isinstance(value, str | bytes) and getattr(value, "ndim", 1) > 0
    )


def each(values: Any) -> list[str]:
    """One value or several, as a list."""
    return [scalar(value) for value in values] if is_many(values) else [scalar(values)]


def listed(values: Values) -> str:
    """A list as `--n` takes it."""
    if isinstance(values, range) and values and values.step > 0:
        return f"{values.start}..{values[-1]}:{values.step}"
    return ",".join(each(values))


def sweep(values: Sweep) -> list[str]:
    return [f"{name}={listed(each_value)}" for name, each_value in (values or {}).items()]


def intervals(ends: Intervals) -> list[str]:
    """Each as `--for-all` takes it, from its two ends or from text such as "1/10..4"."""
    return [f"{name}={'..'.join(each(pair))}" for name, pair in (ends or {}).items()]


def rows(values: Any) -> Iterable[Any]:
    """Iterating over a DataFrame would give its columns' names."""
    return values.to_numpy() if hasattr(values, "to_numpy") else values  # type: ignore[no-any-return]


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def toml(value: object) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(pairs(value)) + " }"
    if is_many(value):
        return "[" + ", ".join(toml(entry) for entry in rows(value)) + "]"
    text = scalar(value)
    return text if not isinstance(value, str) and text.lstrip("-").isdigit() else quoted(text)


def pairs(table: Mapping[str, object]) -> list[str]:
    """The `key = value` pairs of TOML. A key whose value is None is left out."""
    return [
        f"{key if key.isascii() and key.isidentifier() else quoted(key)} = {toml(value)}"
        for key, value in table.items()
        if value is not None
    ]
