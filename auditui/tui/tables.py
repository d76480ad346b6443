"""The tables behind the questions: their rows, their columns, and what a row opens."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from rich.text import Text

from auditui.model.amounts import Amount
from auditui.model.answers import Fate
from auditui.model.document import Coverage, Document
from auditui.model.drivers import Driver
from auditui.model.fixes import Finding
from auditui.model.scenarios import JobFacts, ScenarioRow
from auditui.model.tables import BlockRow, ResultRow, ServerRow, SessionRow
from auditui.report import phrases
from auditui.text.words import percent, tokens
from auditui.tui import decisions, pictures
from auditui.tui.columns import Column
from auditui.tui.lines import BLANK, plain, sentence
from auditui.tui.messages import Subject, TableName
from auditui.tui.state import State
from auditui.wording import say

T = TypeVar("T")
OF_STEP = {
    2: TableName.MODELS,
    3: TableName.BLOCKS,
    4: TableName.SERVERS,
    5: TableName.RESULTS,
    6: TableName.JOBS,
    7: TableName.FINDINGS,
}
"""The table that a step opens with. Any other opens the scenarios."""
_BAR_CELLS = 20
_FATE_STYLES = {Fate.KEEP: "muted", Fate.MOVE: "accent", Fate.DELETE: "bad"}


@dataclass(frozen=True)
class Table(Generic[T]):
    rows: Callable[[Document], Sequence[T]]
    columns: list[Column[T]]
    name: Callable[[T], str]
    """It is searched, sorted by, and shown in full under the table."""
    key: Callable[[T], Hashable]
    opens: Callable[[T], Subject | None] = lambda _: None
    remark: Callable[[T], str] = lambda _: ""


def _name(title: str, name: Callable[[T], str]) -> Column[T]:
    return Column(lambda row: plain(name(row)), title, is_main=True)


def _word(title: str, word: Callable[[T], str]) -> Column[T]:
    return Column(lambda row: plain(word(row), "muted"), title, is_optional=True)


def _count(title: str, number: Callable[[T], float], *, is_optional: bool = False) -> Column[T]:
    return Column(lambda row: Text(f"{number(row):,}"), title, is_number=True, is_optional=is_optional, order=number)


def _tokens(title: str, number: Callable[[T], float], *, is_optional: bool = False) -> Column[T]:
    return Column(lambda row: Text(tokens(number(row))), title, is_number=True, is_optional=is_optional, order=number)


def _share(share: Callable[[T], float]) -> Column[T]:
    return Column(lambda row: Text(percent(share(row)), "muted"), say("table.share"), is_number=True)


def _cost(amount: Callable[[T], Amount | None], title: str = "") -> Column[T]:
    def show(row: T) -> Text:
        spend = amount(row)
        return Text(phrases.short(spend), "bold") if spend else BLANK

    def order(row: T) -> float:
        spend = amount(row)
        return spend.weight if spend else 0

    return Column(show, title or say("table.cost"), is_number=True, order=order)


def _second_name(title: str, name: Callable[[T], str]) -> Column[T]:
    return Column(lambda row: plain(name(row), "muted"), title, is_second_name=True)


def _agent(agent: Callable[[T], str], state: State) -> Column[T]:
    titles = {entry.agent: entry.title for entry in state.document.coverage}
    return _word(say("table.agent"), lambda row: titles[agent(row)])


def _cost_bar(amount: Callable[[T], Amount], rows: Sequence[T]) -> Column[T]:
    amounts = [amount(row) for row in rows]
    largest = max(amounts, key=lambda each: (each.weight, each.tokens), default=None)

    def show(row: T) -> Text:
        if largest is None or not largest.tokens:
            return BLANK
        return pictures.bar(pictures.size_of(amount(row), [largest]) / pictures.size_of(largest, [largest]), _BAR_CELLS)

    return Column(show, is_optional=True)


def _scenarios(state: State) -> Table[ScenarioRow]:
    columns: list[Column[ScenarioRow]] = [
        _name(say("table.scenario"), lambda row: row.name),
        _cost(lambda row: row.totals),
        _share(lambda row: row.share),
        _count(say("table.runs"), lambda row: row.runs),
        _tokens(say("table.tokens"), lambda row: row.tokens, is_optional=True),
        _word(say("table.kind"), lambda row: phrases.kind_name(row.kind)),
        _agent(lambda row: row.agent, state),
        _cost_bar(lambda row: row.totals, state.document.scenarios),
    ]

    def remark(row: ScenarioRow) -> str:
        return say("table.with-subagents", amount=phrases.short(row.with_helpers)) if row.with_helpers else ""

    return Table(lambda document: document.scenarios, columns, lambda row: row.name, id, lambda row: row, remark)


def _facts(row: ScenarioRow) -> JobFacts:
    assert row.job
    return row.job


def _jobs(state: State) -> Table[ScenarioRow]:
    columns: list[Column[ScenarioRow]] = [
        _name(say("table.job"), lambda row: row.name),
        _cost(lambda row: row.totals),
        _count(say("table.runs"), lambda row: row.runs),
        _count(say("table.silent"), lambda row: _facts(row).silent),
        _count(say("table.failed"), lambda row: _facts(row).failed),
        Column(lambda row: _protection(_facts(row).id in state.answers.never_touch.jobs)),
        _word(say("table.schedule"), _schedule),
        _tokens(say("table.tokens-a-run"), lambda row: _facts(row).tokens_per_run, is_optional=True),
    ]

    def rows(document: Document) -> list[ScenarioRow]:
        return [row for row in document.scenarios if row.job]

    return Table(rows, columns, lambda row: row.name, id, lambda row: row, _schedule)


def _schedule(row: ScenarioRow) -> str:
    job = _facts(row)
    return job.schedule if job.state == "on" else say(f"job-state.is-{job.state}")


def _protection(is_protected: bool) -> Text:
    return Text(say("table.protected"), "accent") if is_protected else BLANK


def _causes() -> Table[Driver]:
    columns: list[Column[Driver]] = [
        Column(lambda row: sentence(row.title), say("table.cause"), is_main=True, wraps=True),
        _cost(lambda row: row.spend),
        _share(lambda row: row.share),
        _word(say("table.ending"), lambda row: say(f"ending-name.{row.ending}")),
    ]

    def title(row: Driver) -> str:
        return sentence(row.title).plain

    return Table(lambda document: document.drivers, columns, title, title, lambda row: row, lambda row: row.reason)


def _sessions(state: State) -> Table[SessionRow]:
    columns: list[Column[SessionRow]] = [
        _name(say("table.session"), lambda row: row.name),
        _cost(lambda row: row.spend),
        _count(say("table.requests"), lambda row: row.requests),
        _tokens(say("table.largest"), lambda row: row.largest_prompt),
        _count(say("table.compactions"), lambda row: row.compactions, is_optional=True),
        _cost_bar(lambda row: row.spend, state.document.sessions),
    ]
    return Table(lambda document: document.sessions, columns, lambda row: row.name, id, lambda row: row)


class Named(NamedTuple):
    name: str
    spend: Amount


def _amounts(title: str, amounts: Mapping[str, Amount]) -> Table[Named]:
    rows = [Named(name, spend) for name, spend in amounts.items()]
    columns: list[Column[Named]] = [
        _name(title, lambda row: row.name),
        _cost(lambda row: row.spend),
        _tokens(say("table.tokens"), lambda row: row.spend.tokens),
        _cost_bar(lambda row: row.spend, rows),
    ]
    return Table(lambda _: rows, columns, lambda row: row.name, lambda row: row.name)


def _blocks(state: State) -> Table[BlockRow]:
    def place(row: BlockRow) -> str:
        return f"{row.place.file}:{row.place.first_line}"

    def name(row: BlockRow) -> str:
        return f"{row.title} · {place(row)}"

    def decision(row: BlockRow) -> Text:
        if row.place.file in state.answers.never_touch.files:
            return _protection(True)
        fate = decisions.fate_in_plan(state.document.plan, row)
        if fate is not row.fate:
            return Text(say("table.could", fate=say(f"fate.{row.fate}")), "muted")
        return Text(say(f"fate.{fate}"), _FATE_STYLES[fate])

    columns: list[Column[BlockRow]] = [
        Column(lambda row: plain(row.title), say("table.block"), is_main=True, is_prose=True),
        _second_name(say("table.file"), place),
        _tokens(say("table.tokens"), lambda row: row.tokens),
        _cost(lambda row: row.spend),
        Column(decision, say("table.plan")),
    ]
    return Table(
        lambda each: each.blocks, columns, name, lambda row: row.id, lambda row: row.place, lambda row: row.remark
    )


def _servers(state: State) -> Table[ServerRow]:
    def fate(row: ServerRow) -> Text:
        if row.name in state.answers.never_touch.servers:
            return _protection(True)
        if decisions.is_switched_off(state.document.plan, row):
            return Text(say("table.switch-off"), "accent")
        return Text(say("fate.keep"), "muted")

    def size(row: ServerRow) -> Text:
        return Text(phrases.size(row.tokens, inferred=row.inferred))

    columns: list[Column[ServerRow]] = [
        _name(say("table.server"), lambda row: row.name),
        Column(size, say("table.tokens"), is_number=True, order=lambda row: row.tokens),
        _count(say("table.calls"), lambda row: row.calls),
        _cost(lambda row: row.spend),
        Column(fate, say("table.plan")),
        _agent(lambda row: row.agent, state),
    ]
    return Table(
        lambda each: each.servers, columns, lambda row: row.name, lambda row: row.id, remark=lambda row: row.remark
    )


def _results(state: State) -> Table[ResultRow]:
    scenario_names = {row.id: row.name for row in state.document.scenarios}
    columns: list[Column[ResultRow]] = [
        _name(say("table.result"), lambda row: row.name),
        _second_name(say("table.scenario"), lambda row: scenario_names[row.scenario]),
        _cost(lambda row: row.spend),
        _tokens(say("table.size"), lambda row: row.size),
        _count(say("table.times-sent"), lambda row: row.times_sent),
        _count(say("table.results"), lambda row: row.results, is_optional=True),
        _cost_bar(lambda row: row.spend, state.document.results),
    ]

    def name(row: ResultRow) -> str:
        return f"{row.name} · {scenario_names[row.scenario]}"

    return Table(lambda document: document.results, columns, name, id, lambda row: row.place)


def _findings() -> Table[Finding]:
    columns: list[Column[Finding]] = [
        Column(lambda row: sentence(row.title), say("table.finding"), is_main=True, wraps=True),
        _cost(lambda row: row.at_stake, say("table.at-stake")),
        _word("", lambda row: "" if row.fixes else say("table.no-fix")),
    ]

    def title(row: Finding) -> str:
        return sentence(row.title).plain

    return Table(lambda document: document.findings, columns, title, id, lambda row: row, lambda row: row.note)


def _agents() -> Table[Coverage]:
    columns: list[Column[Coverage]] = [
        _name(say("table.agent"), lambda row: row.title),
        _count(say("table.requests"), lambda row: row.requests),
        Column(lambda row: Text(say("table.warning"), "bad") if row.warnings else BLANK),
        _word(say("table.last-request"), lambda row: row.last_seen),
        _word(say("table.folder"), lambda row: row.folder),
    ]

    def remark(row: Coverage) -> str:
        return "; ".join(row.warnings)

    return Table(lambda document: document.coverage, columns, lambda row: row.title, id, lambda row: row, remark)


def table(name: TableName, state: State) -> Table[Any]:
    match name:
        case TableName.SCENARIOS:
            return _scenarios(state)
        case TableName.CAUSES:
            return _causes()
        case TableName.SESSIONS:
            return _sessions(state)
        case TableName.DAYS:
            return _amounts(say("table.day"), state.document.by_day)
        case TableName.MODELS:
            return _amounts(say("table.model"), state.document.by_model)
        case TableName.BLOCKS:
            return _blocks(state)
        case TableName.SERVERS:
            return _servers(state)
        case TableName.RESULTS:
            return _results(state)
        case TableName.JOBS:
            return _jobs(state)
        case TableName.FINDINGS:
            return _findings()
        case TableName.AGENTS:
            return _agents()
