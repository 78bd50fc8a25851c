"""Invented summaries in which every effect is known in closed form."""

import itertools
import json
import math

import pandas as pd

BEST = -1.5
UPDATES = [0, 100, 500, 1000]
SEEDS = range(4)
WOBBLE = [-3e-4, -1e-4, 1e-4, 3e-4]  # by seed, for PTEE alone: mean 0
FINAL = {"cd10": -9, "pcd10": -6, "pt10": -1.6, "pt7": -1.7, "pt5": -1.8}
FINAL |= {"ptee10": -1.58, "ptee7": -1.6, "ptee5": -1.61}
READINGS = {"default": 0.0, "other ladder": -0.1}  # what each adds to PTEE's scores


def run_row(experiment, dataset, name, seed, variant="", shift=0.0):
    sampler = name.rstrip("0123456789")
    size, tempered = int(name.removeprefix(sampler)), sampler in ("pt", "ptee")
    final = FINAL[name] + (WOBBLE[seed] + shift) * (sampler == "ptee")
    run = f"{experiment}.{dataset}.{variant}.{name}.s{seed}"
    return {
        "run": run,
        "experiment": experiment,
        "variant": variant,
        "dataset": dataset,
        "sampler": sampler,
        "chains": size if tempered else None,
        "rings": 5 if sampler == "ptee" else None,
        "steps": 1 if tempered else size,
        "learning_rate": 0.01,
        "seed": seed,
        "updates": UPDATES[-1],
        "batch_size": 1,
        "hidden": 10,
        "chosen": True,
        "log_likelihood": final,
        "log_likelihood_se": 0.5 if dataset == "mnist" else 0.0,
        "test_log_likelihood": final - 1 if dataset == "mnist" else None,
        "mean_log_likelihood": 2 * final,
        "method": "ais" if dataset == "mnist" else "exact",
        "round_trips": {"pt": 30, "ptee": 20}.get(sampler, 0),
        "log_z": 400.0,
        "warnings": 0,
        "barrier": 1.0,
        "seconds": 1.0,
        "options": "{}",
        "digest": run,
    }


def curve_rows(run):
    for update, score in zip(UPDATES, [-11, -3, -2, run["log_likelihood"]], strict=True):
        yield {
            "run": run["run"],
            "experiment": run["experiment"],
            "update": update,
            "log_likelihood": score,
            "log_likelihood_se": run["log_likelihood_se"],
            "test_log_likelihood": score - 1 if run["dataset"] == "mnist" else None,
            "round_trips": run["round_trips"] * update // UPDATES[-1],
            "seconds": update / 1000,
        }


def swap_rows(run):
    """PT: 9 neighbours, half accepted. PTEE: the same pairs less often, and chains 1 and 3."""
    offers = {(cold, cold + 1): (1000, 500, 4.0) for cold in range(9)}
    if run["sampler"] == "ptee":
        offers = dict.fromkeys(offers, (500, 400, 1.0)) | {(0, 2): (1500, 400, 5.0)}
    for (cold, hot), (attempted, accepted, difference) in offers.items():
        yield {
            "run": run["run"],
            "experiment": run["experiment"],
            "cold": cold,
            "hot": hot,
            "attempted": attempted,
            "accepted": accepted,
            "probability": accepted / attempted,
            "energy_gap": difference,
        }


def timing_rows():
    """PTEE takes 0.9 of PT's time; cost is linear but for chains, where it is quadratic."""
    base = {"visible": 16, "hidden": 10, "chains": 10, "steps": 10, "batch_size": 100}
    cost = {"cd": 1, "pcd": 1, "pt": 2, "ptee": 1.8}
    for repeat, sampler in itertools.product(range(3), cost):
        row = base | {"sampler": sampler, "repeat": repeat}
        seconds = cost[sampler] * (1 + repeat) * 1e-3
        for dataset in ("toy-0.001", "mnist"):
            yield row | {"dataset": dataset, "series": "table3", "seconds_per_update": seconds}
        for series, size in itertools.product(("visible", "hidden", "chains"), (1, 10, 20, 40)):
            growth = max(size, 10) ** (2 if series == "chains" else 1)
            sized = {"dataset": "mnist", "series": series, series: size}
            yield row | sized | {"seconds_per_update": seconds * growth}


def tables():
    toys, runs = ("toy-0.001", "toy-0.1"), []
    for seed in SEEDS:
        for dataset, name in itertools.product(toys, FINAL):
            grid = run_row(dataset, dataset, name, seed, shift=0.05)
            runs += [grid | {"seed": seed + 10}, run_row("confirm", dataset, name, seed)]
        for name in ("pt10", "ptee10"):
            runs.append(run_row("mnist", "mnist", name, seed))
            for variant, shift in READINGS.items():
                runs.append(run_row("readings", toys[0], name, seed, variant, shift))
    ten = [run for run in runs if run["chains"] == 10]
    made = {
        "runs": runs,
        "curves": [row for run in runs for row in curve_rows(run)],
        "swaps": [row for run in ten for row in swap_rows(run)],
        "energies": [
            {"run": run["run"], "experiment": toys[0], "update": update, "chain": chain}
            | {"beta": 1 - chain / 9, "energy": 3 * chain - 30, "ring": chain // 3}
            for run, update, chain in itertools.product(ten, UPDATES, range(10))
            if run["experiment"] == toys[0]
        ],
        "log_z_check": [
            {"run": run["run"], "checked_log_z": 400.1}
            | {"checked_standard_error": 0.1, "checked_warnings": 0}
            for run in runs
            if run["experiment"] == "mnist"
        ],
        "timing": list(timing_rows()),
        "datasets": [{"dataset": name, "best_log_likelihood": BEST} for name in toys],
        "examples": [{"dataset": name, "index": 0, "pixels": "b" + "0011" * 4} for name in toys],
        "landscape": [
            {"step": step, "energy": -math.cos(step * math.pi / 4)}
            | {"mode": step // 8 if step % 8 == 0 else None}
            for step in range(25)
        ],
    }
    return {stem: pd.DataFrame(rows) for stem, rows in made.items()}


def write(folder, made, **study):
    folder.mkdir(parents=True, exist_ok=True)
    for stem, table in made.items():
        table.to_csv(folder / f"{stem}.csv", index=False)
    about = {"name": "invented", "preview": False, "planned_runs": 850, "missing": [], "cost": {}}
    (folder / "study.json").write_text(json.dumps(about | study))
    return folder
