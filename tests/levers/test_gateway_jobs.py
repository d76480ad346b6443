"""The exact command or key with which a gateway's job is changed, and the one that takes it back."""

import shlex

import pytest

from auditui.agents.hermes.job_levers import HermesJobLevers
from auditui.agents.openclaw.job_levers import OpenClawJobLevers
from auditui.model.errors import Refused
from auditui.model.job import Job
from auditui.model.schedule import Schedule
from auditui.model.setup import Install, Server, Traits
from auditui.model.steps import Manual, MoveText, RunCommand, SetKey, WriteScript
from auditui.model.usage import Kind
from auditui.scan.disk import Disk
from auditui.wording import say
from tests.jobs.support import put

CONFIG = "~/.openclaw/openclaw.json"
OLD = {"settings": {"storage": "jsonl"}}
HOURLY = Schedule(60)
ON_THE_HOUR = Schedule(cron="0 * * * *")
EVERY_OTHER_HOUR = Schedule(cron="0 */2 * * *")


def openclaw(home, **fields):
    usual = {"settings": {"storage": "sqlite"}, "version": "2026.5.2", "config_file": CONFIG}
    return OpenClawJobLevers(Install("openclaw", "~/.openclaw", title="OpenClaw", **usual | fields), Disk(home))


def turn(payload=None, record=None, **fields):
    raw = {"payload": {"kind": "agentTurn", "message": "Look."} | (payload or {}), "delivery": {"mode": "announce"}}
    usual = {"schedule": HOURLY, "prompt": "Look.", "cwd": "~/shop", "raw": raw | (record or {})}
    return Job("j1", "mail", **usual | fields)


def beat(own=None, monitor=None, **fields):
    raw = {"key": ["agents", "defaults", "heartbeat"], "own": own or {}, "is_shared": False, "monitor": monitor}
    return Job("heartbeat:main", "heartbeat", Schedule(30), Kind.HEARTBEAT, cwd="~/shop", raw=raw, **fields)


def command(recipe, start):
    """Its flags, the flags that undo it, and the field of the job that it changes."""
    step = recipe.steps[-1]
    words = start.split()
    assert (step.argv[: len(words)], step.undo[: len(words)], step.job) == (words, words, "j1")
    return shlex.join(step.argv[len(words) :]), shlex.join(step.undo[len(words) :]), ".".join(step.key)


def defaults(**settings):
    return {"config": {"agents": {"defaults": settings}}}


@pytest.mark.parametrize(
    ("install", "lever", "expected"),
    [
        ({}, lambda own: own.slow_down(turn(), Schedule(120)), ("--every 120m", "--every 3600s", "schedule.everyMs")),
        (
            {},
            lambda own: own.slow_down(turn(schedule=ON_THE_HOUR), EVERY_OTHER_HOUR),
            ("--cron '0 */2 * * *' --exact", "--cron '0 * * * *' --exact", "schedule.expr"),
        ),
        (
            {},
            lambda own: own.slow_down(turn({}, {"schedule": {"staggerMs": 9}}, schedule=ON_THE_HOUR), EVERY_OTHER_HOUR),
            ("--cron '0 */2 * * *' --stagger 9ms", "--cron '0 * * * *' --stagger 9ms", "schedule.expr"),
        ),
        ({}, lambda own: own.drop_context(turn()), ("--light-context", "--no-light-context", "payload.lightContext")),
        (
            OLD | {"version": "2026.3"},
            lambda own: own.drop_context(turn()),
            ("--light-context", "--no-light-context", "payload.lightContext"),
        ),
        (
            {},
            lambda own: own.isolate(turn({}, {"sessionTarget": "current"})),
            ("--session isolated", "--session current", "sessionTarget"),
        ),
        ({}, lambda own: own.pause(turn()), ("--disable", "--enable", "enabled")),
        ({}, lambda own: own.set_model(turn(), "a/b"), ("--model a/b", "--clear-model", "payload.model")),
        ({}, lambda own: own.set_model(turn({"model": "big"}), "a/b"), ("--model a/b", "--model big", "payload.model")),
        (
            OLD | defaults(model="big"),
            lambda own: own.set_model(turn(), "a/b"),
            ("--model a/b", "--model big", "payload.model"),
        ),
        (
            OLD | defaults(model={"primary": "big"}),
            lambda own: own.set_model(turn(), "a/b"),
            ("--model a/b", "--model big", "payload.model"),
        ),
        ({}, lambda own: own.set_effort(turn(), "low"), ("--thinking low", "--clear-thinking", "payload.thinking")),
        (
            OLD | defaults(thinkingDefault="high"),
            lambda own: own.set_effort(turn(), "low"),
            ("--thinking low", "--thinking high", "payload.thinking"),
        ),
        (
            {},
            lambda own: own.limit_tools(turn(), ["message"], {"db": [], "mail": ["mail__list"]}),
            ("--tools 'message,exec,read,db__*,mail__list'", "--clear-tools", "payload.toolsAllow"),
        ),
        (
            OLD,
            lambda own: own.limit_tools(turn(), ["message"], {}),
            ("--tools message,exec", "--clear-tools", "payload.toolsAllow"),
        ),
        (
            {},
            lambda own: own.limit_tools(turn(tools=["db__find", "canvas", "group:ui"]), ["message"], {"db": []}),
            ("--tools db__find,group:ui", "--tools db__find,canvas,group:ui", "payload.toolsAllow"),
        ),
        (
            {},
            lambda own: own.limit_tools(turn(tools=["exec", "read", "group:ui"]), [], {}),
            ("--tools exec,read", "--tools exec,read,group:ui", "payload.toolsAllow"),
        ),
        (
            {},
            lambda own: own.limit_tools(turn(tools=["canvas"]), [], {}),
            ("--tools ''", "--tools canvas", "payload.toolsAllow"),
        ),
    ],
)
def test_openclaws_command_and_its_undo(home, install, lever, expected):
    recipe = lever(openclaw(home, **install))
    assert command(recipe, "openclaw cron edit j1") == expected
    assert recipe.then == say("job-step.gateway-must-run")


