"""Write the sections that the published studies name, so that no result is typed."""

import re
from collections import defaultdict
from pathlib import Path

from tempered_rbm.atomic import replacing
from workflow.pages.templates import fill
from workflow.pipeline.study import Section, published_together
from workflow.results.summaries import Results


def generated(root: Path) -> dict[Path, str]:
    """What each page below `root` should hold."""
    filled: dict[Path, list[tuple[Section, str]]] = defaultdict(list)
    studies = published_together()
    folders = {study.name: root / "data" / study.publication.data for study in studies}
    published = {
        name: Results.from_folder(folder)
        for name, folder in folders.items()
        if (folder / "study.json").exists()
    }
    for study in studies:
        for section in study.publication.sections if study.name in published else ():
            text = fill(section.template, published[study.name], published)
            filled[root / section.page].append((section, text))
    pages = {path: _page(path, sections) for path, sections in filled.items()}
    return {path: text for path, text in pages.items() if text}


def _page(path: Path, sections: list[tuple[Section, str]]) -> str:
    sections = sorted(sections, key=lambda filled: filled[0].order)
    page = "\n".join(text for section, text in sections if text and not section.block)
    if not page and path.exists():
        page = path.read_text("utf-8")
    for section, text in sections:
        start, end = (f"<!-- {section.template}:{edge} -->" for edge in ("start", "end"))
        if section.block and (old := re.search(f"{start}.*{end}", page, re.DOTALL)):
            page = f"{page[: old.start()]}{start}\n{text}{end}{page[old.end() :]}"
    return page


def write_pages(root: Path) -> None:
    for path, text in generated(root).items():
        if not path.exists() or path.read_text("utf-8") != text:
            path.parent.mkdir(exist_ok=True)
            with replacing(path) as draft:
                draft.write_text(text, "utf-8", newline="\n")


if __name__ == "__main__":
    write_pages(Path())
