"""Steps in words, for every front end."""

import json
from typing import NamedTuple

from auditui.model.steps import (
    AddLine,
    DeleteText,
    EditCrontab,
    EditJob,
    Manual,
    MoveText,
    Passage,
    ReplaceText,
    RunCommand,
    SetKey,
    Step,
    WriteScript,
)
from auditui.model.targets import Target
from auditui.text.words import series, shell_line
from auditui.wording import say

_LANGUAGES = {".js": "js", ".py": "python"}


class Instruction(NamedTuple):
    sentence: str
    block: str = ""
    """Text to type or paste."""
    language: str = ""


def key_name(key: list[str | dict[str, str]]) -> str:
    return "".join(f".{part}" if isinstance(part, str) else f"[id={part['id']}]" for part in key)[1:]


def as_written(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _passages(passages: list[Passage]) -> str:
    return series(
        say("step.passage", title=each.title, first=each.first_line, last=each.last_line) for each in passages
    )


def _set_key(step: SetKey) -> Instruction:
    where = {"file": step.file, "key": key_name(step.key)}
    if step.value is None:
        return Instruction(say("step.unset", old=as_written(step.old), **where))
    if step.extend:
        return Instruction(say("step.extend", **where), as_written(step.value), "json")
    if step.remove:
        return Instruction(say("step.remove", **where), as_written(step.value), "json")
    if step.old is None:
        return Instruction(say("step.set", value=as_written(step.value), **where))
    return Instruction(say("step.change", old=as_written(step.old), value=as_written(step.value), **where))


def instruction(step: Step) -> Instruction:
    match step:
        case SetKey():
            return _set_key(step)
        case MoveText():
            sentence = say("step.move", passages=_passages(step.passages), file=step.file, to=step.to)
            return Instruction(sentence, step.pointer, "text")
        case DeleteText():
            return Instruction(say("step.delete", passages=_passages(step.passages), file=step.file))
        case ReplaceText():
            return Instruction(say("step.replace", file=step.file), f"-{step.old}\n+{step.new}", "diff")
        case AddLine():
            return Instruction(say("step.add-line", file=step.file), step.line, "text")
        case WriteScript() if not step.text:
            return Instruction(say("step.script-elsewhere", file=step.file))
        case WriteScript():
            language = next((name for ending, name in _LANGUAGES.items() if step.file.endswith(ending)), "sh")
            return Instruction(say("step.script", file=step.file), step.text.rstrip(), language)
        case RunCommand():
            return Instruction(say("step.run"), shell_line(step.argv), "sh")
        case EditJob():
            return Instruction(step.summary)
        case EditCrontab():
            return Instruction(say("step.crontab-line"), step.line, "sh")
        case Manual():
            return Instruction(step.text, step.command, "text")


def instructions(steps: list[Step]) -> list[Instruction]:
    """Commands in a row read as one instruction."""
    merged: list[Instruction] = []
    for each in map(instruction, steps):
        if merged and each.block and merged[-1].sentence == each.sentence:
            merged[-1] = each._replace(block=f"{merged[-1].block}\n{each.block}")
        else:
            merged.append(each)
    return merged


def how_to_check(target: Target, validator: list[str]) -> str:
    sentences = [say("check.validator", command=shell_line(validator))] if validator else []
    if target.share > 0:
        sentences.append(say("check.measure", measure=say(f"measure.{target.measure}"), share=target.share))
    else:
        sentences.append(say("check.audit-again"))
    return " ".join(sentences)


def _way_back(step: Step) -> str:
    match step:
        case SetKey() if step.extend:
            return say("way-back.take-out", key=key_name(step.key))
        case SetKey() if step.remove:
            return say("way-back.put-in", key=key_name(step.key))
        case SetKey() if step.old is None:
            return say("way-back.unset", key=key_name(step.key))
        case SetKey():
            return say("way-back.set", key=key_name(step.key), old=as_written(step.old))
        case MoveText():
            return say("way-back.move", file=step.to)
        case DeleteText():
            return say("way-back.copy", file=step.file)
        case ReplaceText():
            return say("way-back.replace", file=step.file)
        case RunCommand() if step.undo:
            return say("way-back.run", command=shell_line(step.undo))
        case RunCommand():
            return say("way-back.job")
        case EditJob() | EditCrontab():
            return say("way-back.system-job")
    return ""


def how_to_undo(steps: list[Step]) -> str:
    """By hand. What auditui applied, `auditui undo` takes back."""
    ways = [way for way in dict.fromkeys(map(_way_back, steps)) if way]
    return " ".join(ways) or say("way-back.habit")
