"""Step 5: what tools return."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from auditui.analysis.arrays import Ints, ints, joined
from auditui.analysis.changes import CapSegments, Change, SkipRequests
from auditui.checks.case import EVIDENCE_ROWS, Case, Found, Proposal
from auditui.checks.checklist import Rule
from auditui.model import remedies
from auditui.model.usage import Action, Item, Kind, Part
from auditui.text.mask import one_line

_WHAT = {Action.SHELL: "shell", Action.READ: "read", Action.MCP: "mcp"}


def cap_chars(case: Case, rule: Rule) -> int:
    return case.answers.cap_chars or int(rule["cap_chars"])


def large_tool_results(case: Case, rule: Rule) -> Iterator[Found]:
    ledger, caps = case.ledger, case.install.traits.caps
    large = (ledger.segment_part == Part.TOOL_RESULTS) & (
        ledger.segment_tokens >= rule["tokens"] * cap_chars(case, rule) / rule["cap_chars"]
    )
    large &= ledger.is_of(case.scenarios)[ledger.segment_start]
    groups: dict[tuple[str, bool], list[tuple[int, Item]]] = {}
    for segment in np.flatnonzero(large).tolist():
        if (item := ledger.segment_item[segment]) and not item.skill and item.action is not Action.EDIT:
            # Reading a file whole is often the work itself, so reads get a looser cap than commands.
            is_read = item.action is Action.READ
            if item.chars > cap_chars(case, rule) * (rule["read_cap_factor"] if is_read else 1):
                groups.setdefault((caps.get(item.action, ""), is_read), []).append((segment, item))
    for (setting, is_read), results in groups.items():
        yield _capped(case, rule, setting, is_read, results)


def _capped(case: Case, rule: Rule, setting: str, is_read: bool, results: list[tuple[int, Item]]) -> Found:
    ledger, segments = case.ledger, ints(segment for segment, _ in results)
    chars = int(cap_chars(case, rule) * (rule["read_cap_factor"] if is_read else 1))
    left = (case.install.traits.preview_chars if setting == "shell" else 0) or chars
    share = np.minimum(1, left / ints(item.chars for _, item in results))
    share = share + (1 - share) * rule["keep_read"] * is_read
    action = Counter(item.action for _, item in results).most_common(1)[0][0]
    what = rule(_WHAT.get(action, "other"))
    wording = "cap-read" if is_read else "cap" if setting or action is Action.SHELL else "cap-other"
    remedy = remedies.CapResults(setting, chars) if setting else remedies.Remedy()
    change = CapSegments(segments, ledger.segment_tokens[segments] * share)
    scenarios = case.scenarios_at(ledger.segment_start[segments])
    values: dict[str, object] = {"what": what, "chars": chars}
    watch = ["setting|result cap"] * bool(setting)
    proposal = Proposal(
        wording=wording,
        remedy=remedy,
        changes=[change],
        scenarios=scenarios,
        measure=Part.TOOL_RESULTS.key,
        values=values,
        key=setting + "r" * is_read,
        group="tool output",
        watch=watch,
    )
    proposal.asked_for = bool(case.answers.cap_chars) and not is_read
    by_label: dict[str, list[int]] = {}
    for segment, item in results:
        by_label.setdefault(item.label or item.name, []).append(segment)
    value = ledger.segment_value
    dearest = sorted(by_label.items(), key=lambda group: -sum(value[segment] for segment in group[1]))[:EVIDENCE_ROWS]
    evidence = [_group_line(case, rule, label, ints(own)) for label, own in dearest]
    title = rule(
        "title",
        results=int((~ledger.segment_is_remnant[segments]).sum()),
        what=what,
        tokens=ledger.resent(segments)[1].tokens,
    )
    return Found(one_line(dearest[0][0]), title, evidence, scenarios[0], proposal)


def _group_line(case: Case, rule: Rule, label: str, segments: Ints) -> str:
    ledger = case.ledger
    times, spend = ledger.resent(segments)
    made, size = max(1, int((~ledger.segment_is_remnant[segments]).sum())), ledger.segment_tokens[segments].max()
    return rule(
        "group",
        label=label,
        results=made,
        size=size,
        times=times,
        cost=spend,
        time=ledger.time[ledger.segment_start[segments]].min(),
    )


def status_recomputed(case: Case, rule: Rule) -> Iterator[Found]:
    ledger, calls = case.ledger, case.calls
    question, raw = case.checklist.signal("status_question"), case.checklist.signal("raw_log")
    changes: list[Change] = []
    evidence, asked = [], []
    suspect = (calls.count_by_run >= rule["calls"]) & (calls.sum_by_run(calls.actions == Action.EDIT) == 0)
    suspect &= calls.sum_by_run(ledger.segment_tokens[calls.segments]) >= rule["tokens"]
    for run in (run for scenario in case.of_kind(Kind.INTERACTIVE) for run in ledger.runs_of(scenario)):
        prompt = ledger.runs[run].prompt
        if not suspect[run] or len(prompt) > rule["prompt_chars"] or not question.search(prompt):
            continue
        made = calls.positions(run)
        reads = [position for position in made if raw.search(calls.items[position].label)]
        segments = calls.segments[reads]
        only_looks = len(reads) * 2 > len(made)
        if only_looks and len(reads) >= rule["calls"] and ledger.segment_tokens[segments].sum() >= rule["tokens"]:
            rows = ledger.run_rows[run]
            changes += [
                CapSegments(segments[:1], rule["summary_tokens"]),
                CapSegments(segments[1:]),
                SkipRequests(rows[1:-1]),
            ]
            labels = [calls.items[position].label for position in reads[:3]]
            evidence.append(
                rule(
                    "run",
                    time=ledger.runs[run].time,
                    prompt=prompt,
                    labels=labels,
                    tokens=ledger.segment_tokens[segments].sum(),
                )
            )
            asked.append(rows)
    if asked:
        scenarios = case.scenarios_at(joined(asked))
        proposal = Proposal("file", remedies.StatusFile(), changes, scenarios, Part.TOOL_RESULTS.key)
        yield Found(
            "status questions", rule("title", runs=len(asked)), evidence[:EVIDENCE_ROWS], scenarios[0], proposal
        )
