import json
import subprocess
import time

from auditui.agents import discovery
from auditui.model.period import DAY, Period
from auditui.model.steps import EditJob, RunCommand, SetKey, WriteScript
from auditui.scan.cache import Cache
from tests.proof.bench import HOME


def read(agent, crontab=None):
    source = discovery.Source(agents=(agent,), period=Period(time.time() - DAY, time.time() + DAY), crontab=crontab)
    sites = discovery.read(source, Cache(HOME / "cache"))
    return sites[0]


def path(name):
    return HOME / name.removeprefix("~/")


def run(argv):
    words = [str(path(word)) if word.startswith("~/") else word for word in argv]
    done = subprocess.run(words, capture_output=True, text=True)
    assert done.returncode == 0, (argv, done.stdout, done.stderr)


def carry_out(recipe):
    """Returns the edits that are left to the user."""
    for step in recipe.steps:
        if isinstance(step, WriteScript):
            path(step.file).parent.mkdir(parents=True, exist_ok=True)
            path(step.file).write_text(step.text)
            path(step.file).chmod(0o700)
        elif isinstance(step, RunCommand):
            run(step.argv)
        elif isinstance(step, SetKey):
            data = table = json.loads(path(step.file).read_text())
            for key in step.key[:-1]:
                table = table.setdefault(key, {})
            table[step.key[-1]] = step.value
            path(step.file).write_text(json.dumps(data))
    return [step.edit for step in recipe.steps if isinstance(step, EditJob)]


def undo(recipe):
    for step in reversed(recipe.steps):
        if isinstance(step, RunCommand):
            run(step.undo)


def sent(rows):
    """All that these requests of the ledger held."""
    return "".join((HOME / f"dump/{row['id']}.json").read_text() for row in rows)


def post(letter):
    with (HOME / "inbox").open("a") as inbox:
        print(letter, file=inbox)


FETCH_MAIL = f"cat {HOME}/inbox; : > {HOME}/inbox"
