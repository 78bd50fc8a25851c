"""Every name in a run file, written out, so that renaming something in the code cannot move it.

Each table maps a name in the file to the attribute that holds it. docs/run-file.md explains them.
"""

from .options import STORED_NAMES

FORMAT_VERSION = 4
READABLE_VERSIONS = 1, 2, 3, 4

# Root attributes of a `Run`: as they are, and as JSON.
ATTRIBUTES = {"updates": "updates", "seconds": "seconds", "data_digest": "data_digest"}
JSON_ATTRIBUTES = {"versions": "versions", "metadata": "metadata"}

# The keys of the JSON attribute `settings`. Those of the options are written out in options.py.
# A file that is older than an option gets its default, so a default that changes needs a migration.
SETTINGS = STORED_NAMES | {
    "snapshots": "snapshots",
    "init": "init",
    "validation": "validation",
    "held_out": "held_out",
}

# The keys of the JSON attribute `sources`, from version 3 on.
SOURCES = {"files": "files", "digests": "digests"}

# The JSON attribute `columns`, from version 3 on, has the fields of `tables.Columns`.

# The keys of each entry of the JSON attribute `rounds`, which comes with `fixed`.
ROUND = {
    "move": "move",
    "hidden": "hidden",
    "updates": "updates",
    "learning_rate": "learning_rate",
    "weight_decay": "weight_decay",
    "l1": "l1",
    "student": "student",
    "student_scale": "student_scale",
    "ladder": "ladder",
    "favoured": "favoured",
    "measured": "measured",
    "score": "score",
    "error": "error",
    "gap": "overfit",
    "corrected": "corrected",
    "active": "active",
    "modes": "modes",
    "memory": "autocorrelation",
    "skewed": "skewed",
    "work": "work",
    "kept": "kept",
}

# The keys of the JSON attribute `recipe`, which comes with `rounds` from version 4 on.
RECIPE = {
    "ladder": "ladder",  # as in the attribute `sampler`
    "hidden": "hidden",
    "trial_hidden": "trial_hidden",
    "learning_rate": "learning_rate",
    "student": "student",
    "student_scale": "student_scale",
    "budget": "budget",
    "held_out": "held_out",
    "ends_on_all_rows": "ends_on_all_rows",
    "earlier_rounds": "earlier_rounds",
}

# The keys of the JSON attribute `check`, if the run has been checked.
CHECK = {
    "data_shares": "data_shares",
    "model_shares": "model_shares",
    "errors": "errors",
    "gain": "gain",
    "effective_sample_size": "effective_sample_size",
    "statistics": "statistics",  # this and the rest from version 3 on
    "copies": "copies",
    "held_out_copies": "held_out_copies",
    "held_out_independent": "held_out_independent",
}
STATISTIC = {
    "name": "name",
    "data": "data",
    "model": "model",
    "margin": "margin",
    "columns": "columns",
}

# The datasets of `data/` and, if they were fitted, of `clusters/`. Version 1 has neither.
DATA = {"rows": "rows", "means": "means"}
CLUSTERS = {"shares": "shares", "means": "means"}

# The keys of the JSON attribute `sampler`, beside `name`: all that a built-in sampler may have.
SAMPLER_OPTIONS = {
    "steps": "steps",
    "chains": "chains",
    "ladder": "ladder",
    "pairing": "pairing",
    "reference": "reference",
    "adaptive": "adaptive",
    "weighted": "weighted",
    "rings": "rings",
    "top_ring": "top_ring",
    "spacing": "spacing",
    "levels": "levels",
}

# The datasets of `validation/`, an entry a score, if there were held-out rows.
VALIDATION = {"update": "update", "log_likelihood": "log_likelihood", "low": "low", "high": "high"}

# The datasets of `model/`, of `latest/` if the two can differ, and of `snapshots/`, a row each.
MODEL = {"weights": "weights", "visible_bias": "visible_bias", "hidden_bias": "hidden_bias"}
WIDTHS = "model/widths"  # of all those models, if any column is categorical
SNAPSHOTS = {
    "update": "update",
    "seconds": "seconds",
    "energies": "energies",
    "rings": "rings",
    "betas": "betas",
    "round_trips": "round_trips",
    "rejection_rates": "rejection_rates",
}

# From version 3 on a snapshot has these sizes too. Each says how much of these datasets is its own.
SIZES = {
    "hidden": {"weights": 0, "hidden_bias": 0},
    "chains": {"energies": 0, "rings": 0, "betas": 0, "rejection_rates": 1},
}

# The datasets of `state/` that every run has. A sampler names any further ones in its `saved`.
STATE = (
    "hidden",
    "hidden_means",
    "betas",
    "rows",
    "attempted",
    "accepted",
    "probability",
    "energy_gap",
    "rejection",
    "round_trips",
    "energies",
    "rings",
    "snapshot_rejection",
)
