"""The exact change to a headless call, and when a script may stand in front of it."""

import pytest

from auditui.agents.claude_code.job_levers import ClaudeJobLevers as Claude
from auditui.agents.codex.job_levers import CodexJobLevers as Codex
from auditui.agents.gemini_cli.job_levers import GeminiJobLevers as Gemini
from auditui.agents.opencode.job_levers import OpenCodeJobLevers as OpenCode
from auditui.model.errors import Refused
from auditui.model.job import Job, JobSource
from auditui.model.schedule import Schedule
from auditui.model.setup import Layer, Server
from auditui.model.steps import Manual, SetKey
from auditui.wording import say
from tests.jobs.support import job_in, levers_of, line_after, put

START = "0 * * * * cd ~/shop && "
CONFIG = "~/.agent/opencode.json"
SERVERS = {
    "mail": Server("mail", "", command=["mail-server"], key="my-mail"),
    "maps": Server("maps", "", files={"~/shop": "a.json"}),
    "near": Server("near", "", scope="~/sho"),
}


def prepared(home, kind, call, **fields):
    put(home, "shop/.git/HEAD", "")
    job = job_in(home, f"{START}{call}", kind.syntax)
    return job, levers_of(home, kind, **{"servers": SERVERS, "config_file": CONFIG} | fields)


def model(levers, job):
    return levers.set_model(job, "small")


def effort(levers, job):
    return levers.set_effort(job, "low")


def light(levers, job):
    return levers.drop_context(job)


def isolate(levers, job):
    return levers.isolate(job)


def pause(levers, job):
    return levers.pause(job)


def slower(levers, job):
    return levers.slow_down(job, Schedule(cron="0 */2 * * *"))


def reminder(levers, job):
    return levers.send_text(job, "Drink water")


def keeping(*servers):
    return lambda levers, job: levers.limit_tools(job, ["Read", "Bash"], dict.fromkeys(servers, ()))


@pytest.mark.parametrize(
    ("kind", "call", "lever", "expected"),
    [
        (Claude, "claude -p Look", model, "claude -p Look --model small"),
        (Claude, "claude -p Look", effort, "claude -p Look --effort low"),
        (Claude, "claude -p Look", light, "env CLAUDE_CODE_DISABLE_CLAUDE_MDS=1 claude -p Look"),
        (Claude, "claude -p Look --continue", isolate, "claude -p Look"),
        (Claude, "claude -p Look", keeping(), "claude -p Look --tools=Read,Bash --strict-mcp-config"),
        (Claude, "claude -p Look", keeping("mail", "maps"), "claude -p Look --tools=Read,Bash,ToolSearch"),
        (
            Claude,
            "claude -p Look",
            keeping("other"),
            "claude -p Look --tools=Read,Bash,ToolSearch --disallowedTools=mcp__mail,mcp__maps",
        ),
        (
            Claude,
            "claude -p Look --disallowedTools=Edit,mcp__maps",
            keeping("mail"),
            "claude -p Look --disallowedTools=Edit,mcp__maps --tools=Read,Bash,ToolSearch",
        ),
        (Codex, "codex exec Look", model, "codex exec Look --model small"),
        (Codex, "codex exec -c model=big Look", model, "codex exec -c model=big Look -c model=small"),
        (Codex, "codex exec -c model=a --model b Look", model, "codex exec -c model=a --model small Look"),
        (Codex, "codex exec Look", effort, "codex exec Look -c model_reasoning_effort=low"),
        (Codex, "codex exec Look", light, "codex exec Look -c project_doc_max_bytes=0"),
        (
            Codex,
            "codex exec Look",
            keeping("maps"),
            "codex exec Look -c mcp_servers.my-mail.enabled=false -c mcp_servers.my-mail.command=off",
        ),
        (
            Codex,
            "codex exec Look",
            keeping("mail"),
            "codex exec Look -c mcp_servers.maps.enabled=false -c mcp_servers.maps.url=http://off.invalid",
        ),
        (Gemini, "gemini -p Look", keeping(), "gemini -p Look --allowed-mcp-server-names=none"),
        (Gemini, "gemini -p Look", keeping("mail", "maps"), "gemini -p Look --allowed-mcp-server-names=my-mail,maps"),
        (OpenCode, "opencode run Look", effort, "opencode run Look --variant low"),
        (OpenCode, "opencode run Look", light, "env OPENCODE_DISABLE_PROJECT_CONFIG=1 opencode run Look"),
    ],
)
def test_the_call_afterwards(home, kind, call, lever, expected):
    job, levers = prepared(home, kind, call)
    recipe = lever(levers, job)
    assert line_after(home, job, recipe) == START + expected
    assert recipe.steps[-1].job == job.id and "None" not in str(recipe.steps[-1].summary)


