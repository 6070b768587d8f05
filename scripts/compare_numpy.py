"""Time the sampling of gen for 51 threshold classifiers at n = gamma = 100, in NumPy and in gibbscheck.

Usage: OPENBLAS_NUM_THREADS=1 python3 scripts/compare_numpy.py GIBBSCHECK
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy

N = 100
DRAWS = 2_000_000
BATCH = 2000
POINTS, LABELS = numpy.divmod(numpy.arange(100), 2)
LOSS = ((numpy.arange(51)[:, None] <= POINTS) != LABELS).astype(int)
# A label is that of the middle threshold nine times in ten.
COUNTS = 9 - 8 * LOSS[25]


def by_numpy() -> float:
    law, generator, total = COUNTS / COUNTS.sum(), numpy.random.default_rng(0), 0.0
    risks, columns = LOSS @ law, LOSS.T / N
    for _ in range(DRAWS // BATCH):
        training = generator.multinomial(N, law, size=BATCH) @ columns
        weights = numpy.exp(N * (training.min(axis=1)[:, None] - training))
        gaps = risks - training
        total += (numpy.einsum("sw,sw->s", weights, gaps) / weights.sum(axis=1) - gaps[:, 25]).sum()
    return total / DRAWS


def by_gibbscheck(program: str, model: Path) -> tuple[float, float]:
    options = f"--n {N} --of gen --method sample --samples {DRAWS} --threads 1 --format json".split()
    report = subprocess.run([program, "eval", str(model), *options], check=True, capture_output=True)
    row = json.loads(report.stdout)["rows"][0]
    return float(row["value"]), float(row["radius"])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "thresholds.toml")
        model.write_text(f"gamma = {N}\nloss = {LOSS.tolist()}\ndata = {COUNTS.tolist()}\n")
        start = time.perf_counter()
        ours, radius = by_gibbscheck(sys.argv[1], model)
    middle = time.perf_counter()
    theirs = by_numpy()
    end = time.perf_counter()
    if abs(ours - theirs) > 2 * radius:
        sys.exit(f"the values differ: {ours} ± {radius} and {theirs}")
    fast, slow = middle - start, end - middle
    print(f"gibbscheck {fast:.2f} s for {ours} ± {radius}, NumPy {slow:.1f} s: {slow / fast:.1f} times")


if __name__ == "__main__":
    main()
