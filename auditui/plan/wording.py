"""Steps in words, for every front end."""

import json
from typing import NamedTuple

from auditui.model.steps import (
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
from auditui.text.mask import is_verbatim
from auditui.text.words import code, percent, series, shell_line

_MEASURES = {
    "request-size": "tokens a request",
    "run-size": "tokens a run",
    "run-count": "model runs a day",
    "price": "price paid for a token",
    "list-price": "list price of a token",
    "context_files": "context-file tokens a request",
    "tool_schemas": "schema tokens a request",
    "tool_results": "tool-result tokens a request",
    "skills": "skill tokens a request",
}


class Instruction(NamedTuple):
    sentence: str
    block: str = ""
    language: str = ""


def measure_name(measure: str) -> str:
    return _MEASURES.get(measure, f"{measure} tokens a request")


def key_name(key: list[str | dict[str, str]]) -> str:
    return "".join(f".{part}" if isinstance(part, str) else f"[id={part['id']}]" for part in key)[1:]


def _passages(passages: list[Passage]) -> str:
    return series(f"{code(p.title)} (lines {p.first_line}-{p.last_line})" for p in passages)


def _snippet(step: SetKey) -> tuple[str, str]:
    """The edit as it looks in the file's own format."""
    keys = [part for part in step.key if isinstance(part, str)]
    value = json.dumps(step.value, ensure_ascii=False)
    if len(keys) < len(step.key):
        return f"{json.dumps(keys[-1])}: {value}", "json"
    if step.file.endswith(".toml"):
        import tomlkit

        return tomlkit.dumps(_nested(keys, step.value)).strip(), "toml"
    if step.file.endswith((".yaml", ".yml")):
        return "\n".join(f"{'  ' * depth}{key}:" for depth, key in enumerate(keys)) + f" {value}", "yaml"
    return json.dumps(_nested(keys, step.value), ensure_ascii=False), "json"


def _nested(keys: list[str], value: object) -> dict[str, object]:
    return {keys[0]: _nested(keys[1:], value) if keys[1:] else value}


def _instruction(step: Step) -> Instruction:
    match step:
        case SetKey(via=[_, *_]):
            return Instruction("Run:", shell_line(step.via), "sh")
        case SetKey(value=None):
            return Instruction(f"In {code(step.file)}, remove {code(key_name(step.key))}.")
        case SetKey():
            owner = next((f", in the entry {code(part['id'])}" for part in step.key if isinstance(part, dict)), "")
            return Instruction(
                f"In {code(step.file)}{owner}, {'add to the list' if step.extend else 'set'}:", *_snippet(step)
            )
        case MoveText():
            sentence = (
                f"Move {_passages(step.passages)} from {code(step.file)} to {code(step.to)}, and leave this line:"
            )
            return Instruction(sentence, step.pointer, "text")
        case DeleteText():
            return Instruction(f"Delete {_passages(step.passages)} from {code(step.file)}.")
        case ReplaceText():
            return Instruction(f"In {code(step.file)}:", f"-{step.old}\n+{step.new}", "diff")
        case WriteScript():
            return Instruction(
                f"Save this as {code(step.file)} and make it executable:",
                step.text.rstrip(),
                "js" if step.file.endswith(".js") else "sh",
            )
        case RunCommand():
            return Instruction("Run:", shell_line(step.argv), "sh")
        case EditCrontab():
            where = (
                f"In {code(step.wrapper)}, change the agent's call to:"
                if step.wrapper
                else "With `crontab -e`, change the job's line to:"
            )
            return Instruction(where, step.line, "sh")
        case EditJob():
            return Instruction(step.summary)
        case Manual():
            return Instruction(step.text, step.command, "sh")


def instructions(steps: list[Step]) -> list[Instruction]:
    """Edits of one file, and commands in a row, read as one instruction."""
    merged: list[Instruction] = []
    for instruction in map(_instruction, steps):
        if merged and merged[-1].sentence == instruction.sentence and instruction.block:
            merged[-1] = instruction._replace(block=f"{merged[-1].block}\n{instruction.block}")
        else:
            merged.append(instruction)
    return merged


def how_to_validate(target: Target, validator: list[str]) -> str:
    first = f"Run `{shell_line(validator)}`. " if validator else ""
    if not target.share:
        return f"{first}Audit again once the agent has run."
    return (
        f"{first}Alone, it should cut the {measure_name(target.measure)} "
        f"by {percent(target.share)}; `auditui compare` checks that."
    )


def how_to_undo(fix: str, steps: list[Step]) -> str:
    commands = [step.undo for step in steps if isinstance(step, RunCommand)]
    if any(isinstance(step, EditCrontab) for step in steps):
        return "Put the old line back."
    if all(isinstance(step, Manual) for step in steps):
        return "Stop doing it, or take the line out again."
    if commands and all((is_verbatim(word) and "`" not in word) or not word for words in commands for word in words):
        by_hand = "run " + " and ".join(f"`{shell_line(words)}`" for words in commands)
    elif commands:
        by_hand = "restore the job from a copy of its settings, which you should save first"
    else:
        by_hand = (
            "restore the former value"
            if all(isinstance(step, SetKey | Manual) for step in steps)
            else "put the text back"
        )
    return f"`auditui undo {fix}` if auditui applied it; otherwise {by_hand}."
