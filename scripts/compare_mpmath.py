"""Compare `gibbscheck extrapolate` with mpmath's extrapolators on sequences with known limits.

Usage: python3 scripts/compare_mpmath.py GIBBSCHECK [SEQUENCES.json]

Prints the table of docs/extrapolation.md: the correct digits of each method on each sequence.
"""

import json
import subprocess
import sys
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from statistics import mean
from typing import Any, TypedDict

import mpmath  # type: ignore[import-untyped, import-not-found, unused-ignore]

SEQUENCES = Path(__file__).parent.parent / "tests" / "data" / "sequences.json"
MOST_DIGITS = 60.0

Number = Any  # mpmath has no types.


class Sequence(TypedDict):
    """An entry of the file. `limit` is None for a divergent sequence."""

    name: str
    n: list[int]
    values: list[str]
    limit: str | None


def richardson(values: list[Number]) -> Number:
    """mpmath takes the index for n, so the first term goes at index 1."""
    return mpmath.richardson([values[0], *values])[0]


def shanks(values: list[Number]) -> Number:
    return mpmath.shanks(values)[-1][-1]


def levin(variant: str) -> Callable[[list[Number]], Number]:
    return lambda values: mpmath.levin(method="levin", variant=variant).update_psum(values)[0]


PEERS = {"richardson": richardson, "shanks": shanks} | {f"levin {v}": levin(v) for v in "tuv"}


def theirs(method: Callable[[list[Number]], Number], sequence: Sequence) -> Number | str:
    """The method's limit, or "fails" where it raises, as it does at a difference of zero."""
    try:
        return method([mpmath.mpf(value) for value in sequence["values"]])
    except (ValueError, ZeroDivisionError, IndexError):
        return "fails"


def ours(program: str, sequence: Sequence) -> Number | str:
    """The limit as printed, or the verdict if there is none."""
    rows = "".join(f"{n},{value}\n" for n, value in zip(sequence["n"], sequence["values"], strict=True))
    command = [program, "extrapolate", "-", "--format", "json"]
    result = json.loads(
        subprocess.run(command, input=rows, stdout=subprocess.PIPE, text=True, check=False).stdout
    )
    return Decimal(result["value"]) if result["verdict"] == "converges" else result["verdict"]


def digits(answer: Number | str, limit: str) -> float:
    if isinstance(answer, str):
        return 0.0
    # A printed 0.500 has three correct digits, even if the limit is exactly 1/2.
    most = len(answer.as_tuple().digits) if isinstance(answer, Decimal) else MOST_DIGITS
    correct = -mpmath.log10(abs(mpmath.mpf(str(answer)) / mpmath.mpf(limit) - 1))
    return max(0.0, min(most, float(correct)))


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|")


def main(program: str, path: Path) -> None:
    mpmath.mp.dps = 150
    sequences: list[Sequence] = json.loads(path.read_text(encoding="utf-8"))
    print_row("sequence", "gibbscheck", *PEERS)
    print_row(*["---"] * (len(PEERS) + 2))
    scores, divergent = [], []
    for sequence in sequences:
        answers = [ours(program, sequence), *(theirs(method, sequence) for method in PEERS.values())]
        name, limit = f"`{sequence['name']}`", sequence["limit"]
        if limit is None:
            divergent.append([name, *(a if isinstance(a, str) else mpmath.nstr(a, 5) for a in answers)])
        else:
            scores.append([digits(answer, limit) for answer in answers])
            print_row(name, *(f"{score:.1f}" for score in scores[-1]))
    print_row("**mean**", *(f"**{mean(column):.1f}**" for column in zip(*scores, strict=True)))
    for row in divergent:
        print_row(*row)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]) if len(sys.argv) == 3 else SEQUENCES)
