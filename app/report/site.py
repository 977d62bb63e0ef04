"""The files of a report, by name."""

from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from ...experiments import records
from ...kernel.audit import Audit
from ..audits import SHIPPED
from ..lessons import course
from ..lessons.notebooks import notebook
from . import figures, rendering
from .entries import Entry, entries
from .papers import Paper

INDEX, SUMMARY = "index.html", "summary.md"


class Report:
    """`sources` are the theory files, as a reader should type them to reproduce a verdict."""

    def __init__(self, audit: Audit, sources: Sequence[str] = ()) -> None:
        self.entries, self.sources = entries(audit), sources
        named = dict.fromkeys(entry.theory for entry in self.entries.values())
        self.papers = [Paper(audit.graph.theories[name], self.entries) for name in named]
        if len(self.papers) == 1:
            self.papers[0].page = INDEX
        self.trials = {
            id: records.trials(id, entry.claim.studies) for id, entry in self.entries.items() if entry.outcome
        }

    def summary(self) -> dict[str, str]:
        template = rendering.markdown(self.entries).get_template("summary.md")
        return {SUMMARY: template.render(papers=self.papers, trials=self.trials)}

    def site(self) -> dict[str, str]:
        drawn = figures.draw(trial for trials in self.trials.values() for trial in trials)
        pages = {file.name: file.read_text("utf-8") for file in (files(__package__) / "static").iterdir()}
        pages |= drawn | self.summary()
        lessons = {name: each for name, each in course().items() if self.entries.keys() >= {*each.claims}}
        environment = rendering.html(self.entries)
        environment.globals |= {"papers": self.papers, "trials": self.trials, "drawn": drawn, "lessons": lessons}

        def render(name: str, template: str, /, **context: Any) -> None:
            pages[name] = environment.get_template(template).render(root="../" * name.count("/"), **context)

        render(INDEX, "index.html")
        render("claims.html", "search.html")
        for paper in self.papers:
            render(paper.page, "paper.html", paper=paper)
            for section in paper.sections:
                render(section.page, "section.html", paper=paper, section=section)
                for entry in section.entries:
                    render(
                        entry.page, "claim.html", paper=paper, section=section, entry=entry, source=self._source(entry)
                    )
        if lessons:
            render("lessons/index.html", "course.html")
        for name in lessons:
            render(f"lessons/{name}.html", "lesson.html", name=name)
            pages[f"lessons/{name}.ipynb"] = notebook(name)
        return pages

    def _source(self, entry: Entry) -> str | None:
        if len(self.sources) <= 1 or entry.theory in SHIPPED:
            return None if entry.theory in SHIPPED else next(iter(self.sources), None)
        declared_in = Path(entry.claim.place.rpartition(":")[0])
        return next((source for source in self.sources if Path(source) == declared_in), self.sources[0])
