"""The entry point that the pipeline's jobs share."""

import json
import sys
from collections.abc import Callable
from pathlib import Path


def run_job(function: Callable[..., None]) -> None:
    """Call `function` with the command line's paths and the JSON object on standard input."""
    try:
        function(*map(Path, sys.argv[1:]), **json.load(sys.stdin))
    except (ValueError, OSError, FloatingPointError) as error:
        sys.exit(": ".join(["error", *getattr(error, "__notes__", []), str(error)]))
    except KeyboardInterrupt:
        sys.exit("interrupted; the same command carries on from here")
