"""One small week for each kind of fix, with round numbers. Each function gives the audit's document.

No floor in dollars applies, so a fix stands where its check puts it, however cheap the week is.
"""

from auditui.model.setup import ContextFile, Deferral, Hook, Server, Skill, Traits
from auditui.model.usage import Action, Kind, Part, Piece, Starter
from auditui.text.size import text_key
from tests.checks import build
from tests.checks.build import (
    FLAGSHIP,
    Chat,
    at,
    job,
    newsy,
    quiet,
    runs_of,
    schema,
    task,
    week_of_tasks,
)

SETTINGS = "~/.claude/settings.json"
TICKETS = tuple(schema(f"{verb}_issue", 1000, "tickets") for verb in ("open", "close", "list", "move", "tag"))
SERVERS = {"tickets": Server("tickets", "~/.claude.json", key="tickets")}
CAPS = Traits(caps={Action.SHELL: "shell"})


def report(chats, *jobs, beside=None, **more):
    """`beside` is a job with no runs, on the scene's own agent."""
    if beside:
        jobs = (*jobs, beside)
        more.setdefault("agent", "claude-code")
    return build.report(chats, *jobs, limits_of={"floors": {"fix_dollars_a_week": 0}}, **more)


def idle_server(**more):
    return report(week_of_tasks(pieces=TICKETS), servers=SERVERS, **more)


def partly_used_server(**more):
    caller = Chat(pieces=TICKETS).ask().call("", action=Action.MCP, name="open_issue", server="tickets").reply()
    return report([*week_of_tasks(pieces=TICKETS), caller], servers=SERVERS, agent="hermes", **more)


def loaded_schemas(**more):
    traits = Traits(deferral=Deferral(None, overhead=500, per_tool=100))
    return report(week_of_tasks(pieces=TICKETS), traits=traits, **more)


def idle_skills(count=3, runs=7, **more):
    skills = {name: Skill(name, f"~/.claude/skills/{name}/SKILL.md", "") for name in ("maps", "pdf", "rota")[:count]}
    listing = "".join(f"- {name}: {'word ' * 200}\n" for name in skills)
    chats = [task(day, pieces=(Piece(Part.SKILLS, "skills", text_key(listing)),)) for day in range(7 - runs, 7)]
    return report(chats, skills=skills, texts=[listing], **more)


def large_skill(tokens=5000, text="step " * 4000):
    chat = Chat().ask().read("SKILL.md", tokens, skill="orders").call("ls").reply()
    return report([chat], skills={"orders": Skill("orders", "~/.claude/skills/orders/SKILL.md", text)})


def long_session(**more):
    chat = Chat().ask().read("book.txt", 589_900)
    for number in range(100):
        chat.read(f"note{number}.md", 100)
    return report([chat.reply(), task(project="~/blog")], **more)


def pauses(minutes=30, turns=11, **chat):
    made = Chat(fixed=40_000, **chat)
    for _ in range(turns):
        made.ask(after=minutes).reply()
    return made


def expired_cache(**more):
    return report([pauses(pays_to_write=True)], **more)


def no_cache():
    return report([pauses(1, caches=False)])


def result_of(tokens=20_000, **call):
    chat = Chat().ask().call("make test", tokens, **call)
    for number in range(9):
        chat.call(f"part{number}.py", 10, action=Action.EDIT)
    return chat.reply()


def large_output(tokens=20_000, **more):
    return report([result_of(tokens)], traits=CAPS, **more)


def large_output_with_no_cap():
    return report([result_of()])


def large_page():
    return report([result_of(action=Action.OTHER, name="browse")])


def browsing(count, **call):
    chat = Chat().ask()
    for _ in range(count):
        chat.call("", 1000, action=Action.OTHER, name="browse", **call)
    return report([chat.reply()])


def many_pages():
    return browsing(20)


def images():
    return browsing(5, images=2)


def stale_history(hours=12, history=49_800):
    chat = Chat().ask("Migrate the invoices database").read("invoices/schema.sql", history).reply()
    chat.ask("Redesign homepage banner colours", after=60 * hours).read("website/banner.css").reply()
    return report([chat, task(1)])


def polling(times=4, failed=False, **more):
    chat = Chat().ask()
    for _ in range(times):
        chat.call("make deploy", result="pending", failed=failed)
    return report([chat.reply()], **more)


def failing_loop(**more):
    return polling(failed=True, agent="hermes", **more)


def status_from_logs():
    chat = Chat().ask("How are my tokens?").call("wc sessions/a", 1900).call("wc sessions/b", 1900).reply()
    return report([chat])


def pushed_on(starter, turns, started_by=""):
    chat = Chat().ask().reply()
    for _ in range(turns):
        chat.ask(starter=starter, started_by=started_by).reply()
    return chat


def stop_hook(**more):
    return report([pushed_on(Starter.HOOK, 5, "make check")], **more)


def idle_goal(**more):
    return report([pushed_on(Starter.GOAL, 110)], agent="codex", **more)


def echoes():
    return report([pushed_on(Starter.AGENT, 5, "scout")])


def reviews(**more):
    chats = week_of_tasks()
    chats += [Chat(at(day), parent=chats[day].id).ask(starter=Starter.REVIEWER).reply() for day in range(4, 7)]
    return report(chats, agent="codex", **more)


def observer(runs=20, hooks=None):
    chats = [Chat(at(0, hour)).ask().reply() for hour in range(runs)]
    chats += [Chat(chat.time + 20, project="~/.notes").ask(kind=Kind.SCRIPTED).reply() for chat in chats]
    return report(chats, hooks=[Hook("PostToolUse", "observe", SETTINGS, "notes@market")] if hooks is None else hooks)


