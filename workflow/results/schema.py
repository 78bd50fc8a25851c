"""The columns of every summary table, in order, each `text`, `integer`, `number` or `flag`."""

from pathlib import Path

import yaml

STUDIES = Path(__file__).resolve().parents[1] / "studies"

# The settings that have a column of their own. A run's others are JSON in `options`.
SETTING_COLUMNS = {
    "dataset": "text",
    "sampler": "text",
    "chains": "integer",
    "rings": "integer",
    "steps": "integer",
    "learning_rate": "number",
    "updates": "integer",
    "batch_size": "integer",
    "hidden": "integer",
}
PASSED = "passed"  # in the column `check`, which otherwise has the findings, or is empty if off
RUN_KEY = {"run": "text", "experiment": "text"}
_SCORES = dict.fromkeys(("log_likelihood", "log_likelihood_se", "test_log_likelihood"), "number")

RUN_TABLES = {
    "runs": {
        **RUN_KEY,
        "variant": "text",
        **SETTING_COLUMNS,
        "seed": "integer",
        "chosen": "flag",
        **_SCORES,
        "mean_log_likelihood": "number",
        "method": "text",
        "log_z": "number",
        "effective_sample_size": "number",
        "reverse_log_z": "number",
        "reverse_log_z_se": "number",
        "warnings": "integer",
        "round_trips": "integer",
        "barrier": "number",
        "seconds": "number",
        "evaluation_seconds": "number",
        "processor": "text",
        "options": "text",
        "digest": "text",
        "verify_at": "integer",
        "verify_digest": "text",
        "preset_choices": "text",
        "check": "text",
        "best_update": "integer",
        "validation_log_likelihood": "number",
        "test_low": "number",
        "test_high": "number",
        "reverse_test_log_likelihood": "number",
        "reverse_test_low": "number",
        "reverse_test_high": "number",
        "diverged": "text",
        "origin": "text",
        "statistics": "text",  # JSON: the mean of each that a user's sampler reported
    },
    "curves": {
        **RUN_KEY,
        "update": "integer",
        **_SCORES,
        "round_trips": "integer",
        "seconds": "number",
        "validation_log_likelihood": "number",
    },
    "swaps": {
        **RUN_KEY,
        **dict.fromkeys(("cold", "hot", "attempted", "accepted"), "integer"),
        **dict.fromkeys(("probability", "energy_gap"), "number"),
    },
    "energies": {
        **RUN_KEY,
        **dict.fromkeys(("update", "chain"), "integer"),
        **dict.fromkeys(("beta", "energy"), "number"),
        "ring": "integer",
    },
}
DETAILS = ("curves", "swaps", "energies")  # the tables with many rows a run

DATASET_TABLES = {
    "datasets": {
        "dataset": "text",
        "rows": "integer",
        "visible": "integer",
        "best_log_likelihood": "number",
    },
    "examples": {"dataset": "text", "index": "integer", "pixels": "text"},
}

# The file with the columns of each measurement. Its module lies beside it.
MEASUREMENTS: dict[str, Path] = {}
for _path in sorted(STUDIES.glob("*/measurements/*.yaml")):
    if MEASUREMENTS.setdefault(_path.stem, _path) != _path:
        raise ValueError(f"two folders in {STUDIES} have a measurement '{_path.stem}'")
MEASURED_TABLES = {name: yaml.safe_load(path.read_bytes()) for name, path in MEASUREMENTS.items()}

COLUMNS = RUN_TABLES | DATASET_TABLES | MEASURED_TABLES
