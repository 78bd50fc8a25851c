"""Pictures of a run, as matplotlib figures that are not registered with pyplot.

Every function takes any run. A panel that the run cannot fill is left out, and the figure's
caption says why.
"""

try:
    import matplotlib  # noqa: F401
except ImportError as error:
    raise ImportError(
        'plots and reports need matplotlib; install it with pip install ".[plots]" '
        "in your checkout of tempered-rbm"
    ) from error

from .agreement import comparison
from .images import examples, filters
from .learning import learning_curve
from .tempering import ladder

__all__ = ["comparison", "examples", "filters", "ladder", "learning_curve"]
