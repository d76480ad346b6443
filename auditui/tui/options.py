"""The answers that a question offers."""

from enum import Enum, auto
from typing import NamedTuple

from auditui.model.answers import Answers
from auditui.model.fixes import Fix, Standing
from auditui.tui import decisions
from auditui.wording import say


class Reply(Enum):
    YES = auto()
    OTHER_WAY = auto()
    NO = auto()
    NEVER_TOUCH = auto()
    LATER = auto()


class Option(NamedTuple):
    reply: Reply
    label: str
    fix: Fix | None = None
    """The one that it puts in the plan."""

    @property
    def key(self) -> tuple[Reply, str]:
        return self.reply, self.fix.id if self.fix else ""


def options(routes: list[Fix]) -> list[Option]:
    """The first of the routes is the one that is asked about."""
    asked, *others = routes
    found = [Option(Reply.YES, say("option.yes", title=asked.title), asked)]
    found += [Option(Reply.OTHER_WAY, say("option.other-way", title=other.title), other) for other in others]
    found.append(Option(Reply.NO, say("option.no")))
    touched = decisions.touched_by(asked)
    if touched.jobs:
        found.append(Option(Reply.NEVER_TOUCH, say("option.never-job")))
    elif touched.servers or touched.files:
        found.append(Option(Reply.NEVER_TOUCH, say("option.never", names=decisions.names_in(touched))))
    found.append(Option(Reply.LATER, say("option.later")))
    return found


def given(offered: list[Option], answers: Answers) -> Option | None:
    """The answer that the user gave, if any."""
    with_fix = [(option, option.fix) for option in offered if option.fix]
    for option, fix in with_fix:
        if fix.id not in answers.rejected and (fix.id in answers.chosen or fix.is_answered):
            return option
    _, asked = with_fix[0]
    return _of(offered, Reply.NO) if asked.id in answers.rejected else None


def recommended(offered: list[Option]) -> Option | None:
    """Only what the plan would do by itself. A guess or a trade-off is the user's to weigh."""
    planned = (option for option in offered if option.fix and option.fix.standing is Standing.PLANNED)
    return next(planned, None)


def first_shown(offered: list[Option], answers: Answers) -> Option:
    """Enter on it leaves the plan as it is."""
    return given(offered, answers) or recommended(offered) or _of(offered, Reply.LATER)


def _of(offered: list[Option], reply: Reply) -> Option:
    return next(option for option in offered if option.reply is reply)


def answered(option: Option, routes: list[Fix], answers: Answers) -> Answers:
    """A no holds for every route, or the next best would take its place in the plan."""
    if option.fix:
        return decisions.yes(answers, option.fix)
    if option.reply is Reply.NO:
        return decisions.no(answers, routes)
    if option.reply is Reply.NEVER_TOUCH:
        return decisions.protect(decisions.undecided(answers, routes), decisions.touched_by(routes[0]))
    return decisions.undecided(answers, routes)
