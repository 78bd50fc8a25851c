"""The names in a run file. docs/run-file.md explains them.

The JSON attributes have the fields of `Settings`, `Sources`, `Columns`, `Round`, `Recipe` and
`FitCheck`, and the options of the sampler. So renaming one of those needs a migration, as does a
new default: a file that is older than a field gets the default.
"""

FORMAT_VERSION = 4
READABLE_VERSIONS = 1, 2, 3, 4

# Root attributes of a `Run`: as they are, and as JSON.
ATTRIBUTES = "updates", "seconds", "data_digest"
JSON_ATTRIBUTES = "versions", "metadata"

# The datasets of `data/` and, if they were fitted, of `clusters/`. Version 1 has neither.
DATA = "rows", "means"
CLUSTERS = "shares", "means"

# The datasets of `model/`, of `latest/` if the two can differ, and of `snapshots/`, a row each.
MODEL = "weights", "visible_bias", "hidden_bias"
WIDTHS = "model/widths"  # of all those models, if any column is categorical
SNAPSHOTS = "update", "seconds", "energies", "rings", "betas", "round_trips", "rejection_rates"

# From version 3 on, snapshots are padded with zeros, and each stores these sizes. A dataset's true
# length is the size minus the number beside its name.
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
