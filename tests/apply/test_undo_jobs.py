"""Fixes to jobs: those that an agent's own command makes, and those of the system's scheduler."""

import json
import subprocess

import pytest
from msgspec.structs import replace

from auditui.apply import journal, undo
from auditui.apply.applier import Applier
from auditui.demo.script import put
from auditui.model.errors import AuditError
from auditui.model.job import CallOption, JobEdit
from auditui.model.steps import EditJob, Manual, RunCommand, WriteScript
from auditui.wording import say
from auditui.wording.steps import Instruction, instruction
from tests.apply.support import make, offer, posix_only, read, undo_whole
from tests.jobs.support import job_in
from tests.support.audits import run

pytestmark = posix_only
SCRIPT = WriteScript("~/.hermes/scripts/check.sh", "echo one\n")
GATE = "queue-0123abcd-precheck.sh"
LINE = "*/5 * * * * claude -p 'Watch the queue'"


class Gateway:
    """A Hermes with one job, and a `hermes` command that sets the job's one field."""

    def __init__(self, home, program):
        self._home = home
        self._program = program
        self.file = home / ".hermes/cron/jobs.json"
        self.set("old")
        self.start()

    def start(self, first=""):
        self._program("hermes", f"""{first}\nprintf '{{"jobs": [{{"id": "q", "field": "%s"}}]}}' "$1" > {self.file}""")

    def set(self, value):
        put(self._home, ".hermes/cron/jobs.json", {"jobs": [{"id": "q", "field": value}]})

    @property
    def value(self):
        return json.loads(read(self.file))["jobs"][0]["field"]


@pytest.fixture
def gateway(home, program):
    return Gateway(home, program)


def edit(new="new", old="old"):
    return RunCommand(["hermes", new], ["hermes", old], "q", ["field"])


def has_script(home):
    return (home / ".hermes/scripts/check.sh").exists()


def test_a_job_edit_and_its_script_are_undone(home, gateway):
    record = make(home, SCRIPT, edit())
    assert (gateway.value, has_script(home)) == ("new", True)
    undo_whole(record)
    assert (gateway.value, (home / ".hermes/scripts").exists()) == ("old", False)


@pytest.mark.parametrize("state", [journal.APPLIED, journal.PENDING])
def test_a_later_job_edit_stays_with_the_script_that_it_may_run(home, gateway, state):
    record = make(home, SCRIPT, edit())
    record.state = state
    record.save()
    gateway.set("mine")
    assert "Undone" not in run("undo", "--all").output
    assert (gateway.value, has_script(home), journal.records()) == ("mine", True, [])


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_two_fixes_of_one_field_are_undone_in_any_order(home, gateway, order):
    records = [make(home, edit("new", "old")), make(home, edit("newer", "new"))]
    for position in order:
        undo.undo(records[position])
    assert gateway.value == "old"


def test_a_job_that_is_gone_blocks_nothing(home, gateway):
    record = make(home, SCRIPT, edit())
    gateway.file.write_text('{"jobs": []}')
    assert undo_whole(record).notes == ["The job no longer exists."]
    assert not has_script(home)


@pytest.mark.parametrize("behaviour", ["echo gateway is down; exit 1", "exit 0"])
def test_a_command_that_does_not_take_the_edit_back_leaves_the_fix_whole(home, gateway, behaviour):
    make(home, SCRIPT, edit())
    gateway.start(behaviour)
    result = run("undo", "--all")
    assert (result.exit_code, "Undone" in result.output, has_script(home)) == (1, False, True)
    gateway.start()
    assert (run("undo", "--all").exit_code, gateway.value, has_script(home)) == (0, "old", False)


def test_a_list_of_jobs_that_cannot_be_read_does_not_count_as_empty(home, gateway):
    record = make(home, SCRIPT, edit())
    gateway.file.write_text('{"jobs": [')
    with pytest.raises(AuditError, match=r"jobs\.json"):
        undo.undo(record)
    assert (has_script(home), len(journal.records())) == (True, 1)


