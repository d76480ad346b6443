"""An agent's levers, on a home that holds only the given files."""

from auditui.agents import AGENTS, discovery
from auditui.demo.script import put
from auditui.model.steps import SetKey
from auditui.scan.cache import Cache
from auditui.settings import cache_folder
from tests.support.audits import chat, source
from tests.support.formats import MODELS, WRITERS

PROJECT = "~/project"


def levers_in(home, agent, files, **install_fields):
    """One chat in `PROJECT` makes the agent's reader find that project's settings."""
    WRITERS[agent](home, [chat("one", MODELS[agent])])
    (home / "project").mkdir(exist_ok=True)
    for name, content in files.items():
        put(home, name.removeprefix("~/"), content)
    ((install, disk),) = discovery.read(source(home), Cache(cache_folder()), None, lambda: None)
    for name, value in install_fields.items():
        setattr(install, name, value)
    return AGENTS[install.agent].levers(install, disk)


def edits(recipe):
    """Each key that is set, as (file, dotted key, value). A list that is added to has a `+` after its key."""
    found = []
    for step in recipe.steps:
        if isinstance(step, SetKey):
            key = ".".join(part if isinstance(part, str) else f"[{part['id']}]" for part in step.key)
            found.append((step.file, f"{key}+" if step.extend else key, step.value))
    return found