@pytest.mark.parametrize(
    ("payload", "flags"),
    [
        ({"thinking": "low", "timeoutSeconds": 90}, "--thinking low --timeout-seconds 90"),
        ({"fallbacks": ["a/b", "c/d"]}, "--fallbacks a/b,c/d"),
        ({"lightContext": True}, "--light-context"),
        ({"lightContext": False}, "--no-light-context"),
    ],
)
def test_undoing_a_script_gives_the_job_all_its_settings_back(home, payload, flags):
    recipe = openclaw(home).send_text(turn(payload, light=payload.get("lightContext", False)), "Drink water")
    script = recipe.steps[0]
    _, undo, field = command(recipe, "openclaw cron edit j1")
    assert (undo, field) == (f"--message Look. {flags}", "payload.argv")
    assert script.file.startswith("~/.openclaw/scripts/mail-") and "Drink water" in script.text
    assert recipe.steps[1].argv[-1].startswith("sh ") and script.file.removeprefix("~") in recipe.steps[1].argv[-1]


def test_a_command_job_runs_in_the_workspace_and_keeps_quiet_in_openclaws_way(home):
    script, _ = openclaw(home).send_output(turn(), "sh news.sh").steps
    assert all(part in script.text for part in ("sh news.sh", "shop", "NO_REPLY"))


def test_a_trigger_is_cleared_by_undo_and_a_quiet_answer_that_was_delivered_is_asked_about(home):
    recipe = openclaw(home).add_precheck(turn(delivery="telegram"), "sh news.sh", 1440, "All quiet")
    *scripts, step = recipe.steps
    assert (step.argv[4:], step.undo[4:]) == (["--trigger-script", scripts[-1].file], ["--clear-trigger"])
    assert (step.key, recipe.question) == (["trigger"], say("job-question.quiet-reply"))
    assert all(script.file.startswith("~/.openclaw/scripts/") for script in scripts)


@pytest.mark.parametrize(("delivery", "reply"), [("none", "All quiet"), ("", "All quiet"), ("telegram", "")])
def test_a_quiet_answer_that_nobody_got_is_not_asked_about(home, delivery, reply):
    assert openclaw(home).add_precheck(turn(delivery=delivery), "sh news.sh", 1440, reply).question == ""


