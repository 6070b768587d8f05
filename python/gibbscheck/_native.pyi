import os
from collections.abc import Mapping, Sequence
from typing import TypeAlias, final

from typing_extensions import Self

__all__ = [
    "VERSION",
    "Model",
    "Report",
    "Settings",
    "definitions",
    "extrapolate",
    "main",
    "merge",
    "models",
    "regress",
    "search",
    "verify",
]

_Path: TypeAlias = str | os.PathLike[str]
_Grid: TypeAlias = tuple[str, list[str], list[tuple[str, str]], list[str]]
_Page: TypeAlias = tuple[str | None, bool]

VERSION: str

@final
class Settings:
    def __new__(
        cls,
        *,
        digits: int | None = None,
        method: str = "auto",
        exact: bool = False,
        budget: float | None = None,
        threads: int | None = None,
        samples: int | None = None,
        seed: int = 0,
        let: Mapping[str, object] | None = None,
    ) -> Self: ...

@final
class Report:
    def __new__(cls, json: str) -> Self: ...
    def exit_code(self) -> int: ...
    def render(self, format: str, page: _Page) -> str: ...
    def save(self, path: _Path, format: str | None, page: _Page) -> None: ...

@final
class Model:
    def __new__(cls, text: str, name: str) -> Self: ...
    @staticmethod
    def load(name_or_path: str) -> Model: ...
    def name(self) -> str: ...
    def text(self) -> str: ...
    def eval(self, grid: _Grid, settings: Settings) -> Report: ...
    def table(self, grid: _Grid, limit: bool, settings: Settings) -> Report: ...
    def limit(
        self, formula: str, by: str, symbolic: list[str], set: list[str], settings: Settings
    ) -> Report: ...
    def series(
        self,
        formula: str,
        reach: tuple[int, str | None],
        symbolic: list[str],
        set: list[str],
        settings: Settings,
    ) -> Report: ...
    def check(
        self, claim: str, n: str | None, for_all: list[str], set: list[str], settings: Settings
    ) -> Report: ...
    def optimize(
        self, is_maximum: bool, objective: tuple[str, str, list[str], list[str]], settings: Settings
    ) -> Report: ...
    def plot(
        self,
        grid: _Grid,
        axes: tuple[str | None, str, str, bool, bool],
        page: _Page,
        output: _Path | None,
        settings: Settings,
    ) -> bytes: ...

def verify(ledgers: Sequence[_Path], only: list[str], settings: Settings) -> Report: ...
def regress(snapshots: Sequence[_Path], settings: Settings) -> Report: ...
def search(
    claim: str,
    space: tuple[str | None, int | None, int | None, list[str], int | None],
    settings: Settings,
) -> Report: ...
def extrapolate(
    source: str, is_path: bool, choice: tuple[str, str | None, int | None], settings: Settings
) -> Report: ...
def definitions(name: str | None) -> Report: ...
def merge(runs: Sequence[Report], settings: Settings) -> Report: ...
def models(name: str | None) -> Report: ...
def main(arguments: list[str]) -> int: ...
