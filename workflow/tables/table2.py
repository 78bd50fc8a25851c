"""Table 2: accepted swaps of each pair under PTEE."""

from workflow.report.results import Results
from workflow.tables.swap_counts import beside_the_paper, triangle
from workflow.tables.table import Table


def tabulate(results: Results) -> Table:
    pairs = beside_the_paper(results, "PTEE10", "table2")
    return Table(
        pairs,
        [
            "Ours:",
            triangle(pairs, "accepted"),
            "Quoted from the paper, which for chains 1 and 4 has 1,609 above its diagonal "
            "and 1,069 below:",
            triangle(pairs, "quoted_from_paper"),
        ],
    )
