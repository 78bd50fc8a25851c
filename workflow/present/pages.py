"""Write the pages that the published studies name, so that no result is typed.

A study's templates are pages/NAME.md.jinja, and `facts(results)` in pages/facts.py fills them.
"""

import re
from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import jinja2

from tempered_rbm.atomic import replacing
from workflow.plan.catalogue import OUTPUTS, module_at
from workflow.plan.study import published_together
from workflow.present.build import NOTHING
from workflow.present.tabulation import escape_markdown, markdown, number
from workflow.results.schema import STUDIES
from workflow.results.summaries import Results, if_any


def fill(study: str, template: str, published: Mapping[str, Results]) -> str:
    """The text of one of a study's templates. `published` has the results of each study."""
    return _filler(study, published)(template)


def _filler(study: str, published: Mapping[str, Results]) -> Callable[[str], str]:
    """A function from a template's name to its text, which computes each study's facts once.

    A template sees its own study's facts, and gets those of another study from `facts_of`.
    """

    @cache
    def facts_of(name: str) -> dict[str, Any] | None:
        if name not in published:
            return None
        file, results = STUDIES / name / "pages" / "facts.py", published[name]
        facts = import_module(module_at(file)).facts(results) if file.exists() else {}
        return {"results": results, "study": results.about} | facts

    def figure(name: str) -> str:
        title, caption = OUTPUTS[name].title, OUTPUTS[name].caption
        return f"![{title}](../figures/published/{name}.png)\n\n**{title}.** {caption}\n"

    def table(name: str, of: Results = published[study]) -> str:
        made = if_any(OUTPUTS[name].make, of)
        return markdown([OUTPUTS[name].caption, *made.blocks] if made else NOTHING.blocks)

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([STUDIES / name / "pages" for name in (study, *published)]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"number": number, "text": escape_markdown}
    shared = {"outputs": OUTPUTS, "figure": figure, "table": table, "facts_of": facts_of}
    environment.globals.update(shared)
    return lambda template: environment.get_template(f"{template}.md.jinja").render(facts_of(study))


def generated(root: Path) -> dict[Path, str]:
    """The text that each generated page below `root` should have, by its path."""
    studies = {
        study.name: study.publication
        for study in published_together()
        if (root / "data" / study.publication.data / "study.json").exists()
    }
    published = {name: Results.from_folder(root / "data" / studies[name].data) for name in studies}
    sections = [(name, section) for name in studies for section in studies[name].sections]
    fillers = {name: _filler(name, published) for name in studies}
    pages: dict[Path, str] = {}
    for name, section in sorted(sections, key=lambda each: each[1].block):
        path, text = root / section.page, fillers[name](section.template)
        if not section.block:
            pages[path] = f"{pages[path]}\n{text}" if path in pages else text
            continue
        page = pages.get(path) or (path.read_text("utf-8") if path.exists() else "")
        start, end = (f"<!-- {section.template}:{edge} -->" for edge in ("start", "end"))
        if old := re.search(f"{start}.*{end}", page, re.DOTALL):
            pages[path] = f"{page[: old.start()]}{start}\n{text}{end}{page[old.end() :]}"
    return pages


def write_pages(root: Path) -> None:
    for path, text in generated(root).items():
        if not path.exists() or path.read_text("utf-8") != text:
            path.parent.mkdir(exist_ok=True)
            with replacing(path) as draft:
                draft.write_text(text, "utf-8", newline="\n")


if __name__ == "__main__":
    write_pages(Path())
