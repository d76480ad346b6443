"""Generated homes of each agent, with texts that differ from session to session."""

import random
import time
from concurrent.futures import ProcessPoolExecutor

from auditui.demo.script import HOME, Conversation, Step, Turn
from auditui.model.period import DAY
from tests.support.formats import MODELS, WRITERS

_SYLLABLES = [first + last for first in "bcdfglmnprstvz" for last in ("a", "en", "il", "or", "us")]
_JOBS = 12
_STEPS = 10


def _words(chance, count):
    return " ".join("".join(chance.choices(_SYLLABLES, k=3)) for _ in range(count))


def _turn(chance, start, filler):
    def call():
        at, size = chance.randrange(len(filler) // 2), min(30_000, int(chance.lognormvariate(7, 1.2)))
        return Step(chance.choice(["shell", "read", "edit"]), _words(chance, 4), filler[at : at + size], think=80)

    return Turn(start, _words(chance, 15), [*(call() for _ in range(_STEPS - 1)), Step(say=_words(chance, 60))])


def _conversations(form, chats, turns, job_runs, jobs=_JOBS):
    chance, now, model = random.Random(form), time.time(), MODELS[form]
    filler = _words(chance, 20_000)
    for number in range(chats):
        start = now - 28 * DAY + 26 * DAY * number / chats
        made = [_turn(chance, start + 80 * turn, filler) for turn in range(turns)]
        yield Conversation(f"chat-{number}", model, made, project=f"{HOME}/project-{number % 9}")
    for number in range(job_runs):
        job = f"job-{number % jobs}"
        steps = [Step("shell", f"sh {job}.sh", f"state {number // 200}"), Step(say="NO_REPLY")]
        turn = Turn(now - 28 * DAY + 27 * DAY * number / job_runs, f"Run {job}.", steps, job)
        yield Conversation(f"run-{number}", model, [turn])


def write(home, form, shape):
    WRITERS[form](home, _conversations(form, *shape))


def build(folder):
    """Yields the name and the folder of each home."""
    shapes = [(form, "small", 10, 4, 0) for form in WRITERS]
    shapes += [(form, "large", 400, 5, 5000 * form.startswith(("openclaw", "hermes"))) for form in WRITERS]
    shapes += [("claude-code", "one session", 1, 2000, 0)]
    shapes += [("openclaw-files", "fleet", 40, 5, 40_000, 1000)]
    for form, size, *shape in shapes:
        home = folder / f"{form}-{size}"
        if not home.exists():
            # Elsewhere, since the peak memory of a command would otherwise start from this process's.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(write, home, form, shape).result()
        yield f"{form}, {size}", home