def test_a_failing_command_leaves_nothing_behind(home, gateway):
    gateway.start("echo gateway is down >&2; exit 1")
    with pytest.raises(AuditError, match=r"gateway is down.*Nothing was changed"):
        make(home, SCRIPT, edit())
    assert (gateway.value, has_script(home), journal.records()) == ("old", False, [])


def test_a_failing_validator_takes_the_command_back(home, gateway):
    with pytest.raises(AuditError, match="Nothing was changed"):
        make(home, SCRIPT, edit(), validator=["false"])
    assert (gateway.value, has_script(home), journal.records()) == ("old", False, [])


def test_a_command_that_fails_after_its_edit_is_taken_back(home, gateway):
    gateway.start(f"""[ "$1" = old ] || {{ echo '{{"jobs": [{{"id": "q"}}]}}' > {gateway.file}; exit 1; }}""")
    with pytest.raises(AuditError, match="Nothing was changed"):
        make(home, edit())
    assert gateway.value == "old"


def test_a_roll_back_that_fails_keeps_the_script_and_is_tried_again(home, gateway):
    gateway.start('[ "$1" = new ] || exit 1')
    with pytest.raises(AuditError) as failure:
        make(home, SCRIPT, edit(), validator=["false"])
    assert "Nothing was changed" not in str(failure.value)
    assert (gateway.value, has_script(home)) == ("new", True)
    gateway.start()
    assert "Rolled back" in run("undo").stderr
    assert (gateway.value, has_script(home)) == ("old", False)


def test_only_the_value_of_a_path_flag_gets_the_home_folder(home, gateway, program):
    program("hermes", f'printf "%s\\n" "$@" > {home}/words')
    make(home, RunCommand(["hermes", "--workdir", "~/shop", "--prompt", "~/shop is mine"], ["hermes"], "q", ["field"]))
    assert read(home / "words").splitlines() == ["--workdir", f"{home}/shop", "--prompt", "~/shop is mine"]


class Crontab:
    """One line in a saved crontab, into which the user pastes what `apply` gives."""

    def __init__(self, home, line=LINE):
        self._home = home
        self.file = put(home, "crontab.txt", line + "\n")
        self.job = job_in(home, line)
        self.applier = Applier(self.file)

    def offer(self, name, *scripts, **change):
        step = EditJob(self.job.id, JobEdit(**change), f"The change {name}.")
        return offer(self._home, *scripts, step, name=name, agent="claude-code", jobs={self.job.id: self.job})

    def fix(self, name, *scripts, **change):
        own = self.offer(name, *scripts, **change)
        line = self.applier.preview(own).by_hand[-1].block
        self.applier.apply(own)
        self.paste(line)
        return journal.records()[-1]

    def wrap(self):
        script = WriteScript(f"~/{GATE}", "#!/bin/sh\nexit 0\n")
        return self.fix("gate-1", script, wrapper=script.file)

    def paste(self, line):
        self.file.write_text(line + "\n")

    @property
    def line(self):
        return read(self.file).strip()


def test_fixes_to_one_line_add_up(home):
    crontab = Crontab(home)
    crontab.fix("model-1", options=[CallOption("--model", "haiku")])
    crontab.fix("tools-1", options=[CallOption("--tools", "Bash")])
    crontab.wrap()
    assert [word in crontab.line for word in ("--model haiku", "--tools", f"{GATE} claude")] == [True] * 3


def test_a_fix_that_was_undone_is_left_out_of_later_lines(home):
    crontab = Crontab(home)
    model = crontab.offer("model-1", options=[CallOption("--model", "haiku")])
    crontab.applier.apply(model)
    crontab.applier.note_undone(model)
    crontab.wrap()
    assert "haiku" not in crontab.line


def test_a_line_that_still_names_the_script_keeps_running(home, program):
    program("claude", 'echo "$2"')
    crontab = Crontab(home)
    crontab.wrap()
    result = run("undo", "--all")
    assert (LINE in result.output, "Undone." in result.output) == (True, False)
    command = crontab.line.removeprefix("*/5 * * * * ")
    assert subprocess.run(["sh", "-c", command], capture_output=True, text=True).stdout == "Watch the queue\n"


