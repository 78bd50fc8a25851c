"""One module for each `kind` of data set, named as a study names it.

plan/study.schema.yaml lists the keys of each kind, which are its `options`. Each module has:

visible(options)   the number of columns, for the cost model
generate(options)  its arrays, and the best attainable mean log-likelihood or NaN
megabytes(options) optional: the memory that it needs, if that is much

The arrays are `train` (0/1), and perhaps `test` and `validation` (0/1, held out), `probabilities`,
which training then draws from afresh while `train` is what gets scored, and any that a measurement
will read.
"""

from importlib import import_module
from types import ModuleType


def module(kind: str) -> ModuleType:
    return import_module(f"{__name__}.{kind}")
