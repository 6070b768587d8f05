"""Certified information measures of the Gibbs learning algorithm, their limits, and checks of theorems.

>>> import gibbscheck
>>> model = gibbscheck.Model(loss=[[0, 1], [1, 0]], gamma=1)
>>> model.limit("n*gen", digits=5).value
Decimal('0.25000')
"""

from ._native import VERSION as __version__
from .commands import definitions, extrapolate, merge, models, regress, search, verify
from .errors import Error, InputError, LimitError
from .model import Model
from .results import Picture, Record, Result

__all__ = [
    "Error",
    "InputError",
    "LimitError",
    "Model",
    "Picture",
    "Record",
    "Result",
    "__version__",
    "definitions",
    "extrapolate",
    "merge",
    "models",
    "regress",
    "search",
    "verify",
]
