"""Applies edits to a job of the system's scheduler.

An edit only adds, replaces or removes whole words, in characters that mean nothing to any shell or scheduler. So it
needs no quoting at any depth, and the rest of the text keeps its bytes. The result is parsed again, and is refused
unless the call's words are exactly those that were meant.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from auditui.jobs.arguments import END_OF_OPTIONS, Use
from auditui.jobs.calls import Call, find_calls
from auditui.jobs.schedulers import cron, launchd, systemd, task_scheduler
from auditui.jobs.words import Word
from auditui.model.entry import Code, Dialect, Scheduler, SystemCall
from auditui.model.errors import Refused
from auditui.model.job import CallOption, Job, JobEdit, JobText
from auditui.wording import say

_PLAIN_WORD = re.compile(r"(?:~/|%h/)?[\w@+=:,./-]+")
_UNDECODED = "\ufffd"
_WRITERS = {
    Scheduler.CRON: cron.write,
    Scheduler.SYSTEMD: systemd.write,
    Scheduler.LAUNCHD: launchd.write,
    Scheduler.TASK_SCHEDULER: task_scheduler.write,
}


def rewrite(job: Job, edits: Sequence[JobEdit]) -> list[JobText]:
    """The texts to put in place for all these edits together: one for each file that changes, a crontab's last."""
    if job.call is None:
        raise Refused(say("job-refused.not-found"))
    entry = job.call.entry
    editor = _Editor(job.call, job.call.code)
    schedule = None
    for edit in edits:
        editor.apply(edit)
        schedule = edit.schedule or schedule
    pause = any(edit.pause for edit in edits)
    texts = []
    command = entry.code.text
    if not editor.code.script:
        command = editor.code.text
    elif editor.code != job.call.code:
        texts.append(_changed_lines(job.call.code, editor.code.text))
    if command != entry.code.text or schedule or pause:
        texts += _WRITERS[entry.scheduler](entry, command, schedule, pause)
    if any(_UNDECODED in text.new for text in texts):
        raise Refused(say("job-refused.encoding"))
    return texts


def option_words(option: CallOption, *, joined: bool) -> list[str]:
    """`joined` is for a flag that would otherwise take the following words too."""
    if option.value is None:
        return [option.flag]
    return [f"{option.flag}={option.value}"] if joined or not option.value else [option.flag, option.value]


def _same_lines(old: list[str], new: list[str]) -> int:
    """How many the two start with."""
    shorter = min(len(old), len(new))
    return next((place for place in range(shorter) if old[place] != new[place]), shorter)


def _changed_lines(script: Code, new_text: str) -> JobText:
    """The rest of a script is not shown, since it can hold keys."""
    old = script.text.split("\n")
    new = new_text.split("\n")
    same_start = _same_lines(old, new)
    same_end = _same_lines(old[same_start:][::-1], new[same_start:][::-1])
    return JobText(
        say("job-text.script", file=script.script, line=same_start + 1),
        "\n".join(old[same_start : len(old) - same_end]),
        "\n".join(new[same_start : len(new) - same_end]),
        script.script,
        "sh" if script.dialect is Dialect.SHELL else "text",
    )


@dataclass
class _Editor:
    place: SystemCall
    code: Code

    def apply(self, edit: JobEdit) -> None:
        for flag in edit.without:
            while self._uses(flag):
                self._replace(self._uses(flag)[-1].words, [])
        for option in edit.options:
            self._set_option(option)
        for name, value in edit.variables.items():
            self._set_variable(name, value)
        if edit.wrapper:
            self._wrap(edit.wrapper)

    def _call(self) -> Call:
        calls = find_calls(self.code, self.place.syntax)
        if self.place.is_shared:
            raise Refused(say("job-refused.shared"))
        if self.place.number >= len(calls) or not calls[self.place.number].trail.is_understood:
            raise Refused(say("job-refused.not-exact"))
        return calls[self.place.number]

    def _uses(self, flag: str) -> list[Use]:
        return [use for use in self._call().arguments.uses if use.flag == flag]

    def _set_option(self, option: CallOption) -> None:
        call = self._call()
        if call.arguments.hides_options:
            raise Refused(say("job-refused.hidden-options"))
        new = option_words(option, joined=option.flag in self.place.syntax.many_values)
        uses = self._uses(option.flag)
        if uses and not option.adds:
            for _ in uses[1:]:
                self._replace(self._uses(option.flag)[-1].words, [])
            self._replace(self._uses(option.flag)[0].words, new)
        elif not uses or uses[-1].values != [option.value]:
            values = [word.value for word in call.words]
            end = values.index(END_OF_OPTIONS) if END_OF_OPTIONS in values else len(values)
            after = call.words[end - 1].end
            self._splice(after, after, " " + _spelt(new), [*values[:end], *new, *values[end:]])

    def _replace(self, old: list[Word], new: list[str]) -> None:
        words = self._call().words
        first = words.index(old[0])
        values = [word.value for word in words]
        start = old[0].start if new else words[first - 1].end
        self._splice(start, old[-1].end, _spelt(new), [*values[:first], *new, *values[first + len(old) :]])

    def _set_variable(self, name: str, value: str) -> None:
        if self._call().trail.setting.variables.get(name) != value:
            self._put_in_front(["env", f"{name}={value}"])
        if self._call().trail.setting.variables.get(name) != value:
            raise Refused(say("job-refused.not-exact"))

    def _wrap(self, script: str) -> None:
        name = script.rpartition("/")[-1]
        if not any(known.endswith(name) for known in self._call().trail.our_scripts):
            self._put_in_front([self._spell_path(script)])
        if not any(known.endswith(name) for known in self._call().trail.our_scripts):
            raise Refused(say("job-refused.not-exact"))

    def _spell_path(self, name: str) -> str:
        """Only a shell knows `~`, and only for as long as HOME is the user's own."""
        entry = self.place.entry
        keeps_home = self.place.variables.get("HOME", self.place.home) == self.place.home
        if keeps_home and (self.code.script or entry.scheduler is Scheduler.CRON):
            return name
        if entry.scheduler is Scheduler.SYSTEMD and not entry.user and not self.code.script:
            return name.replace("~", "%h", 1)
        if not self.place.home:
            raise Refused(say("job-refused.unknown-home"))
        return name.replace("~", self.place.home, 1)

    def _put_in_front(self, new: list[str]) -> None:
        """Inside a lock and after the variables, which hold for it too. Before a time limit, which is the agent's."""
        if self.place.entry.scheduler is Scheduler.TASK_SCHEDULER:
            raise Refused(say("job-refused.windows"))
        if self.place.is_indirect:
            raise Refused(say("job-refused.indirect"))
        call = self._call()
        start = (call.trail.front or call.words[0]).start
        self._splice(start, start, _spelt(new) + " ", [word.value for word in call.words])

    def _splice(self, start: int, end: int, text: str, expected: list[str]) -> None:
        before = self._call()
        self.code = replace(self.code, text=self.code.text[:start] + text + self.code.text[end:])
        after = self._call()
        is_exact = [word.value for word in after.words] == expected
        if not is_exact or _surroundings(after) != _surroundings(before):
            raise Refused(say("job-refused.not-exact"))


def _surroundings(call: Call) -> object:
    setting = call.trail.setting
    return call.arguments.prompt, setting.folders, setting.stdin, setting.output, call.trail.is_indirect


def _spelt(words: list[str]) -> str:
    if not all(map(_PLAIN_WORD.fullmatch, words)):
        raise Refused(say("job-refused.needs-quotes"))
    return " ".join(words)
