"""Proves one agent's fixes, inside the sandbox: `python -m tests.proof.prove AGENT`. Writes ~/proof.json."""

import json
import sys
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from auditui.agents.discovery import Source
from auditui.history.compare import compare
from auditui.model.answers import Answers
from auditui.model.fixes import Basis
from auditui.model.steps import EditCrontab, Manual
from auditui.apply import journal
from auditui.plan.apply import Applier, Ease
from auditui.plan.undo import undo
from auditui.run import run_audit
from tests.proof import gateways, headless
from tests.proof.bench import HOME

BENCHES = {
    "openclaw": gateways.OpenClaw,
    "hermes": gateways.Hermes,
    "claude-code": headless.ClaudeCode,
    "codex": headless.Codex,
    "opencode": headless.OpenCode,
    "gemini-cli": headless.GeminiCli,
}


def tokens(work, names):
    return sum(row["input"] + row["output"] for name in names for row in work[name])


@contextmanager
def applied(bench, audit, fixes, report):
    """Applies fixes as the plan gives them, editing the crontab as its owner would, and then takes them back."""
    candidates, applier = {candidate.fix.id: candidate for candidate in audit.candidates}, Applier(audit.sites)
    crontab = bench.crontab.read_text() if bench.crontab else ""
    for fix in fixes:
        candidate = candidates[fix.id]
        if applier.ease(candidate) is not Ease.BY_HAND:
            applier.commit(applier.prepare(candidate))
        for step, shown in zip(candidate.steps, fix.steps, strict=True):
            if isinstance(step, EditCrontab):
                lines = bench.crontab.read_text().splitlines()
                lines[crontab.splitlines().index(step.line)] = shown.line
                bench.crontab.write_text("\n".join(lines) + "\n")
        if fix.check == "cron-without-precheck":
            bench.prime(fix.group)
    records = journal.records()
    yield
    report["failing"] = bench.failures()
    for record in reversed(records):
        undo(record)
    if bench.crontab:
        bench.crontab.write_text(crontab)
    originals = {file.path: file.before for record in reversed(records) for file in record.files}
    # A gateway keeps its own run state in the list of jobs.
    report["not_restored"] = [
        path
        for path, before in originals.items()
        if journal.read_file(Path(path)) != before and not path.endswith("cron/jobs.json")
    ]


def main(agent, wanted):
    bench = BENCHES[agent]()
    started = bench.now()
    baseline = bench.work()
    source = Source(agents=(agent,), period=bench.period(started), crontab=bench.crontab)
    audit = run_audit(source, probe=lambda servers: agent != "openclaw")
    before, alone = audit.document, {candidate.fix.id: candidate for candidate in audit.candidates}
    results = {"version": before.coverage[0].version, "fixes": []}
    proven = set()
    for candidate in audit.candidates:
        fix = candidate.fix
        job = fix.group if fix.group in baseline else None
        lever = (type(candidate.proposal.remedy).__name__, job == "heartbeat")
        if fix.basis is not Basis.MEASURED or lever in proven or all(isinstance(step, Manual) for step in fix.steps):
            continue
        if wanted and fix.check not in wanted:
            continue
        proven.add(lever)
        result = {"check": fix.check, "title": fix.title, "predicted": fix.saving.tokens}
        with applied(bench, audit, [_alone(audit, candidate)], result):
            work = bench.work(job)
        result["measured"] = tokens(baseline, work) - tokens(work, work)
        results["fixes"].append(result)
        print(result, file=sys.stderr, flush=True)
    whole = results["plan"] = {"fixes": len(audit.plan.fixes)}
    with applied(bench, audit, audit.plan.fixes, whole):
        started = bench.now()
        work = bench.work()
        after = run_audit(replace(source, period=bench.period(started))).document
    background = [name for name in baseline if name != "chat"]
    by_hand = {fix.id for fix in audit.plan.fixes if all(isinstance(step, Manual) for step in fix.steps)}
    whole |= {
        "predicted": sum(fix.saving.tokens for fix in audit.plan.fixes if fix.id not in by_hand),
        "measured": tokens(baseline, baseline) - tokens(work, work),
        "background_cut": 1 - tokens(work, background) / tokens(baseline, background),
        "verdicts": [
            {"title": fix.title, "basis": alone[fix.id].fix.basis, "verdict": fix.verdict, "reason": fix.reason}
            for fix in compare(before, after).fixes
            if fix.id in {planned.id for planned in audit.plan.fixes} - by_hand
        ],
    }
    (HOME / "proof.json").write_text(json.dumps(results, indent=1, ensure_ascii=False))


def _alone(audit, candidate):
    """The fix as a plan that holds nothing else gives it."""
    others = {other.fix.id for other in audit.candidates} - {candidate.fix.id}
    return audit.revised(Answers(rejected=others, chosen={candidate.fix.id})).plan.fixes[0]


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