@pytest.mark.parametrize(
    ("lever", "name", "value"),
    [
        (lambda own, job: own.slow_down(job, Schedule(90)), "every", "90m"),
        (lambda own, job: own.pause(job), "every", "0m"),
        (lambda own, job: own.drop_context(job), "lightContext", True),
        (lambda own, job: own.isolate(job), "isolatedSession", True),
        (lambda own, job: own.set_model(job, "a/b"), "model", "a/b"),
    ],
)
def test_a_heartbeat_is_changed_in_the_settings_and_only_once(home, lever, name, value):
    recipe = lever(openclaw(home), beat())
    assert recipe.steps == [SetKey(CONFIG, ["agents", "defaults", "heartbeat", name], value)]
    assert recipe.validator == ["openclaw", "config", "validate"]
    again = lever(openclaw(home), beat({name: value}))
    assert (again.steps, again.done) == ([], True)


def test_pausing_a_heartbeat_asks_about_the_events_that_wait_for_it(home):
    assert openclaw(home).pause(beat()).question == say("job-question.queued-events")


def test_a_tool_list_that_is_as_short_already_needs_no_step(home):
    recipe = openclaw(home).limit_tools(turn(tools=["exec", "read"]), [], {})
    assert (recipe.steps, recipe.done) == ([], True)


def test_a_job_with_our_own_trigger_can_still_lose_tools(home):
    *_, trigger, _ = openclaw(home).add_precheck(turn(), "sh news.sh", 1440).steps
    gated = turn({}, {"trigger": {"script": trigger.text}}, gated=True)
    assert openclaw(home).limit_tools(gated, [], {}).steps[0].argv[-1] == "exec,read"


def test_an_empty_heartbeat_gets_a_checklist_with_only_a_heading(home):
    levers = openclaw(home)
    scratch = ["openclaw", "cron", "scratch", "m1"]
    in_the_database = levers.stop_empty_heartbeat(beat(monitor={"id": "m1"}, checklist=""))
    assert in_the_database.steps == [
        RunCommand([*scratch, "--set", "# No tasks"], [*scratch, "--unset"], "m1", ["scratch"])
    ]
    assert in_the_database.question == say("job-question.heartbeat-tasks")
    assert levers.stop_empty_heartbeat(beat(checklist="")).steps == [WriteScript("~/shop/HEARTBEAT.md", "# No tasks\n")]
    put(home, "shop/HEARTBEAT.md", "")
    assert levers.stop_empty_heartbeat(beat(checklist="")).done
    (move,) = levers.stop_empty_heartbeat(beat(checklist="See the manual.\n")).steps
    assert (type(move), move.file, move.to) == (MoveText, "~/shop/HEARTBEAT.md", "~/shop/HEARTBEAT-notes.md")


def test_what_needs_an_address_is_left_to_the_owner_as_a_command_to_fill_in(home):
    address = "--announce --channel CHANNEL --to CHAT"
    (delivery,) = openclaw(home).mend_delivery(turn()).steps
    assert delivery == Manual(say("job-step.openclaw-delivery"), f"openclaw cron edit j1 {address}")
    (own_turn,) = openclaw(home).isolate(turn({"kind": "systemEvent"})).steps
    flags = f"--session isolated --message TEXT {address}"
    assert own_turn == Manual(say("job-step.own-turn"), f"openclaw cron edit j1 {flags}")


def precheck_of(job):
    return lambda own: own.add_precheck(job, "sh news.sh", 1440)


def reminder_of(job):
    return lambda own: own.send_text(job, "Drink water")


def assert_refused(lever, levers, reason):
    """With no reason, the agent just has no such setting."""
    with pytest.raises(Refused) as refusal:
        lever(levers)
    assert str(refusal.value) == (say(f"job-refused.{reason}") if reason else str(levers.no_lever()))