@pytest.mark.parametrize(
    ("kind", "call", "lever"),
    [
        (Claude, "claude -p Look --model small", model),
        (Codex, "codex exec -c model_reasoning_effort=low Look", effort),
    ],
)
def test_a_call_that_says_so_already_needs_no_step(home, kind, call, lever):
    job, levers = prepared(home, kind, call)
    recipe = lever(levers, job)
    assert (recipe.steps, recipe.done) == ([], True)


@pytest.mark.parametrize(("lever", "is_asked"), [(pause, True), (slower, True), (model, False)])
def test_new_times_for_a_line_that_does_other_work_too_are_asked_about(home, lever, is_asked):
    job, levers = prepared(home, Claude, "claude -p Look; ./backup --all")
    assert lever(levers, job).question == (say("job-question.other-commands") if is_asked else "")
    job, levers = prepared(home, Claude, "claude -p Look")
    assert lever(levers, job).question == ""


@pytest.mark.parametrize(
    ("kind", "call", "flags"),
    [
        (Claude, "claude -p Look", "--output-format json"),
        (Claude, "claude -p Look", "--input-format stream-json"),
        (Claude, "claude -p Look", "--json-schema s.json"),
        (Claude, "claude -p Look", "--bg"),
        (Claude, "claude -p Look", "--background"),
        (Claude, "claude -p Look --output-format text", "--cloud"),
        (Codex, "codex exec Look", "--json"),
        (Codex, "codex exec Look", "--output-last-message last.txt"),
        (Codex, "codex exec Look", "--output-schema s.json"),
        (Gemini, "gemini -p Look", "--output-format json"),
        (OpenCode, "opencode run Look", "--format json"),
        (OpenCode, "opencode run Look", "--command review"),
        (OpenCode, "opencode run Look --format default", "--thinking"),
    ],
)
def test_a_script_stands_only_in_front_of_a_call_that_answers_in_plain_text(home, kind, call, flags):
    job, levers = prepared(home, kind, call)
    script, edit = reminder(levers, job).steps
    assert (edit.edit.wrapper, "Drink water" in script.text) == (script.file, True)
    job, levers = prepared(home, kind, f"{call} {flags}")
    with pytest.raises(Refused) as refusal:
        reminder(levers, job)
    assert str(refusal.value) == say("job-refused.not-plain-text")


def layer(data, project=""):
    return {"layers": [Layer("settings", data, project)]}


