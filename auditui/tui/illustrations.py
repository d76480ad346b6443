"""Chooses and draws the picture that explains a fix, a cause, a limit or a session."""

from collections import Counter
from collections.abc import Sequence
from datetime import date

from rich.text import Text
from textual.geometry import Size

from auditui.model.amounts import Amount
from auditui.model.answers import Fate
from auditui.model.document import Document
from auditui.model.drivers import Cause, Driver, Limit
from auditui.model.fixes import Fix
from auditui.model.scenarios import ScenarioRow
from auditui.model.tables import ResultRow, SessionRow
from auditui.model.targets import Measure, Subject
from auditui.report import phrases
from auditui.text.words import duration, percent, tokens
from auditui.tui import pictures
from auditui.tui.lines import BLANK, GAP, Line, fitted, heading, moment, plain
from auditui.tui.pictures import Bar, Chart, ChartLine
from auditui.wording import say

CEILING_CHECK = "long-context"
_MOST_CELLS_AN_HOUR = 3
_FULL_PERCENT = 100
_LEAST_BARS = 3
_FATE_STYLES = {Fate.KEEP: "faint", Fate.MOVE: "accent", Fate.DELETE: "bad"}


def scenarios_named(document: Document, ids: list[str]) -> list[ScenarioRow]:
    wanted = set(ids)
    return [row for row in document.scenarios if row.id in wanted]


def job_of(fix: Fix, document: Document) -> ScenarioRow | None:
    """The scenario of the one job that a fix changes."""
    if not fix.job:
        return None
    return next((row for row in scenarios_named(document, fix.target.scenarios) if row.job), None)


def of_fix(fix: Fix, document: Document, room: Size) -> list[Line]:
    job = job_of(fix, document)
    if job:
        return of_scenario(job, room)
    if fix.check == CEILING_CHECK:
        sessions = _long_sessions(document, fix.agent)
        if sessions and isinstance(fix.value, int):
            return growth(sessions[0], room, ceiling=fix.value)
    watched = {watch.name for watch in fix.target.changes if watch.subject is Subject.FILE}
    picture: list[Line] = []
    if fix.target.measure is Measure.CONTEXT_FILES:
        picture = _blocks(document, watched, room)
    elif fix.target.measure is Measure.TOOL_SCHEMAS:
        picture = _servers(document, fix.agent, room)
    elif fix.target.measure is Measure.LIST_PRICE:
        picture = _titled(say("picture.models"), _largest_first(_amount_bars(list(document.by_model.items()))), room)
    elif fix.target.measure is Measure.TOOL_RESULTS:
        picture = _results(document.results, scenarios_named(document, fix.target.scenarios), room)
    return picture or _where(document, fix.target.scenarios, room)


def of_driver(driver: Driver, document: Document, room: Size) -> list[Line]:
    scenarios = scenarios_named(document, driver.scenarios)
    picture: list[Line] = []
    if driver.cause is Cause.JOB and len(scenarios) == 1:
        picture = of_scenario(scenarios[0], room)
    elif driver.cause is Cause.LONG_CONTEXT and _long_sessions(document, driver.agent):
        picture = growth(_long_sessions(document, driver.agent)[0], room)
    elif driver.cause is Cause.SERVERS:
        picture = _servers(document, driver.agent, room)
    elif driver.cause in (Cause.COMMANDS, Cause.READING, Cause.TOOL):
        results = [row for row in document.results if _belongs_to(row, driver)]
        picture = _results(results, scenarios, room)
    return picture or _where(document, driver.scenarios, room)


def _belongs_to(row: ResultRow, driver: Driver) -> bool:
    """A driver with no subject stands for all the smaller tools."""
    return row.cause is driver.cause and driver.subject in ("", row.subject)


def _long_sessions(document: Document, agent: str) -> list[SessionRow]:
    """Largest first."""
    of_agent = [session for session in document.sessions if session.place.agent == agent]
    return sorted(of_agent, key=lambda session: -session.largest_prompt)


def cells_an_hour(width: int) -> int:
    """Of the largest week of runs that fits."""
    fitting = (cells for cells in range(_MOST_CELLS_AN_HOUR, 1, -1) if pictures.week_width(cells) <= width)
    return next(fitting, 1)


def of_scenario(row: ScenarioRow, room: Size) -> list[Line]:
    if row.job is None or row.job.week is None:
        return _titled(say("picture.parts-of", name=row.name), _part_bars(row.parts), room)
    week = pictures.week_of_runs(row.job.week, cells_an_hour(room.width))
    key = Text.assemble(pictures.QUIET, f" {say('picture.quiet')}  ", pictures.NEWS, f" {say('picture.news')}")
    key.style = "muted"
    *days, hours = week
    return [*days, hours, key] if room.height > len(week) else [*days, key]


def growth(session: SessionRow, room: Size, ceiling: int = 0, title: str = "") -> list[Line]:
    highest = max(*session.growth, ceiling)
    chart = Chart(
        values=session.growth,
        top=ChartLine(highest, tokens(highest)),
        start=moment(session.started),
        end=say("picture.requests", requests=session.requests),
        limit=ChartLine(ceiling, tokens(ceiling)) if ceiling else None,
    )
    return [_title(title or say("picture.growth"), room), *pictures.area(chart, room.width, room.height - 1)]