@pytest.mark.parametrize(
    ("install", "lever", "reason"),
    [
        ({}, lambda own: own.pause(turn(builtin=True)), ""),
        ({}, lambda own: own.pause(turn(raw={})), "not-found"),
        ({}, lambda own: own.mend_delivery(beat()), ""),
        ({}, lambda own: own.drop_context(turn({"kind": "systemEvent"})), ""),
        (OLD | {"version": "2026.2.9"}, lambda own: own.drop_context(turn()), ""),
        (OLD | {"version": "2026.3.21"}, lambda own: own.isolate(beat()), ""),
        (OLD | {"version": "2026.3.30"}, lambda own: own.limit_tools(turn(), [], {}), ""),
        (OLD, lambda own: own.limit_tools(turn(), [], {"db": []}), ""),
        (OLD, lambda own: own.limit_tools(turn(tools=["canvas"]), [], {}), ""),
        (OLD, lambda own: own.set_effort(turn(), "low"), ""),
        ({}, lambda own: own.limit_tools(turn(gated=True), [], {}), "own-trigger"),
        ({}, lambda own: own.slow_down(turn(gated=True), Schedule(120)), "gated"),
        ({}, lambda own: own.slow_down(turn(), EVERY_OTHER_HOUR), "schedule"),
        ({}, lambda own: own.slow_down(turn(schedule=ON_THE_HOUR), Schedule(120)), "schedule"),
        (OLD, precheck_of(turn()), ""),
        ({"config": {"cron": {"triggers": {"enabled": False}}}}, precheck_of(turn()), ""),
        ({"on_windows": True}, precheck_of(turn()), "windows"),
        ({}, precheck_of(turn(gated=True)), "has-script"),
        ({}, precheck_of(turn({}, {"pacing": {"min": "5m"}})), "unknown-schedule"),
        ({"config": {"tools": {"exec": {"mode": "allowlist"}}}}, precheck_of(turn()), "exec-policy"),
        ({"on_windows": True}, reminder_of(turn()), "windows"),
        ({}, reminder_of(turn(isolated=False)), "delivery-would-change"),
        ({}, reminder_of(turn({}, {"delivery": {}})), "delivery-would-change"),
        ({}, reminder_of(turn(gated=True)), "not-exact"),
        ({}, reminder_of(turn({"newField": 1})), "not-exact"),
        ({}, lambda own: own.stop_empty_heartbeat(beat()), "unknown-checklist"),
        ({}, lambda own: own.stop_empty_heartbeat(turn(checklist="")), "unknown-checklist"),
        ({}, lambda own: own.stop_empty_heartbeat(beat(checklist="", prompt="Look.")), "own-prompt"),
    ],
)
def test_what_openclaw_cannot_do_exactly_is_refused_with_its_reason(home, install, lever, reason):
    assert_refused(lever, openclaw(home, **install), reason)


def hermes(home, **fields):
    return HermesJobLevers(Install("hermes", "~/.hermes", title="Hermes", **fields), Disk(home))


def record(raw=None, name="j1", **fields):
    return Job(name, "mail", **{"schedule": HOURLY, "raw": {"id": name} | (raw or {})} | fields)


FEEDS_ON_IT = {"jobs": {"j2": record({"context_from": ["j1"]}, "j2")}}


@pytest.mark.parametrize(
    ("lever", "expected"),
    [
        (
            lambda own: own.slow_down(record(), Schedule(120)),
            ("--schedule 'every 120m'", "--schedule 'every 60m'", "schedule.minutes"),
        ),
        (
            lambda own: own.slow_down(record(gated=True, scripted=True), Schedule(120)),
            ("--schedule 'every 120m'", "--schedule 'every 60m'", "schedule.minutes"),
        ),
        (
            lambda own: own.drop_context(record({"workdir": "/home/you/shop"}, cwd="~/shop")),
            ("--workdir ''", "--workdir '~/shop'", "workdir"),
        ),
    ],
)
def test_hermess_command_and_its_undo(home, lever, expected):
    assert command(lever(hermes(home)), "hermes cron edit j1") == expected


@pytest.mark.parametrize(("on_windows", "ending"), [(False, "-send.sh"), (True, "-send.py")])
@pytest.mark.parametrize("lever", [HermesJobLevers.send_text, HermesJobLevers.send_output])
def test_a_sender_takes_the_place_of_hermess_model(home, lever, on_windows, ending):
    recipe = lever(hermes(home, on_windows=on_windows), record(cwd="~/shop"), "echo water")
    script = recipe.steps[0]
    name = script.file.removeprefix("~/.hermes/scripts/")
    assert command(recipe, "hermes cron edit j1") == (f"--no-agent --script {name}", "--agent --script ''", "script")
    assert (name[:5], name[-8:], script.memory) == ("mail-", ending, "")
    assert ("echo water" in script.text, "shop" in script.text) == (True, lever is HermesJobLevers.send_output)


