"""The commands that take no model, and the package as a process."""

import multiprocessing
import pickle
import signal
import subprocess
import sys
import threading
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy
import pytest

import gibbscheck

COIN = gibbscheck.Model.load("coin")


def test_verify():
    result = gibbscheck.verify(only="zb-thm2")
    assert result
    assert "holds" in {claim.verdict for claim in result.claims}


def test_search_gives_a_model():
    witness = gibbscheck.search("mi <= lautum").witness
    assert gibbscheck.Model.parse(witness.model).check("mi <= lautum", witness.n).verdict == "refuted"


def test_extrapolate_takes_columns_rows_a_dict_or_a_file(tmp_path):
    n = [1, 2, 3, 4, 5, 6, 12]
    values = [7 + Fraction(12, k) for k in n]
    rows = list(zip(n, values, strict=True))
    (tmp_path / "a.csv").write_text("".join(f"{k},{value}\n" for k, value in rows))
    for arguments in [(numpy.array(n), values), (rows,), (dict(rows),), (tmp_path / "a.csv",)]:
        assert gibbscheck.extrapolate(*arguments).value == 7
    with pytest.raises(gibbscheck.InputError, match="each n"):
        gibbscheck.extrapolate(n, values[1:])


def test_a_short_float_among_long_ones_is_no_less_accurate():
    n = numpy.arange(1, 21)
    result = gibbscheck.extrapolate(n, 1 + 1 / n)
    assert abs(result.value - 1) <= result.error < Decimal("1e-10")


def test_a_saved_result_is_a_snapshot(tmp_path):
    path = tmp_path / "coin.json"
    COIN.eval(1, "gen").save(path)
    assert gibbscheck.regress(path)
    path.write_text(path.read_text().replace("0.231", "0.232"))
    assert gibbscheck.regress(path).differences[0].quantity == "gen"


def test_the_package_gives_the_command():
    command = [Path(sys.executable).with_name("gibbscheck"), "check", "coin", "gen < 0"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (1, COIN.check("gen < 0").render())


def test_other_threads_run_and_ctrl_c_stops_the_work():
    # The timer's thread can only send the signal if the GIL is free.
    timer = threading.Timer(0.2, signal.raise_signal, [signal.SIGINT])
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            COIN.eval("100000..101000", "gen", method="definition", digits=1000, budget=1e9)
    finally:
        timer.cancel()
    assert COIN.eval(1, "n").value == 1


def test_a_forked_process_computes():
    expected = COIN.eval("1..40", "gen")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(COIN.eval, ["1..40", "gen"]).get(60) == expected


def test_the_dask_example_runs_on_two_workers():
    example = Path(__file__).parents[1] / "examples" / "dask_sweep.py"
    out = subprocess.run([sys.executable, example], stdout=subprocess.PIPE, text=True, check=True).stdout
    model = gibbscheck.Model(loss=[[0, 1], [1, 0]], data=[0.7, 0.3], gamma=8)
    assert str(model.eval(100, "n*gen").value) in out
    assert "loss" in out


def test_definitions_can_be_read_and_made():
    assert "kl_inverse" in gibbscheck.definitions("maurer_seeger").formula
    own = COIN.eval(3, "slack(delta)", let={"slack(x)": "x/n", "delta": Fraction(3, 20)})
    assert own.exact == "1/20"


def test_sampled_runs_merge():
    runs = [COIN.eval(5, "gen", method="sample", samples=16_000, seed=seed) for seed in range(4)]
    merged = gibbscheck.merge(runs)
    assert merged.evidence == "sampled"
    assert abs(merged.value - COIN.eval(5, "gen").value) <= merged.radius < runs[0].radius


def test_output_for_papers(tmp_path: Path) -> None:
    coin = gibbscheck.Model.load("coin")
    table = coin.table(10, "gen", "mi", "gap", labels={"mi": "$I_n$"}, limit=False, digits=10)
    assert [row.n for row in table.rows] == [10] * 3
    assert pickle.loads(pickle.dumps(table)).render(notes=False).split()[:4] == ["n", "gen", "$I_n$", "gap"]
    assert [table.render("latex", width=width).count("toprule") for width in ("7in", "1.5in")] == [1, 3]
    coin.plot([1, 2], "gen", output=tmp_path / "a.tex", width="8cm", notes=False)
    assert "227.6pt" in (tmp_path / "a.tex").read_text()
    with pytest.raises(gibbscheck.InputError, match="not one of the formulas"):
        coin.table(10, "gen", labels={"mi": "x"})