def filling(limit: Limit, room: Size) -> list[Line]:
    if not limit.filling or limit.first_use is None:
        return []
    took = duration(limit.peak_at - limit.first_use)
    chart = Chart(
        values=limit.filling,
        top=ChartLine(_FULL_PERCENT, percent(1)),
        start=moment(limit.first_use),
        end=say("picture.later", duration=took),
    )
    title = say("picture.logged-use" if limit.peak_percent is None else "picture.window")
    return [_title(title, room), *pictures.area(chart, room.width, room.height - 1)]


def what_filled(limit: Limit, room: Size) -> list[Line]:
    rows = [Bar(plain(share.name), share.share, percent(share.share)) for share in limit.scenarios]
    notes = []
    if limit.models:
        notes.append(say("limits.model", share=limit.models[0].share, name=limit.models[0].name))
    if limit.efforts:
        notes.append(say("limits.effort", share=limit.efforts[0].share, name=limit.efforts[0].name))
    if limit.subagent_share:
        notes.append(say("limits.subagents", share=limit.subagent_share))
    if limit.unlogged_share:
        notes.append(say("limits.unlogged", share=limit.unlogged_share))
    shares = _titled(say("picture.filled-by"), rows, room.with_height(room.height - len(notes)))
    gap = [BLANK] if len(shares) + len(notes) < room.height else []
    return [*shares, *gap, *(plain(note, "muted") for note in notes)]


def days(document: Document, room: Size) -> list[Line]:
    latest = list(document.by_day.items())[-max(_LEAST_BARS, room.height - 1) :]
    named = [(say("dates.day-of-week", day=date.fromisoformat(day)), amount) for day, amount in latest]
    title = say("picture.days" if len(latest) == len(document.by_day) else "picture.latest-days", days=len(latest))
    return _titled(title, _amount_bars(named), room)


def parts(document: Document, room: Size) -> list[Line]:
    named = [(phrases.part_name(part), amount) for part, amount in document.part_spend.items() if amount.tokens]
    return _titled(say("picture.parts"), _largest_first(_amount_bars(named)), room)


def _title(words: str, room: Size) -> Text:
    return fitted(heading(words), room.width)


def _titled(title: str, rows: list[Bar], room: Size) -> list[Line]:
    shown = rows[: max(_LEAST_BARS, room.height - 1)]
    return [_title(title, room), *pictures.bars(shown, room.width)] if shown else []


def _largest_first(rows: list[Bar]) -> list[Bar]:
    return sorted(rows, key=lambda row: -row.size)


def _amount_bars(named: Sequence[tuple[str, Amount]]) -> list[Bar]:
    amounts = [amount for _, amount in named]
    return [Bar(plain(name), pictures.size_of(amount, amounts), phrases.short(amount)) for name, amount in named]


def _part_bars(sizes: dict[str, int]) -> list[Bar]:
    rows = [Bar(Text(phrases.part_name(part)), size, tokens(size)) for part, size in sizes.items() if size]
    return _largest_first(rows)


def _where(document: Document, ids: list[str], room: Size) -> list[Line]:
    scenarios = scenarios_named(document, ids)[: room.height]
    if len(scenarios) == 1:
        return of_scenario(scenarios[0], room)
    return _titled(say("picture.where"), _amount_bars([(row.name, row.totals) for row in scenarios]), room)


def _results(results: list[ResultRow], scenarios: list[ScenarioRow], room: Size) -> list[Line]:
    scenario_names = {row.id: row.name for row in scenarios}
    of_scenarios = [row for row in results if row.scenario in scenario_names]
    uses = Counter(row.name for row in of_scenarios)
    named = []
    for row in of_scenarios:
        name = f"{row.name} · {scenario_names[row.scenario]}" if uses[row.name] > 1 else row.name
        named.append((name, row.spend))
    return _titled(say("picture.results"), _amount_bars(named), room)


def _servers(document: Document, agent: str, room: Size) -> list[Line]:
    rows = []
    for server in document.servers:
        if server.agent == agent:
            figure = say(
                "picture.server", size=phrases.size(server.tokens, inferred=server.inferred), calls=server.calls
            )
            rows.append(Bar(plain(server.name), server.tokens, figure, "main" if server.calls else "accent"))
    return _titled(say("picture.servers"), _largest_first(rows), room)


def _blocks(document: Document, files: set[str], room: Size) -> list[Line]:
    of_files = [block for block in document.blocks if block.place.file in files]
    of_files.sort(key=lambda block: (block.fate is Fate.KEEP, -block.tokens))
    rows = []
    for block in of_files[: room.height]:
        figure = tokens(block.tokens) + " " * GAP + say(f"fate.{block.fate}")
        rows.append(Bar(plain(block.title), block.tokens, figure, _FATE_STYLES[block.fate]))
    return _titled(say("picture.blocks"), rows, room)
