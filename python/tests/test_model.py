"""Python's values in, and results out."""

import doctest
import json
import math
import pickle
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy
import pandas
import pytest

import gibbscheck
from gibbscheck import Model

COIN = Model.load("coin")
LOSS = [[0, 1], [1, 0]]


def test_a_single_row_is_the_result():
    result = Model(loss=LOSS, gamma="log(3)").eval(1, "mi", digits=15)
    assert (result.value, result.n, result.unit) == (Decimal("0.130812035941137"), 1, "nats")
    assert Decimal(0) < result.radius < Decimal("1e-15")
    assert result["rows"][0].value == result.value


def test_several_rows_have_no_single_value():
    with pytest.raises(AttributeError, match="2 records"):
        _ = COIN.eval(1, "gen", "mi").value


@pytest.mark.parametrize(
    "data",
    [
        [0.1, 0.9],
        (Fraction(1, 10), Decimal("0.9")),
        ["1/10", "1 - 0.1"],
        numpy.array([0.1, 0.9]),
        numpy.array([0.1, 0.9], dtype=numpy.float32),
        numpy.array([1, 9]),
        pandas.Series([0.1, 0.9]),
    ],
)
def test_every_kind_of_number_is_exact(data):
    rows = Model(loss=LOSS, data=data, gamma=1).eval(1, "data", exact=True).rows
    assert [row.exact for row in rows] == ["1/10", "9/10"]


@pytest.mark.parametrize(
    "matrix", [numpy.array, pandas.DataFrame, lambda rows: numpy.array(rows, dtype=bool)]
)
def test_a_matrix_is_read_by_rows(matrix):
    loss = [[0, 1, 1], [1, 0, 1]]
    assert Model(loss=matrix(loss), gamma=1) == Model(loss=loss, gamma=1)


def test_tables_of_the_file_are_dicts():
    markov = {"markov": [[0.75, 0.25], [0.25, 0.75]], "start": [0.5, 0.5]}
    model = Model(loss=LOSS, gamma="g", params={"g": math.inf}, data=markov)
    assert model.eval(1, "gen", digits=3).value == Decimal("0.5")


@pytest.mark.parametrize("n", ["2..6:2", range(2, 7, 2), [2, 4.0, "6"], numpy.arange(2, 7, 2)])
def test_lists_of_n(n):
    assert [row.n for row in COIN.eval(n, "gen").rows] == [2, 4, 6]


def test_errors_are_exceptions_with_the_cause():
    with pytest.raises(ValueError, match=r"0\.8"):
        Model(loss=LOSS, gamma=1, data=[0.2, 0.6])
    with pytest.raises(gibbscheck.InputError, match="nan"):
        Model(loss=[[0, math.nan]], gamma=1)
    with pytest.raises(gibbscheck.InputError, match="lattice"):
        COIN.eval(1, method="guess")
    with pytest.raises(gibbscheck.LimitError):
        COIN.eval(1, digits=10**6)
    with pytest.raises(TypeError, match="digit"):
        COIN.eval(1, digit=3)


def test_limit_series_and_check():
    assert COIN.limit("n*gen").value == Decimal("0.25")
    assert [limit.value for limit in COIN.limit("n*gen", set={"gamma": [2, 4]}).limits] == [0.5, 1]
    assert [(term.power, term.exact) for term in COIN.series("gen", 2).terms] == [(1, "1/4"), (2, "-1/16")]
    assert COIN.check("gen >= 0")
    refuted = COIN.check("gen < 0", n=3)
    assert not refuted
    assert (refuted.verdict, refuted.witness.n, refuted.witness.right) == ("refuted", 3, 0)


def test_a_table_goes_to_pandas_and_to_a_notebook():
    table = COIN.table([10**18 + 1], "n*gen", set={"gamma": [1, 2]})
    frame = table.to_pandas()
    assert list(frame.n) == [10**18 + 1, math.inf] * 2
    assert (list(frame.gamma), frame.value[3]) == (["1", "1", "2", "2"], Decimal("0.5"))
    assert str(table.rows[0].value) in table._repr_html_()
    assert json.loads(table.render("json"))["format"] == 1


def test_plots(tmp_path):
    svg = COIN.plot(range(1, 5), "n*gen", limit=True)._repr_svg_()
    assert ">limit<" in svg
    assert ">n·gen<" in svg
    assert COIN.plot("1..4", output=tmp_path / "a.png")._repr_png_() == (tmp_path / "a.png").read_bytes()


def test_models_and_results_are_pickled(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(gibbscheck.models("coin").model)
    model = Model.load(path)
    path.unlink()
    copy = pickle.loads(pickle.dumps(model))
    assert (copy.name, copy.eval(3)) == (str(path), model.eval(3))
    sweep = {"gamma": [1, 2]}
    for result in [
        model.table(2, "joint"),
        model.limit("gen"),
        model.series("joint", set=sweep),
        model.check("gen < 0", set=sweep),
    ]:
        copy = pickle.loads(pickle.dumps(result))
        assert (copy, repr(copy), copy.exit_code) == (result, repr(result), result.exit_code)
    assert pickle.loads(pickle.dumps(result.claims[0])).witness.n == 1


def test_the_examples_in_the_manual():
    manual = Path(__file__).parents[2] / "docs" / "python.md"
    for outcome in [doctest.testfile(str(manual), module_relative=False), doctest.testmod(gibbscheck)]:
        assert outcome.attempted and not outcome.failed


def test_a_power_need_not_be_whole():
    terms = gibbscheck.Model.load("coin").series("log(n)*sqrt(gen)", order=1).terms
    assert [(term.power, term.logs) for term in terms] == [(Fraction(1, 2), 1)]


def test_formulas_convert_to_sympy():
    import sympy

    gamma, n, p, word = sympy.symbols("gamma n p lambda")
    coin = Model.load("coin")
    assert coin.series("gen", 2, symbolic="gamma").to_sympy() == gamma / (4 * n) - gamma**3 / (16 * n**2)
    assert coin.series("gen", 2).to_sympy() == 1 / (4 * n) - 1 / (16 * n**2)
    assert coin.limit("lambda*n*gen", symbolic=["gamma", "lambda"]).to_sympy() == word * gamma / 4
    biased = Model.load("biased-coin")
    limit = biased.limit("n*gen", symbolic="gamma,p")
    assert list(limit.where) == ["w1"]
    at_its_own = limit.to_sympy().subs({gamma: 1, p: sympy.Rational(1, 4)})
    assert abs(at_its_own.evalf(30) - sympy.Float(str(biased.limit("n*gen").value))) < 1e-19
    every = pickle.loads(pickle.dumps(Model.load("any")))
    assert str(every.limit("n*gen").to_sympy()) == "gamma*moment(a1, a1)"
    assert every.check("mi ~ lautum").conditions == ["gamma > 0", "moment(a1, a1) > 0"]
    with pytest.raises(ValueError, match="only one series"):
        biased.series("marginal", 1).to_sympy()
