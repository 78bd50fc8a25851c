"""Fill a page's template with a study's results."""

from pathlib import Path
from typing import Any

import jinja2

from workflow.report.catalogue import OUTPUTS
from workflow.report.results import NoResults, Results
from workflow.tables import beyond_coverage, beyond_likelihoods, table1, table2, table3
from workflow.tables.claims import effect_text, needed_text, with_unit
from workflow.tables.table import escape_markdown, markdown, number

TABLES = {
    module.__name__.rpartition(".")[2]: module
    for module in (table1, table2, table3, beyond_coverage, beyond_likelihoods)
}


def fill(template: str, results: Results, study: dict, facts: dict[str, Any]) -> str:
    def table(name: str) -> str:
        try:
            return markdown([OUTPUTS[name]["caption"], *TABLES[name].tabulate(results).blocks])
        except NoResults:
            return "No runs yet."

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "number": number,
        "text": escape_markdown,
        "effect": effect_text,
        "needed": needed_text,
        "unit": with_unit,
    }
    shared = {"results": results, "study": study, "outputs": OUTPUTS, "table": table}
    return environment.get_template(f"{template}.md.jinja").render(shared | facts)
