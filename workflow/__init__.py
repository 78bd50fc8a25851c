"""The replication: code that the Snakefile runs and the library does not need.

Each package imports only those before it: results, datasets, plan, jobs, present, studies,
publishing. What a study adds to the others, they find by the names of its files.
"""

import atexit
import gc
import sys

# jsonschema spends two seconds importing this wherever Jupyter has installed it, to check a format
# that no schema here uses. It does without if the import fails.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]

# Most jobs are short, and spend a third of their start-up searching what they import for garbage.
gc.set_threshold(100_000)
atexit.register(gc.freeze)
