"""Jobs in the system crontab, and the headless runs that belong to them. A run bears no mark of its job."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from auditui.agents.base import Reading
from auditui.model.job import Job, JobSource, Schedule
from auditui.model.usage import Kind, Run
from auditui.text.mask import ELLIPSIS, mask, one_line
from auditui.text.size import digest

_LINE = re.compile(r"\s*(@\w+|[\d*]\S*(?:\s+\S+){4})\s+(.+)")
_ARGUMENTS = r"""(?:"(?:\$\([^)]*\)|\\.|[^"\\])*"|'[^']*'|\\\n|[^\n;&|<>)"'])*"""
_CD = re.compile(r"""\bcd\s+("[^"]+"|'[^']+'|[^\s;&|]+)""")
_SCRIPT = re.compile(r"""(?:^|[\s'"])((?:~|\$\{?HOME\}?|\.)?/[^\s;&|<>'"]+|[\w./-]+\.(?:sh|bash))""")
_ASSIGNMENT = re.compile(r"""^\s*(?:export\s+)?(\w+)=("(?:\\.|[^"\\])*"|'[^']*'|\S+)""", re.MULTILINE)
_CAT = re.compile(r"""\$\((?:cat\s+|<\s*)["']?([^\s)"']+)["']?\)""")
_VARYING = re.compile(r"\$\([^)]*\)|`[^`]*`|\$\{?\w+\}?|\[masked\]")
_GUARD = re.compile(r"\|\||\bif\b|\bexit\b|&&")
_PLUMBING = re.compile(
    r"""(?:\bcd\s+("[^"]+"|'[^']+'|\S+)|(?:\bsource|(?<!\S)\.|\bexport)\s+\S+)\s*(?:&&|\|\|\s*exit\b)"""
)
_NAME_CHARS = 36
_MATCHED_CHARS = 250
_REPEATS_OF_A_JOB = 3


@dataclass(frozen=True)
class Command:
    """How an agent is called without a terminal."""

    program: str
    subcommands: tuple[str, ...] = ()
    valued_flags: tuple[str, ...] = ()
    """Flags that take a value, which is then not the prompt."""
    prompt_flags: tuple[str, ...] = ()
    folder_flags: tuple[str, ...] = ()


def entries(crontab: str) -> Iterator[tuple[str, str, str]]:
    """The schedule, command and whole text of each active line."""
    for line in crontab.splitlines():
        if entry := _LINE.match(line):
            yield " ".join(entry[1].split()), entry[2].replace("\\%", "%"), line.strip()


def job_name(prompt: str) -> str:
    """A job known only by its prompt is named by that prompt's first clause."""
    clause = re.match(r".{8,}?(?=[:,.;!?](?:\s|$)| and |\n|$)", prompt)
    return one_line(clause[0] if clause else prompt, _NAME_CHARS)


def flag_value(call: str, *flags: str) -> str | None:
    words = _words(call)
    for word, following in zip(words, [*words[1:], ""], strict=True):
        name, equals, value = word.partition("=")
        if name in flags:
            return value if equals else following
    return None


def _words(call: str) -> list[str]:
    try:
        return shlex.split(call.replace("\\\n", " "))
    except ValueError:
        return call.split()


def _prompt(call: str, command: Command) -> str:
    words = _words(call)[1:]
    valued = (*command.valued_flags, *command.folder_flags)
    loose = [
        word
        for word, before in zip(words, ["", *words], strict=False)
        if not word.startswith("-") and before not in valued and word not in command.subcommands and not word.isdigit()
    ]
    return flag_value(call, *command.prompt_flags) or max(loose, key=len, default="")


def _job(reading: Reading, command: Command, text: str, cwd: str) -> Job | None:
    """The job in a command line or script, if that calls the agent."""
    text = re.sub(r"(?m)^\s*#.*", "", text)
    program = rf"""(?<![\w./~$-])(?:[\w./~${{}}-]*/)?{command.program}(?=[ \t])"""
    calls = [call for call in re.finditer(program + _ARGUMENTS, text) if not call[0].rstrip().endswith("--version")]
    if not calls:
        return None
    call, before = calls[-1][0].rstrip(), text[: calls[-1].start()]
    call = re.sub(r"\s+\d$", "", call)  # the descriptor of a redirection
    variables = {name: value.strip("\"'") for name, value in _ASSIGNMENT.findall(before)}

    def expand(value: str) -> str:
        return re.sub(r"\$\{?(\w+)\}?", lambda name: variables.get(name[1], name[0]), value)

    for folder in [*_CD.findall(before), flag_value(call, *command.folder_flags)]:
        cwd = reading.disk.name(expand(folder.strip("\"'")), cwd) if folder else cwd
    piped = re.match(r"\s*<\s*([^\s<]\S*)", text[calls[-1].end() :]) or re.search(r"\bcat\s+(\S+)\s*\|\s*$", before)
    echoed = re.search(r"""\becho\s+(["'])(.*?)\1\s*\|\s*$""", before, re.DOTALL)
    prompt = expand(_prompt(call, command)) or (f"$(cat {piped[1]})" if piped else echoed[2] if echoed else "")

    def read_prompt(source: re.Match[str]) -> str:
        name = reading.disk.name(expand(source[1]), cwd)
        return (name.endswith((".md", ".txt", ".prompt")) and reading.disk.text(name)) or source[0]

    prompt = mask(_CAT.sub(read_prompt, prompt))
    return Job(
        digest(cwd + prompt)[:12],
        job_name(_VARYING.sub("", prompt).strip() or f"{command.program} in {cwd}"),
        source=JobSource.CRONTAB,
        prompt=prompt,
        cwd=cwd,
        model=flag_value(call, "--model", "-m") or "",
        gated=bool(_GUARD.search(_PLUMBING.sub("", before))),
        call=call,
    )


