"""Step 6: what runs while nobody is there."""

from rich.console import Group, RenderableType
from rich.text import Text
from textual.binding import Binding

from auditui.model.fixes import Finding, Fix
from auditui.model.scenarios import ScenarioRow
from auditui.report import phrases
from auditui.text.words import code, count, percent, price, series, tokens
from auditui.tui import choices
from auditui.tui.steps.base import Row, StepView
from auditui.tui.table import Column


class Cron(StepView):
    HELP = """\
A job wakes a model on a schedule and pays for the whole prompt each time, even to say nothing. `Silent` is the share \
of runs that ended without a message. `A month` is the next 30 days at the current schedule.

Space goes through the routes that suit the job. `script` needs no model at all. `pre-check` wakes the model only when \
something changed. `rarer` lengthens the interval. `lighter` sends fewer tools and files, or uses a cheaper model. \
`leave` changes nothing.

The fixes below are the selected job's; Tab moves there to pick them one by one."""
    TITLE = "Jobs"
    COLUMNS = (
        Column("Job"),
        Column("Silent", 6, right=True),
        Column("A month", 8, right=True),
        Column("Route", 9),
        Column("Runs", 5, right=True, optional=True),
        Column("A run", 8, right=True, optional=True),
    )
    BINDINGS = [Binding("space", "decide", "Route")]

    @property
    def _jobs(self) -> list[ScenarioRow]:
        return [row for row in self.audit.document.scenarios if row.job]

    def headline(self) -> str:
        findings, jobs = self.findings(), self._jobs
        if not findings:
            return self.nothing_to_fix(
                "The jobs earn their keep; there is nothing to fix here."
                if jobs
                else "No job or heartbeat woke a model."
            )
        share = sum(phrases.share(row.totals, self.audit.document.totals) for row in jobs)
        off = sum(row.job is not None and row.job.state != "on" for row in jobs)
        took = f"{count(len(jobs), 'job')} took {percent(share)} of the cost{f' ({off} now off)' * bool(off)}. "
        return took * bool(jobs) + self.main_finding()

    def _own_findings(self, row: ScenarioRow) -> list[Finding]:
        return [
            finding
            for finding in self.audit.document.findings
            if (finding.scenario, finding.subject) == (row.id, row.name)
        ]

    def _own_fixes(self, row: ScenarioRow) -> list[Fix]:
        return [fix for fix in self.fixes_for(self._own_findings(row)) if fix.group == row.name]

    def listed_findings(self) -> list[Finding]:
        row = self.table.selected
        return (self._own_findings(row) if row else []) + self.findings("housekeeping-overhead")

    def moved(self) -> None:
        self.show_fixes()

    def _route(self, row: ScenarioRow) -> str:
        if row.job and row.job.state != "on":
            return "now off"
        return choices.current_route(self.audit, self.wizard.answers, self._own_fixes(row))

    def rows(self) -> list[Row]:
        look = self.look
        return [
            (
                row,
                (
                    self.named(row.name, row.id),
                    percent(row.job.silent_share),
                    phrases.spend(row.job.monthly).partition(" ")[0],
                    Text(route := self._route(row), look.muted if route in (choices.LEAVE, "now off") else look.accent),
                    f"{row.runs:,}",
                    tokens(row.job.tokens_per_run) if row.cost is None else price(row.totals.per(row.runs)),
                ),
            )
            for row in self.first_of(sorted(self._jobs, key=lambda row: not self.in_focus(row.id)))
            if row.job
        ]

    def describe(self, row: ScenarioRow) -> RenderableType:
        look, job = self.look, row.job
        assert job
        facts = (
            ("Runs", f"{job.schedule}; {count(row.runs, 'run')} of {tokens(job.tokens_per_run)} tokens"),
            ("Model", ", ".join(row.models)),
            ("Calls", series(map(code, job.tools_called)) or "no tools"),
            ("Routes", " · ".join(choices.routes(self._own_fixes(row)))),
        )
        return Group(Text(row.name, "bold"), look.labelled(facts), "", look.part_bars(row.parts, self.detail_width))

    def decide(self, row: ScenarioRow) -> None:
        if fixes := self._own_fixes(row):
            routes = choices.routes(fixes)
            following = routes[(routes.index(self._route(row)) + 1) % len(routes)]
            self.wizard.answer(choices.routed(self.wizard.answers, fixes, following))
