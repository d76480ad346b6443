"""How a decision becomes answers. Each function returns new answers, and changes nothing."""

from collections.abc import Iterable

from msgspec.structs import replace

from auditui.model.answers import Answers, Fate, NeverTouch
from auditui.model.fixes import Choice, Fix, Plan, Standing, Value
from auditui.model.steps import DeleteText, MoveText
from auditui.model.tables import BlockRow, ServerRow
from auditui.model.targets import Subject, Watch


def is_in_plan(answers: Answers, fix: Fix) -> bool:
    """The answers can be ahead of the plan while that is being worked out."""
    if fix.id in answers.rejected:
        return False
    return fix.id in answers.chosen or fix.standing is Standing.PLANNED


def fate_in_plan(plan: Plan, block: BlockRow) -> Fate:
    """A row's own fate is only on offer until a fix in the plan carries it out."""
    if block.fate is Fate.KEEP:
        return Fate.KEEP
    steps = (step for fix in plan.fixes for step in fix.steps)
    cuts = (step for step in steps if isinstance(step, MoveText | DeleteText) and step.file == block.place.file)
    if any(passage.first_line == block.place.first_line for cut in cuts for passage in cut.passages):
        return block.fate
    return Fate.KEEP


def is_switched_off(plan: Plan, server: ServerRow) -> bool:
    for_agent = (fix for fix in plan.fixes if fix.agent == server.agent and not fix.job)
    return server.can_go and any(Watch(Subject.SERVER, server.name) in fix.target.changes for fix in for_agent)


def yes(answers: Answers, fix: Fix) -> Answers:
    chosen = answers.chosen - set(fix.excludes)
    return replace(answers, chosen=chosen | {fix.id}, rejected=_without(answers.rejected, [fix]))


def no(answers: Answers, fixes: list[Fix]) -> Answers:
    ids = {fix.id for fix in fixes}
    return replace(answers, chosen=_without(answers.chosen, fixes), rejected=answers.rejected | ids)


def undecided(answers: Answers, fixes: list[Fix]) -> Answers:
    return replace(answers, chosen=_without(answers.chosen, fixes), rejected=_without(answers.rejected, fixes))


def _without(ids: set[str], fixes: Iterable[Fix]) -> set[str]:
    return ids - {fix.id for fix in fixes}


def with_whole_ids(answers: Answers, plan: Plan) -> Answers:
    """Answers of format 1 hold only the start of each id."""

    def whole(stored: set[str]) -> set[str]:
        ids = set()
        for start in stored:
            ids.update([fix.id for fix in plan.all_fixes if fix.id.startswith(start)] or [start])
        return ids

    return replace(answers, chosen=whole(answers.chosen), rejected=whole(answers.rejected))


def choices_in_order(fix: Fix) -> list[Choice]:
    """Numbers from low to high; names as they come."""
    return sorted(fix.choices, key=lambda choice: choice.value if isinstance(choice.value, int) else 0)


def value_of(answers: Answers, fix: Fix) -> Value | None:
    wanted = answers.values.get(fix.id)
    return wanted if any(choice.value == wanted for choice in fix.choices) else fix.value


def next_value(answers: Answers, fix: Fix, direction: int) -> Answers:
    values = [choice.value for choice in choices_in_order(fix)]
    current = value_of(answers, fix)
    if not values:
        return answers
    position = values.index(current) + direction if current in values else 0
    if not 0 <= position < len(values):
        return answers
    return replace(answers, values=answers.values | {fix.id: values[position]})


def touched_by(fix: Fix) -> NeverTouch:
    """The job, the servers or the files that a fix is about. A setting for a whole agent has none."""
    if fix.job:
        return NeverTouch(jobs={fix.job})
    servers = {watch.name for watch in fix.target.changes if watch.subject is Subject.SERVER}
    files = {watch.name for watch in fix.target.changes if watch.subject is Subject.FILE}
    return NeverTouch(servers=servers, files=files)


def names_in(marked: NeverTouch) -> list[str]:
    return sorted(marked.jobs | marked.servers | marked.files)


def protect(answers: Answers, marked: NeverTouch) -> Answers:
    return replace(answers, never_touch=answers.never_touch.together_with(marked))


def release(answers: Answers, marked: NeverTouch) -> Answers:
    old = answers.never_touch
    new = NeverTouch(old.jobs - marked.jobs, old.servers - marked.servers, old.files - marked.files)
    return replace(answers, never_touch=new)


def _reconsider(answers: Answers, plan: Plan, subject: Subject, name: str) -> Answers:
    """Choosing to change a part of a fix that was rejected takes the rejection back."""
    watching = [fix for fix in plan.rejected if Watch(subject, name) in fix.target.changes]
    return replace(answers, rejected=_without(answers.rejected, watching))


def set_fate(answers: Answers, plan: Plan, block: BlockRow, fate: Fate) -> Answers:
    if fate is not Fate.KEEP:
        answers = _reconsider(answers, plan, Subject.FILE, block.place.file)
    return replace(answers, blocks=answers.blocks | {block.id: fate})


def keep_server(answers: Answers, plan: Plan, server: ServerRow, *, keep: bool) -> Answers:
    if not keep:
        answers = _reconsider(answers, plan, Subject.SERVER, server.name)
    return replace(answers, servers=answers.servers | {server.id: keep})


def answer_own(answers: Answers, question: str, answer: str) -> Answers:
    return replace(answers, questions=answers.questions | {question: answer})
