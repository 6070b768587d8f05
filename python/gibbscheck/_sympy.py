"""Series and limits as SymPy expressions."""

from __future__ import annotations

import re
from typing import Any

import sympy
from sympy.parsing.sympy_parser import auto_number, convert_xor, parse_expr, rationalize

_TOKEN = re.compile(r"mean_w\(risk\)|(?<![\w.])([^\W\d]\w*)(\()?")
_CONSTANTS = {"pi": sympy.pi, "e": sympy.E, "inf": sympy.oo}
_ALIKE = ["exp", "log", "sqrt", "sin", "cos", "atan", "erf", "floor", "digamma"]
_FUNCTIONS = {
    **{name: getattr(sympy, name) for name in _ALIKE},
    "abs": sympy.Abs,
    "lgamma": sympy.loggamma,
    "moment": sympy.Function("moment"),
}


def _parsed(formula: str) -> sympy.Expr:
    """Each name is put in by its place, as it may be a word of Python or SymPy, such as `lambda`."""
    meanings: dict[str, Any] = {}

    def placed(token: re.Match[str]) -> str:
        name, bracket = token[1] or "mean_risk", token[2] or ""
        place = f"_{len(meanings)}"
        meanings[place] = _FUNCTIONS[name] if bracket else _CONSTANTS.get(name, sympy.Symbol(name))
        return place + bracket

    return parse_expr(_TOKEN.sub(placed, formula), meanings, (auto_number, rationalize, convert_xor))


def _coefficient(record: dict[str, Any]) -> sympy.Expr:
    known = record.get("formula") or record.get("exact")
    return _parsed(known) if known else sympy.Float(record["value"])


def of_result(fields: dict[str, Any]) -> sympy.Expr:
    terms = fields.get("terms", [])
    parts = {repr([term.get(key) for key in ("index", "residue", "params")]) for term in terms}
    if len(parts) > 1 or ("terms" not in fields and fields.get("verdict") != "converges"):
        raise ValueError("only one series, or one limit that converges, makes a SymPy expression")
    n = sympy.Symbol("n")
    total = sympy.Integer(0) if "terms" in fields else _coefficient(fields)
    for term in terms:
        scale = sympy.log(n) ** sympy.Rational(term.get("logs", 0)) / n ** sympy.Rational(term["power"])
        total += _coefficient(term) * _parsed(term.get("factor", "1")) * scale
    names = {sympy.Symbol(name): _parsed(formula) for name, formula in fields.get("where", {}).items()}
    return total.subs(names)
