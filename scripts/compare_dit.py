"""Time the coin's mutual information at n = 18 in dit and in gibbscheck.

Usage: python3 scripts/compare_dit.py GIBBSCHECK
"""

import itertools
import json
import math
import subprocess
import sys
import time

import dit  # type: ignore[import-untyped, import-not-found, unused-ignore]

N = 18


def by_dit() -> float:
    """The joint law of W and every sequence, in doubles."""
    outcomes, masses = [], []
    for sample in itertools.product((0, 1), repeat=N):
        one = 1 / (1 + math.exp((N - 2 * sum(sample)) / N))
        outcomes += [(0, *sample), (1, *sample)]
        masses += [(1 - one) / 2**N, one / 2**N]
    joint = dit.Distribution(outcomes, masses)
    return float(dit.shannon.mutual_information(joint, [0], list(range(1, N + 1)))) * math.log(2)


def by_gibbscheck(program: str) -> float:
    command = [program, "eval", "coin", "--n", str(N), "--of", "mi", "--format", "json"]
    report = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    return float(report["rows"][0]["value"])


def main() -> None:
    start = time.perf_counter()
    ours = by_gibbscheck(sys.argv[1])
    middle = time.perf_counter()
    theirs = by_dit()
    end = time.perf_counter()
    if not math.isclose(ours, theirs, rel_tol=1e-6):
        sys.exit(f"the values differ: {ours} and {theirs}")
    fast, slow = middle - start, end - middle
    print(f"gibbscheck {fast:.4f} s, dit {slow:.1f} s: {slow / fast:.0f} times")


if __name__ == "__main__":
    main()
