"""Table 3: the time that each sampler takes."""

import pandas as pd

from workflow.present.tabulation import Tabulation
from workflow.results.summaries import Results, require, with_labels
from workflow.studies.paper.quotations import QUOTED


def tabulate(results: Results) -> Tabulation:
    timing = require(with_labels(results.measured["timing"]).query("series == 'table3'"))
    records = []
    for dataset, quoted in QUOTED["table3"].items():
        timed = timing[timing["dataset"] == dataset]
        seconds = timed["seconds_per_update"] / timed["batch_size"] * quoted["images"]
        for label, quoted_seconds in quoted["seconds"].items():
            repeats = seconds[timed["label"] == label]
            records.append(
                {
                    "dataset": dataset,
                    "per": quoted["per"],
                    "sampler": label,
                    "seconds": repeats.median(),
                    "fastest": repeats.min(),
                    "slowest": repeats.max(),
                    "repeats": len(repeats),
                    "relative_to_pt": repeats.median() / seconds[timed["label"] == "PT10"].median(),
                    "quoted_seconds": quoted_seconds,
                    "quoted_relative_to_pt": quoted_seconds / quoted["seconds"]["PT10"],
                }
            )
    rows = pd.DataFrame(records).query("repeats > 0")
    cells = pd.DataFrame(
        {
            "Data": row.dataset,
            "Time for one": row.per,
            "Sampler": row.sampler,
            "Ours (range)": _duration(row.seconds, row.fastest, row.slowest),
            "Ours ÷ PT10": f"{row.relative_to_pt:.3f}",
            "Quoted from the paper": f"{row.quoted_seconds} s",
            "Quoted ÷ PT10": f"{row.quoted_relative_to_pt:.3f}",
        }
        for row in rows.itertuples()
    )
    return Tabulation(rows, [cells])


def _duration(median: float, fastest: float, slowest: float) -> str:
    scale, unit = (1e6, "µs") if median < 1e-3 else (1, "s")
    return f"{median * scale:.3g} {unit} ({fastest * scale:.3g}–{slowest * scale:.3g})"