@pytest.mark.parametrize(
    ("kind", "call", "install", "is_sandboxed"),
    [
        (Claude, "claude -p Look", {}, False),
        (Claude, "claude -p Look", {"config": {"sandbox": {"enabled": True}}}, True),
        (Claude, "claude -p Look", layer({"sandbox": {"enabled": True}}), True),
        (Claude, "claude -p Look", layer({"sandbox": {"enabled": True}}, "~/shop"), True),
        (Claude, "claude -p Look", layer({"sandbox": {"enabled": True}}, "~/blog"), False),
        (Codex, "codex exec --yolo Look", {}, False),
        (Codex, "codex exec --dangerously-bypass-approvals-and-sandbox Look", {}, False),
        (Codex, "codex exec Look", layer({"sandbox_mode": "danger-full-access"}), False),
        (Codex, "codex exec --sandbox read-only Look", layer({"sandbox_mode": "danger-full-access"}), True),
        (Codex, "codex exec --profile safe Look", layer({"sandbox_mode": "danger-full-access"}), True),
        (Gemini, "gemini -p Look --output-format text", {}, False),
        (Gemini, "gemini -p Look", layer({"tools": {"core": ["ls"]}}), False),
        (Claude, "claude -p Look", layer({"sandbox": {"enabled": False}}), False),
        (Gemini, "gemini -p Look -s", {}, True),
        (Gemini, "gemini -p Look --sandbox", {}, True),
        (Gemini, "GEMINI_SANDBOX=docker gemini -p Look", {}, True),
        (Gemini, "gemini -p Look", layer({"tools": {"sandbox": True}}), True),
        (OpenCode, "opencode run Look", {}, False),
    ],
)
def test_a_command_that_would_leave_a_sandbox_is_asked_about(home, kind, call, install, is_sandboxed):
    job, levers = prepared(home, kind, call, **install)
    assert levers.send_output(job, "sh news.sh").question == (say("job-question.sandbox") if is_sandboxed else "")


def test_a_script_follows_the_agent_into_the_folder_that_a_flag_names(home):
    job, levers = prepared(home, Codex, "codex exec --cd ~/books Look")
    assert "books" in levers.send_output(job, "sh news.sh").steps[0].text
    script = levers.add_precheck(job, "sh news.sh", 1440).steps[0]
    assert ("books" in script.text, script.memory.startswith("~/.local/state/auditui-jobs/")) == (True, True)
    job, levers = prepared(home, Codex, 'codex exec --cd "$WHERE" Look')
    with pytest.raises(Refused) as refusal:
        levers.send_output(job, "sh news.sh")
    assert str(refusal.value) == say("job-refused.unknown-folder")


@pytest.mark.parametrize(
    ("lever", "words"),
    [
        (model, "--model small"),
        (light, "CLAUDE_CODE_DISABLE_CLAUDE_MDS=1"),
        (keeping(), "--tools=Read,Bash --strict-mcp-config"),
    ],
)
def test_a_job_whose_line_is_not_found_gets_the_words_to_add(home, lever, words):
    (step,) = lever(levers_of(home), Job("j1", "watch", source=JobSource.UNKNOWN)).steps
    assert (step.command, "claude" in step.text, "None" in step.text) == (words, True, False)


@pytest.mark.parametrize("lever", [slower, reminder])
def test_a_job_whose_line_is_not_found_gets_no_new_times_and_no_script(home, lever):
    with pytest.raises(Refused) as refusal:
        lever(levers_of(home), Job("j1", "watch", source=JobSource.UNKNOWN))
    assert str(refusal.value) == say("job-refused.not-found")


@pytest.mark.parametrize(
    ("kind", "source", "lever", "words"),
    [
        (Claude, JobSource.AGENT, model, ["Triage", "small", "Desktop"]),
        (Claude, JobSource.SESSION, slower, ["j1", "2"]),
        (Claude, JobSource.SESSION, pause, ["j1", say("job-step.pause")]),
        (Claude, JobSource.SESSION, isolate, [say("job-step.leave-claude-session", id="j1")]),
        (Codex, JobSource.AGENT, effort, ["Triage", "low"]),
        (Codex, JobSource.AGENT, isolate, ["Triage", say("job-step.own-session")]),
    ],
)
def test_a_step_in_an_app_names_the_job_and_the_change(home, kind, source, lever, words):
    (step,) = lever(levers_of(home, kind), Job("j1", "Triage", source=source)).steps
    assert (type(step), [word for word in words if word not in step.text]) == (Manual, [])


@pytest.mark.parametrize(
    ("lever", "too_old", "recent"), [(keeping(), "2.0.49", "2.0.50"), (light, "2.1.199", "2.1.200")]
)
def test_claude_gets_no_flag_that_its_version_lacks(home, lever, too_old, recent):
    job, levers = prepared(home, Claude, "claude -p Look", version=recent)
    assert len(lever(levers, job).steps) == 1
    with pytest.raises(Refused):
        lever(levers_of(home, version=too_old), job)