def test_a_precheck_leaves_hermess_model_in_place_and_knows_the_jobs_zone(home):
    job = record(schedule=Schedule(cron="0 * * * *", zone="Asia/Tokyo"), delivery="telegram")
    recipe = hermes(home, config={"terminal": {"backend": "local"}}).add_precheck(job, "sh news.sh", 1440, "All quiet")
    script = recipe.steps[0]
    name = script.file.removeprefix("~/.hermes/scripts/")
    assert command(recipe, "hermes cron edit j1") == (f"--script {name}", "--script ''", "script")
    assert name.startswith("mail-")
    assert (script.memory, "'Asia/Tokyo'" in script.text) == (script.file.replace(".py", ".memory"), True)
    assert recipe.question == say("job-question.quiet-reply")


def test_pausing_a_job_that_feeds_another_is_asked_about(home):
    alone = hermes(home).pause(record())
    assert (command(alone, "hermes cron"), alone.question) == (("pause j1", "resume j1", "enabled"), "")
    assert hermes(home, **FEEDS_ON_IT).pause(record()).question == say("job-question.feeds-another")


def test_the_default_profile_is_named_while_another_may_be_active(home):
    put(home, ".hermes/active_profile", "work")
    (step,) = hermes(home).mend_delivery(record()).steps
    line = "hermes -p default cron edit j1 --deliver PLATFORM:CHAT_ID"
    assert step == Manual(say("job-step.hermes-delivery"), line)


@pytest.mark.parametrize(("tools", "is_asked"), [(None, True), (["terminal"], True), (["no_mcp"], False)])
def test_a_job_with_tools_is_asked_whether_it_needs_its_folder(home, tools, is_asked):
    question = hermes(home).drop_context(record({"workdir": "/shop"}, tools=tools, cwd="/shop")).question
    assert question == (say("job-question.workdir", folder="/shop") if is_asked else "")


@pytest.mark.parametrize(
    ("lever", "name", "value"),
    [
        (lambda own, job: own.set_model(job, "small"), "model", "small"),
        (lambda own, job: own.set_effort(job, "low"), "reasoning_effort", "low"),
        (lambda own, job: own.limit_tools(job, [], {}), "enabled_toolsets", ["no_mcp"]),
    ],
)
def test_a_field_with_no_flag_is_set_in_the_list_of_jobs_and_only_once(home, lever, name, value):
    levers = hermes(home, jobs={"j2": record({"reasoning_effort": None}, "j2")})
    step = SetKey("~/.hermes/cron/jobs.json", ["jobs", {"id": "j1"}, name], value, old="before")
    assert lever(levers, record({name: "before"})).steps == [step]
    again = lever(levers, record({name: value}))
    assert (again.steps, again.done) == ([], True)


@pytest.mark.parametrize(
    ("present", "kept"),
    [
        (None, ["browser", "file", "my-db"]),
        (["all"], ["browser", "file", "my-db"]),
        (["hermes-cli", "moa"], ["browser", "file", "moa", "my-db"]),
        (["file"], ["file", "my-db"]),
    ],
)
def test_hermes_keeps_whole_toolsets_and_switches_on_none_that_was_off(home, present, kept):
    levers = hermes(home, traits=Traits(toolsets={"read_file": "file"}), servers={"db": Server("db", "", key="my-db")})
    tools = ["browser_click", "browser_type", "read_file", "moa"]
    assert levers.limit_tools(record(tools=present), tools, {"db": []}).steps[0].value == kept


@pytest.mark.parametrize(
    ("install", "lever", "reason"),
    [
        ({}, lambda own: own.pause(Job("j1", "mail")), "not-found"),
        ({}, lambda own: own.set_model(Job("j1", "mail"), "small"), "not-found"),
        ({}, lambda own: own.drop_context(record()), ""),
        ({"jobs": {"j1": record()}}, lambda own: own.set_effort(record(), "low"), ""),
        ({}, lambda own: own.slow_down(record(gated=True), Schedule(120)), "gated"),
        ({}, lambda own: own.slow_down(record(), EVERY_OTHER_HOUR), "schedule"),
        ({}, lambda own: own.slow_down(record(schedule=ON_THE_HOUR), Schedule(120)), "schedule"),
        ({}, reminder_of(record(gated=True)), "has-script"),
        ({}, reminder_of(record({"context_from": ["j2"]})), "chained"),
        (FEEDS_ON_IT, reminder_of(record()), "chained"),
        ({"config": {"terminal": {"backend": "ssh"}}}, precheck_of(record()), "remote-terminal"),
    ],
)
def test_what_hermes_cannot_do_exactly_is_refused_with_its_reason(home, install, lever, reason):
    assert_refused(lever, hermes(home, **install), reason)
