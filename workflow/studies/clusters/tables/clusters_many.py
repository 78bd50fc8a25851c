"""How far models of full size end below the generators of many clusters."""

import pandas as pd

from workflow.present.tabulation import Tabulation, number
from workflow.results.summaries import Results
from workflow.studies.clusters import recovery

BANDS = [recovery.FEW, 25, 75, 200]


def _cell(alike: pd.DataFrame) -> str:
    median, worst = alike["band_median_shortfall"].iloc[0], alike["shortfall"].max()
    return f"{number(median, '.2f')} ({number(worst, '.2f')})"


def tabulate(results: Results) -> Tabulation:
    about = ["dataset", "clusters", "generator_test_log_likelihood"]
    sets = recovery.models(results)[about].drop_duplicates("dataset")
    rows = results.of_experiment("many").merge(sets)
    rows["shortfall"] = rows["generator_test_log_likelihood"] - rows["test_log_likelihood"]
    band = pd.cut(rows["clusters"], BANDS)
    alike = rows.groupby([band, "variant"], observed=True)["shortfall"]
    rows = rows.assign(
        band_sets=alike.transform("size"), band_median_shortfall=alike.transform("median")
    )
    cells = [
        {"Clusters": f"{own['clusters'].min()} to {own['clusters'].max()}"}
        | {"Sets": str(own["band_sets"].max())}
        | {str(variant): _cell(its) for variant, its in own.groupby("variant", sort=False)}
        for _, own in rows.groupby(band, observed=True)
    ]
    warned = f"AIS warned for {recovery.Count.of(rows['warnings'] > 0)} of these models."
    columns = [
        "run",
        "clusters",
        "hidden",
        "shortfall",
        "warnings",
        "band_sets",
        "band_median_shortfall",
    ]
    return Tabulation(rows[columns], [pd.DataFrame(cells), warned])
