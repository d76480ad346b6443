"""A crontab job of the real agent takes every lever at once, and consumed mail reaches its model."""

import json
import sys

from auditui.agents.claude_code.job_levers import ClaudeJobLevers
from auditui.agents.codex.job_levers import CodexJobLevers
from auditui.agents.gemini_cli.job_levers import GeminiJobLevers
from auditui.agents.opencode.job_levers import OpenCodeJobLevers
from auditui.jobs.rewrite import rewrite
from auditui.jobs.schedulers import cron
from auditui.model.errors import Refused
from tests.jobs.real.common import FETCH_MAIL, carry_out, post, read, sent
from tests.proof import headless
from tests.proof.bench import put

AGENTS = {
    "claude-code": (headless.ClaudeCode, ClaudeJobLevers, "Bash", "claude-haiku-4-5"),
    "codex": (headless.Codex, CodexJobLevers, "exec_command", "gpt-5.4"),
    "opencode": (headless.OpenCode, OpenCodeJobLevers, "bash", "anthropic/claude-sonnet-4-6"),
    "gemini-cli": (headless.GeminiCli, GeminiJobLevers, "run_shell_command", "gemini-2.5-pro"),
}
PROMPT = "Tell me about new mail"


def main(agent):
    make_bench, make_levers, shell_tool, model = AGENTS[agent]
    bench = make_bench()
    put("plays.yaml", json.dumps({PROMPT: [{"say": "NO_REPLY"}]}))
    put("inbox", "")
    # The day's last tick always wakes the model, so the schedule's day must not end during the test.
    bench.crontab.write_text(f"* * * * * cd {headless.PROJECT} && timeout 200 {bench.command} '{PROMPT}'\n")

    def tick(line):
        command = cron.read(line)[0].code.text
        return bench.recorded(lambda: print("status", bench.run(command).returncode))

    before = tick(bench.crontab.read_text())[-1]
    install, disk = read(agent, bench.crontab)
    (job,) = install.jobs.values()
    levers = make_levers(install, disk)
    edits = carry_out(levers.add_precheck(job, FETCH_MAIL, 1440))
    edits += carry_out(levers.limit_tools(job, [shell_tool], {"filesystem": []}))
    edits += carry_out(levers.set_model(job, model))
    for lever in (levers.drop_context, lambda job: levers.set_effort(job, "low")):
        try:
            edits += carry_out(lever(job))
        except Refused as refusal:
            print("refused:", refusal)
    line = rewrite(job, edits)[-1].new
    print(line)

    after = tick(line)[-1]
    print("input", before["input"], "->", after["input"], after["model"], after["effort"], sorted(after["schemas"]))
    assert after["model"] == model.rpartition("/")[2]
    assert after["input"] < before["input"]
    assert not any("github" in tool or "playwright" in tool for tool in after["schemas"])
    assert any("filesystem" in tool or "directories" in tool for tool in after["schemas"])
    assert tick(line) == []
    post("The invoice is overdue")
    assert "The invoice is overdue" in sent(tick(line))

    bench.crontab.write_text(line + "\n")
    install, _ = read(agent, bench.crontab)
    assert [(each.id, each.gated) for each in install.jobs.values()] == [(job.id, True)]
    runs = [run for session in install.sessions for run in session.runs]
    assert [run.origin for run in runs] == [job.id] * 3
    if agent == "codex":
        assert bench.run("codex mcp remove github").returncode == 0
        assert tick(line)


if __name__ == "__main__":
    main(sys.argv[1])