def titles():
    chores = [Chat(at(day)).ask(kind=Kind.HOUSEKEEPING, name="title generation").reply() for day in (5, 6)]
    return report([*chores, *week_of_tasks()], agent="hermes")


def hook_text(turns=6, is_same=True):
    chat = Chat()
    for number in range(turns):
        chat.ask().add(Part.CONVERSATION, 1000, "UserPromptSubmit", "", result=1 if is_same else number + 1).reply()
    return report([chat], hooks=[Hook("UserPromptSubmit", "make lint", "~/shop/.claude/settings.json")])


def changing_hook_text():
    return hook_text(is_same=False)


def nested_subagents(**more):
    chats = [task()]
    for _ in range(4):
        chats.append(task(parent=chats[-1].id, role="scout"))
    return report(chats, agent="opencode", **more)


def inherited_history(history=30_000):
    main = task()
    helper = Chat(parent=main.id).ask().add(Part.CONVERSATION, history, "history", "").read("a.py").reply()
    return report([main, helper], agent="codex")


def large_model():
    return report(week_of_tasks(model="gpt-5.5"))


def large_model_for_subagents(**more):
    main = task()
    return report([main, *week_of_tasks(model="gpt-5.5", parent=main.id, role="scout")], **more)


def priority(**more):
    return report([*week_of_tasks(tier="priority"), task(project="~/blog")], agent="codex", **more)


def hard_thinking(**more):
    chats = [Chat(at(day), effort="high").ask("Thanks").reply(think=1000 + 100 * day) for day in range(7)]
    return report(chats, agent="codex", **more)


def narration():
    chat = Chat().ask()
    for _ in range(20):
        chat.reply(words=200)
    return report([chat.reply()])


def digest(act=newsy, fields=None, **chat):
    own = job("digest", **fields or {})
    return report(runs_of(own, act, **chat), own)


def job_on_a_large_model():
    return digest(model=FLAGSHIP)


def job_that_thinks():
    return digest(lambda run, number: run.reply(str(number), think=1000), effort="high")


def job_with_long_replies():
    return digest(lambda run, number: run.reply(str(number), words=1000))


def job_with_idle_tools():
    return digest(pieces=(schema("exec", 2000), schema("canvas", 2000), *TICKETS))


def job_with_context(**more):
    return digest(pieces=(Piece(Part.CONTEXT_FILES, "~/shop/AGENTS.md", tokens=2000),), **more)


def job_in_a_chat():
    own = job("digest", isolated=False)
    chat = Chat(at(0, 0)).ask().read("book.txt", 19_800).reply()
    for number in range(20):
        chat.ask("", after=60, kind=own.kind, origin=own.id).reply(f"News {number}")
    return report([chat], own)


def quiet_job():
    return digest(quiet)


def frequent_job():
    return digest(quiet, {"minutes": 10})


def reminder():
    return digest(lambda run, number: run.reply("Drink water"), {"prompt": "Say Drink water"})


def relay():
    def act(run, number):
        run.call("sh stock.sh", result=f"{number} reams\n").reply(f"{number} reams")

    return digest(act, {"prompt": "Run sh stock.sh and send me its output"})


def failing():
    def act(run, number):
        newsy(run, number)
        run.runs[0].failed = number >= 8

    return digest(act)


def undelivered():
    def act(run, number):
        newsy(run, number)
        run.runs[0].undelivered = number >= 20

    return digest(act)


def twins():
    first, second = job("first"), job("digest")
    return report([*runs_of(first, newsy), *runs_of(second, newsy, 20)], first, second)


def empty_heartbeat():
    raw = {"is_shared": False, "own": {}, "key": ["agents", "defaults", "heartbeat"]}
    beat = job("digest", 30, "", kind=Kind.HEARTBEAT, checklist="# Tasks\n", raw=raw)
    return report(runs_of(beat, lambda run, number: run.read("HEARTBEAT.md", result="# Tasks").reply("")), beat)


RULES = "~/shop/CLAUDE.md"
FACTS = "".join(f"The warehouse {number} was opened in the spring and is near the river.\n" for number in range(60))
DIARY = "".join(f"## 2026-05-{day:02}\n{FACTS.replace('warehouse', f'depot {day}')}" for day in (1, 2))


def with_files(*files, prompt="Fix the totals", **more):
    pieces = tuple(Piece(Part.CONTEXT_FILES, file.path, text_key(file.sent)) for file in files)
    chats = [task(day, prompt, pieces=pieces) for day in range(7)]
    return report(chats, files={file.path: file for file in files}, texts=[file.sent for file in files], **more)


def archive(**more):
    return with_files(ContextFile(RULES, f"# Shop\nHello.\n## Archive\n{FACTS}"), **more)


def journal(**more):
    return with_files(ContextFile(RULES, f"# Shop\nHello.\n{DIARY}", memory=True), **more)


def imported(**more):
    depots = ContextFile("~/shop/depots.md", f"# Depots\n{FACTS}", imported_by=RULES, imported_as="depots.md")
    return with_files(ContextFile(RULES, "# Shop\n@depots.md\n"), depots, **more)


def copied(**more):
    sites = "## Sites\n" + "".join(FACTS.splitlines(keepends=True)[:40])
    return with_files(ContextFile(RULES, f"# Shop\nHello.\n{sites}## Hours\nNine.\n{sites}"), **more)
