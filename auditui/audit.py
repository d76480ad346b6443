"""The `Audit` that every front end is given: its document, and look-ups that are too large or too private for that."""

from copy import copy
from functools import cached_property

from msgspec.structs import replace

from auditui.agents import AGENTS
from auditui.agents.discovery import Site, Source
from auditui.agents.quotes import read_quote
from auditui.analysis.calls import Calls
from auditui.analysis.closeups import requests_of, top_runs
from auditui.analysis.ledger import Ledger
from auditui.analysis.limits import find_limits
from auditui.analysis.outlook import weekly_factors
from auditui.analysis.places import first_row_at
from auditui.analysis.prices import Prices
from auditui.analysis.replay import Replay
from auditui.analysis.tokens import TokenCounter
from auditui.checks.checklist import load_checklist
from auditui.checks.context import block_rows
from auditui.checks.scope import Scope
from auditui.checks.tools import server_rows
from auditui.describe import describe
from auditui.model.answers import Answers
from auditui.model.document import Document
from auditui.model.quotes import Place, Quote
from auditui.model.tables import RequestRow, RunRow
from auditui.plan.advice import Advice
from auditui.plan.endings import ending_shares
from auditui.plan.offers import Offer
from auditui.scan.cache import Cache
from auditui.settings import Settings
from auditui.text.mask import for_screen


class Audit:
    def __init__(self, source: Source, sites: list[Site], settings: Settings, cache: Cache, answers: Answers) -> None:
        self.source = source
        self.settings = settings
        self.answers = answers
        self._sites = {install.id: (install, disk) for install, disk in sites}
        installs = [install for install, _ in sites]
        prices = Prices(settings.prices, cache)
        self._ledger = Ledger(installs, source.period, prices, TokenCounter(cache))
        self._calls = Calls(self._ledger)
        scopes = self._scopes(sites)
        self._figures = describe(source, sites, scopes, prices.edition)
        self._advice = Advice(scopes, answers)

    def _scopes(self, sites: list[Site]) -> list[Scope]:
        base = Replay(self._ledger, weekly_factors(self._ledger))
        checklist = load_checklist(self.settings)
        scopes = []
        for install, disk in sites:
            agent = AGENTS[install.agent]
            scope = Scope(
                install=install,
                levers=agent.levers(install, disk),
                job_levers=agent.job_levers(install, disk),
                ledger=self._ledger,
                base=base,
                calls=self._calls,
                limits=find_limits(self._ledger, install, checklist.checks["usage-limit"]["close_percent"]),
                checklist=checklist,
                settings=self.settings,
                answers=self.answers,
                neighbours=[other for other, _ in sites if other is not install],
            )
            scopes.append(scope)
        return scopes

    def revised(self, answers: Answers) -> "Audit":
        """The same audit under other answers."""
        audit = copy(self)
        vars(audit).pop("document", None)
        audit.answers = answers
        audit._advice = self._advice.revised(answers)
        return audit

    @cached_property
    def document(self) -> Document:
        advice = self._advice
        drivers = advice.drivers()
        asked = [question.ask for question in self.settings.questions]
        return replace(
            self._figures,
            findings=advice.findings(),
            plan=advice.plan,
            drivers=drivers,
            endings=ending_shares(drivers),
            checks=advice.checks(),
            rules=advice.rules(),
            blocks=[row for scope in advice.scopes for row in block_rows(scope)],
            servers=[row for scope in advice.scopes for row in server_rows(scope)],
            questions={question: self.answers.questions.get(question, "") for question in asked},
        )

    def offer(self, fix_id: str) -> Offer:
        """What the applier needs to show or make a fix of the document."""
        return self._advice.offers[fix_id]

    def runs(self, scenario_id: str, most: int) -> list[RunRow]:
        """A scenario's most expensive runs."""
        scenario = next(scenario for scenario in self._ledger.scenarios if scenario.id == scenario_id)
        return top_runs(self._ledger, self._calls, scenario, most)

    def requests(self, place: Place, most: int) -> list[RequestRow]:
        """Those of the run at this place; none for a place that is no run."""
        row = first_row_at(self._ledger, place)
        return [] if row is None else requests_of(self._ledger, int(self._ledger.run[row]), most)

    def quote(self, place: Place) -> Quote:
        """The real text, for the screen only. Raises `AuditError` when it is not there any more."""
        quote = read_quote(*self._sites[place.agent], place)
        cap = self._cap_on(place)
        if 0 < cap < len(quote.result):
            quote.cap_chars = cap
            quote.cut_at = len(for_screen(quote.result[:cap]))
        return replace(
            quote,
            prompt=for_screen(quote.prompt),
            call=for_screen(quote.call),
            result=for_screen(quote.result),
            reply=for_screen(quote.reply),
            text=for_screen(quote.text),
        )

    def _cap_on(self, place: Place) -> int:
        """The cap on offer for the result at this place, in characters; 0 for none."""
        if place.item is None:
            return 0
        install, _ = self._sites[place.agent]
        session = install.sessions.with_id(place.session)
        if session is None:
            return 0
        setting = install.traits.caps.get(session.items[place.item].action)
        for offer in self._advice.offers.values():
            fix = offer.fix
            is_its_cap = (
                fix.check == "large-tool-results" and fix.agent == place.agent and offer.proposal.key == setting
            )
            if is_its_cap and isinstance(fix.value, int):
                return fix.value
        return 0

    def job_prompt(self, fix_id: str) -> str:
        """What the job that a fix changes is asked to do, for the screen only. Empty for other fixes."""
        job = self.offer(fix_id).proposal.job
        return for_screen(job.prompt or job.checklist or "") if job else ""