def test_the_script_goes_once_the_old_line_is_back(home):
    crontab = Crontab(home)
    record = crontab.wrap()
    crontab.paste(LINE)
    undo_whole(record)
    assert not (home / GATE).exists()


def test_a_script_stays_where_the_scheduler_cannot_be_seen(home):
    record = Crontab(home).wrap()
    record.is_copy = True
    record.crontab = ""
    record.save()
    assert [each.block for each in undo.undo(record).by_hand] == [LINE]
    assert 'exec "$@"' in read(home / GATE)


def test_the_old_line_is_not_given_over_a_later_edit(home):
    crontab = Crontab(home)
    record = crontab.wrap()
    crontab.paste(crontab.line.replace("*/5", "*/20"))
    (step,) = undo.undo(record).by_hand
    assert (step.block, "The change gate-1." in step.sentence) == ("", True)


def test_undoing_all_fixes_of_a_line_ends_with_the_first_line(home):
    crontab = Crontab(home)
    crontab.wrap()
    crontab.fix("model-1", options=[CallOption("--model", "haiku")])
    lines = [line.strip() for line in run("undo", "--all").output.splitlines() if "claude -p" in line]
    assert (len(lines), lines[-1]) == (2, LINE)


def test_a_line_with_a_secret_is_neither_shown_nor_given_masked(home):
    crontab = Crontab(home, LINE.replace("claude", "API_KEY=Zq8xW2vB7nM4 claude"))
    own = crontab.offer("model-1", options=[CallOption("--model", "haiku")])
    assert [each.block for each in crontab.applier.preview(own).by_hand] == [""]
    crontab.applier.apply(own)
    crontab.paste(journal.records()[0].system_job.texts[0].new)
    assert "API_KEY" not in run("undo", "--all").output


@pytest.mark.parametrize(("line", "stays"), [(LINE, False), (LINE.replace("claude", "~/guard.sh && claude"), True)])
def test_a_script_of_format_1_stays_while_a_line_names_it(home, program, line, stays):
    program("crontab", f'echo "{line}"')
    record = make(home, WriteScript("~/guard.sh", "exit 0\n"))
    record.format = 1
    record.files[0].is_script = False
    record.files[0].written = None
    record.save()
    assert (undo.undo(record).is_whole, (home / "guard.sh").exists()) == (not stays, stays)


@pytest.mark.parametrize(("state", "fails"), [(journal.APPLIED, True), (journal.PENDING, False)])
def test_a_command_of_format_1_may_fail_only_if_its_fix_was_cut_short(home, gateway, state, fails):
    record = make(home, edit())
    record.format = 1
    record.jobs = []
    record.undo = [["hermes", "old"]]
    record.state = state
    record.save()
    gateway.start("exit 1")
    run("undo", "--all")
    assert (gateway.value, len(journal.records())) == ("new", int(fails))
    gateway.start()
    run("undo", "--all")
    assert gateway.value == ("old" if fails else "new")


def test_a_job_that_the_user_already_set_back_is_undone(home, gateway):
    record = make(home, SCRIPT, edit())
    gateway.set("old")
    undo_whole(record)
    assert (gateway.value, has_script(home)) == ("old", False)


def test_an_edit_between_two_fixes_of_one_field_is_what_comes_back(home, gateway):
    first = make(home, edit("new", "old"))
    gateway.set("mine")
    second = make(home, edit("newer", "mine"))
    assert undo.undo(first).kept == [say("undo.job-edited", key="field")]
    undo_whole(second)
    assert gateway.value == "mine"


def test_the_second_fix_of_a_field_is_undone_whole_after_the_first(home, gateway):
    first = make(home, edit("new", "old"))
    second = make(home, edit("newer", "new"))
    undo.undo(first)
    gateway.set("old")
    assert undo.undo(second).kept == []


def test_the_old_line_comes_with_its_place_and_the_script_that_stays_is_named(home):
    record = Crontab(home).wrap()
    (text,) = record.system_job.texts
    undone = undo.undo(record)
    assert undone.by_hand == [Instruction(text.where, LINE, text.language)]
    assert undone.notes == [say("undo.pass-through", file=str(home.resolve() / GATE))]