def test_opencode_gets_a_hidden_agent_for_the_job_and_keeps_that_agents_rules(home):
    job, levers = prepared(home, OpenCode, "opencode run Look", servers={"my.db": Server("my.db", "")})
    setting, edit = levers.limit_tools(job, [], {}).steps
    (option,) = edit.edit.options
    rules = setting.value["permission"]
    entry = {"mode": "primary", "hidden": True, "permission": rules}
    assert (setting, option.flag, rules["my_db_*"]) == (
        SetKey(CONFIG, ["agent", option.value], entry),
        "--agent",
        "deny",
    )

    job, levers = prepared(home, OpenCode, f"opencode run Look --agent {option.value}", servers={})
    levers.install.config = {"agent": {option.value: entry}}
    assert levers.limit_tools(job, ["bash"], {}).done
    levers.install.servers = {"maps": Server("maps", "")}
    (setting,) = levers.limit_tools(job, ["bash"], {}).steps
    assert (setting.value["permission"], setting.old) == (rules | {"maps_*": "deny"}, entry)


def test_opencode_denies_no_pattern_that_also_matches_a_server_that_stays(home):
    servers = {name: Server(name, "") for name in ("db", "db_admin")}
    job, levers = prepared(home, OpenCode, "opencode run Look --agent build", servers=servers)
    assert "db_*" not in levers.limit_tools(job, [], {"db_admin": []}).steps[0].value["permission"]


@pytest.mark.parametrize(
    ("file", "text", "is_refused"),
    [
        ("shop/opencode.jsonc", '{"mode": {"build": {"model": "a/b"}}}', True),
        ("shop/.opencode/opencode.json", '{"default_agent": "plan"}', True),
        ("shop/.opencode/agent/build.md", "Be brief.", True),
        (".agent/agents/build.md", "Be brief.", True),
        ("shop/opencode.json", '{"default_agent": "build"}', False),
        ("shop/opencode.json", '{"agent": {"plan": {"model": "a/b"}}}', False),
        ("opencode.json", '{"default_agent": "plan"}', False),
    ],
)
def test_opencode_gets_no_new_agent_where_the_usual_one_was_tuned(home, file, text, is_refused):
    job, levers = prepared(home, OpenCode, "opencode run Look")
    put(home, file, text)
    if is_refused:
        with pytest.raises(Refused, match="lose those settings"):
            levers.limit_tools(job, [], {})
    else:
        assert len(levers.limit_tools(job, [], {}).steps) == 2


def test_opencode_looks_for_project_rules_up_to_the_home_whose_own_folder_does_not_count(home):
    put(home, ".opencode/notes.md", "")
    put(home, "work/site/index.html", "")
    job = job_in(home, "@hourly cd ~/work/site && opencode run Look", OpenCode.syntax)
    assert len(light(levers_of(home, OpenCode), job).steps) == 1
    put(home, "work/.opencode/notes.md", "")
    with pytest.raises(Refused, match="deny rules"):
        light(levers_of(home, OpenCode), job)


@pytest.mark.parametrize(
    ("kind", "call", "install", "lever", "reason"),
    [
        (Claude, "claude -p Look", {"on_windows": True}, reminder, "windows"),
        (Claude, "sh new-mail.sh && claude -p Look", {}, slower, "gated"),
        (Codex, "codex exec resume --last Look", {}, reminder, "not-plain-text"),
        (Codex, "codex exec Look", {"servers": {"a.b": Server("a.b", "")}}, keeping(), "needs-quotes"),
        (OpenCode, "opencode run --dir ~/gone Look", {}, light, "unknown-folder"),
        (OpenCode, "opencode run --agent plan Look", {}, keeping(), "own-agent"),
    ],
)
def test_what_cannot_be_done_exactly_is_refused_with_its_reason(home, kind, call, install, lever, reason):
    job, levers = prepared(home, kind, call, **install)
    with pytest.raises(Refused) as refusal:
        lever(levers, job)
    assert str(refusal.value) == say(f"job-refused.{reason}")