def _jobs(reading: Reading, command: Command) -> Iterator[Job]:
    for schedule, text, line in entries(reading.crontab):
        job = _job(reading, command, text, "~")
        cwd = next((reading.disk.name(folder.strip("\"'")) for folder in _CD.findall(text)), "~")
        for path in _SCRIPT.findall(re.sub(r"\d?>>?\s*\S+", "", text)) if job is None else []:
            name = reading.disk.name(path, cwd)
            if (script := _script(reading, name)) and (job := _job(reading, command, script, cwd)):
                job.wrapper = name
                job.gated |= bool(_GUARD.search(_PLUMBING.sub("", text.partition(path)[0])))
                break
        if job:
            job.schedule, job.line = Schedule(cron=schedule), line
            yield job


def _script(reading: Reading, name: str) -> str | None:
    """A shell script's text. Programs and data files on a crontab line are left unopened."""
    path = reading.disk.path(name)
    if path is None or path.suffix not in ("", ".sh", ".bash") or path.name.startswith(".") or not path.is_file():
        return None
    is_script = path.suffix or (path.stat().st_mode & 0o111 and "/bin/" not in name.removeprefix("~/bin/"))
    return reading.disk.text(name) if is_script or name.startswith("~/.local/bin/") else None


def _pattern(prompt: str) -> re.Pattern[str]:
    """Matches the start of a run's prompt, with a wildcard for each date or variable."""
    fixed = _VARYING.split(" ".join(prompt.split())[:_MATCHED_CHARS])
    return re.compile(".*?".join(map(re.escape, fixed)))


def claim_runs(reading: Reading, command: Command) -> None:
    """Registers the agent's crontab jobs and turns their headless runs into cron runs."""
    jobs = [(job, _pattern(job.prompt)) for job in _jobs(reading, command)]
    reading.install.jobs |= {job.id: job for job, _ in jobs}
    unclaimed: list[tuple[Run, str]] = []
    for session in reading.install.sessions:
        for run in (run for run in session.runs if run.kind is Kind.SCRIPTED):
            prompt = " ".join(_VARYING.sub("", run.prompt).removesuffix(ELLIPSIS).split())
            fits = [
                (job.cwd == session.project, len(job.prompt), job)
                for job, pattern in jobs
                if (pattern.match(prompt) or pattern.match(" ".join(run.prompt.split())))
                and (job.cwd == session.project or (_VARYING.sub("", job.prompt).strip() and _is_vague(job.cwd)))
            ]
            if fits:
                job = max(fits, key=lambda fit: fit[:2])[2]
                run.kind, run.origin, run.name = Kind.CRON, job.id, job.name
            elif run.time >= reading.scanner.since:
                unclaimed.append((run, session.project))
    _group_repeats(reading, command, unclaimed)


def _is_vague(cwd: str) -> bool:
    return cwd == "~" or "$" in cwd


def _group_repeats(reading: Reading, command: Command, runs: list[tuple[Run, str]]) -> None:
    """A headless prompt that keeps coming is a job of some scheduler that we cannot see."""
    keys = [digest(project + re.sub(r"\d+", "", run.prompt))[:12] for run, project in runs]
    repeats = Counter(keys)
    for (run, project), key in zip(runs, keys, strict=True):
        if repeats[key] >= _REPEATS_OF_A_JOB and run.prompt:
            name = job_name(run.prompt)
            job = Job(key, name, kind=Kind.SCRIPTED, source=JobSource.UNKNOWN, prompt=run.prompt, cwd=project)
            job.call = " ".join([command.program, *command.subcommands[:1]])
            run.origin, run.name = key, reading.install.jobs.setdefault(key, job).name