def test_this_machines_crontab_says_nothing_about_a_copied_home(home, program):
    program("crontab", f'echo "{LINE}"')
    record = Crontab(home).wrap()
    record.is_copy = True
    record.crontab = ""
    record.save()
    assert [each.block for each in undo.undo(record).by_hand] == [LINE]
    assert (home / GATE).exists()


def test_a_job_of_a_profile_is_undone(home, gateway):
    record = make(home, edit())
    record.agent = "hermes/work"
    record.save()
    undo_whole(record)
    assert gateway.value == "old"


@pytest.mark.parametrize(
    ("state", "key"), [(journal.APPLIED, "undo.job-edited"), (journal.PENDING, "undo.job-differs")]
)
def test_the_field_and_the_script_that_stay_are_named(home, gateway, state, key):
    record = make(home, SCRIPT, edit())
    record.state = state
    record.save()
    gateway.set("mine")
    assert undo.undo(record).kept == [say(key, key="field"), say("undo.script-in-use", file=record.files[0].path)]


@pytest.mark.parametrize(
    ("behaviour", "said"), [("exit 0", say("undo.no-effect", key="field")), ("echo is down; exit 1", "is down")]
)
def test_a_roll_back_that_changes_nothing_says_why(home, gateway, behaviour, said):
    record = make(home, edit())
    record.state = journal.PENDING
    record.save()
    gateway.start(behaviour)
    (line,) = undo.recover()
    assert said in line


def test_a_copied_homes_saved_crontab_shows_that_the_script_can_go(home):
    crontab = Crontab(home)
    record = crontab.wrap()
    record.is_copy = True
    record.save()
    crontab.paste(LINE)
    assert (undo_whole(record).by_hand, (home / GATE).exists()) == ([], False)


def test_of_a_jobs_two_texts_the_one_that_is_not_back_yet_is_given(home):
    record = Crontab(home).wrap()
    texts = record.system_job.texts
    texts.insert(0, replace(texts[0], old=texts[0].new, new="no longer there"))
    record.save()
    assert [each.block for each in undo.undo(record).by_hand] == [LINE]


def test_an_earlier_fix_of_something_else_does_not_hinder_undoing_a_line(home):
    make(home, SCRIPT)
    assert [each.block for each in undo.undo(Crontab(home).wrap()).by_hand] == [LINE]


def test_the_command_that_takes_an_edit_back_gets_the_home_folder_too(home, gateway):
    record = make(home, RunCommand(["hermes", "new"], ["hermes", "--workdir", "~/shop"], "q", ["field"]))
    assert record.jobs[0].undo == ["hermes", "--workdir", f"{home}/shop"]


def test_a_new_line_comes_after_the_steps_by_hand_with_its_summary_and_its_place(home):
    crontab = Crontab(home)
    own = crontab.offer("model-1", Manual("Look first."), options=[CallOption("--model", "haiku")])
    shown = crontab.applier.preview(own).by_hand
    crontab.applier.apply(own)
    (text,) = journal.records()[0].system_job.texts
    new_line = Instruction(text.where, text.new, text.language)
    assert shown == [instruction(Manual("Look first.")), Instruction("The change model-1."), new_line]


def test_a_fix_of_one_line_does_not_reach_the_next_jobs_line(home):
    first = Crontab(home)
    first.fix("model-1", options=[CallOption("--model", "haiku")])
    second = Crontab(home, "0 9 * * * claude -p 'Count the stock'")
    second.applier = first.applier
    second.fix("tools-1", options=[CallOption("--tools", "Bash")])
    assert ("--tools" in second.line, "haiku" in second.line) == (True, False)


def test_a_line_that_can_no_longer_be_rewritten_is_refused_with_the_reason(home):
    crontab = Crontab(home)
    crontab.job.call = None
    with pytest.raises(AuditError) as refusal:
        crontab.wrap()
    assert (str(refusal.value), (home / GATE).exists()) == (say("job-refused.not-found"), False)
