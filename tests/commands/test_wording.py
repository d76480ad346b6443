"""The templates and the code agree."""

import re
import string
from pathlib import Path

import pytest

import auditui
from auditui.agents import AGENTS
from auditui.model.drivers import Cause, Ending
from auditui.model.fixes import Basis, Safety, Standing
from auditui.model.targets import Measure
from auditui.model.usage import Kind, Part
from auditui.wording import templates

SOURCE = "\n".join(path.read_text(encoding="utf-8") for path in Path(auditui.__file__).parent.rglob("*.py"))


def test_every_key_in_the_code_has_a_template():
    keys = re.findall(r"""\b(?:say|fact|headings)\(\s*["']([\w-]+\.[\w-]+)["']""", SOURCE)
    assert len(keys) > 300
    assert set(keys) - set(templates()) == set()


@pytest.mark.parametrize(
    ("form", "names"),
    [
        ("driver-{}.title", Cause),
        ("driver-{}.fine", Cause),
        ("ending.{}", Ending),
        ("basis.{}", Basis),
        ("safety.{}", Safety),
        ("standing.{}", Standing),
        ("measure.{}", Measure),
        ("kind.{}", Kind),
        ("part.{}", [part.key for part in Part]),
    ],
)
def test_every_member_of_a_list_has_its_words(form, names):
    assert {form.format(name) for name in names} - set(templates()) == set()


def test_every_agent_says_what_it_never_logs():
    counts = {name: len(agent.unseen) for name, agent in AGENTS.items()}
    assert counts == {"openclaw": 1, "claude-code": 2, "codex": 1, "hermes": 2, "opencode": 1, "gemini-cli": 1}


def test_every_error_about_our_own_files_has_a_template():
    names = re.findall(r'_file_error\("([\w-]+)"', SOURCE)
    assert len(names) == 5
    assert {f"own-file.{name}" for name in names} - set(templates()) == set()


def test_every_fix_has_a_title_and_a_risk():
    sections = set(re.findall(r'"(fix-[a-z-]+)"', SOURCE))
    assert {f"{section}.{name}" for section in sections for name in ("title", "risk")} - set(templates()) == set()


def test_every_template_can_be_parsed():
    sentences = [template for template in templates().values() if not isinstance(template, list)]
    fields = [field for sentence in sentences for _, field, _, _ in string.Formatter().parse(sentence)]
    assert "" not in fields
