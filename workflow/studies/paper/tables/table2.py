"""Table 2: accepted swaps of each pair under PTEE."""

from workflow.present.tables.swaps import triangle
from workflow.present.tabulation import Tabulation
from workflow.results.summaries import Results
from workflow.studies.paper.quotations import beside_the_paper


def tabulate(results: Results) -> Tabulation:
    pairs = beside_the_paper(results, "PTEE10", "table2")
    return Tabulation(
        pairs,
        [
            "Ours:",
            triangle(pairs, "accepted"),
            "Quoted from the paper, which for chains 1 and 4 has 1,609 above its diagonal "
            "and 1,069 below:",
            triangle(pairs, "quoted_from_paper"),
        ],
    )
