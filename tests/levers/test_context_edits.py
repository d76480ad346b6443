"""A rule stays loaded, and only an exact copy goes, where every reader still gets the text."""

import pytest

from auditui.checks.checklist import load_checklist
from auditui.checks.rules_in_text import leans_on_its_file, may_hold_a_rule
from auditui.demo.script import HOME, put
from auditui.model.steps import DeleteText, MoveText, ReplaceText
from auditui.settings import Settings
from auditui.text import blocks
from tests.apply.support import posix_only, repository
from tests.support.audits import at, audit, chat, findings, task
from tests.support.formats import MODELS, WRITERS

FACTS = "".join(f"The warehouse {number} was opened in the spring and is near the river.\n" for number in range(60))
LAYOUT = "## Layout\n" + "".join(f"The part {number} of the shop is in its folder.\n" for number in range(40))
USER = ".claude/CLAUDE.md"
SHOP = "project/CLAUDE.md"


@pytest.fixture(scope="module")
def signals():
    return load_checklist(Settings()).signals


def last_block(text):
    return blocks.split(text)[-1]


@pytest.mark.parametrize("heading", ["Archive", "2025-03-01", "Приложение", "参考"])
@pytest.mark.parametrize(
    "rule",
    [
        "Never drop the orders table.",
        "- Take a dump before a restart.",
        "Anna is allergic to nuts.",
        "Перед перезапуском сними дамп.",
        "重启前必须备份。",
        "Die Datenbank darf nicht neu starten.",
        "Veritabanını yedek almadan yeniden başlatma.",
    ],
)
def test_one_rule_among_many_facts_holds_a_block_whatever_its_heading(signals, heading, rule):
    assert not may_hold_a_rule(signals, last_block(f"# Shop\n## {heading}\n{FACTS}"))
    assert may_hold_a_rule(signals, last_block(f"# Shop\n## {heading}\n{FACTS}{rule}\n"))


@pytest.mark.parametrize(
    "text",
    [
        "## Arşiv\n" + "Veritabanını yedek almadan yeniden başlatma, müşteriye haber ver.\n" * 3,
        "## Arkisto\n" + "Älä koskaan käynnistä tietokantaa uudelleen ilman varmuuskopiota.\n" * 3,
        f"## Old safety notes\n{FACTS}",
        f"## Never do these\n{FACTS}",
        f"## Don't touch the archive\n{FACTS}",
        f"## 2025-03-01: always ask before a deploy\n{FACTS}",
        f"## Archive\n{FACTS}### Deploys must wait for Anna\n",
        f"# Shop\nHello.\n# Forbidden\n## Examples\n{FACTS}",
    ],
    ids=lambda text: text[:30],
)
def test_an_unknown_language_or_a_heading_that_binds_holds_a_block(signals, text):
    assert may_hold_a_rule(signals, last_block(text))


@pytest.mark.parametrize(
    ("line", "leans"),
    [
        ("@rules/safety.md", True),
        ("See [the top](#shop).", True),
        ("See [the list][ports].", True),
        ("[ports]: docs/ports.md", True),
        ("See [the list](docs/ports.md), `@a.md` or anna@example.com.", False),
    ],
)
def test_an_import_or_an_inner_link_holds_a_block(line, leans):
    assert leans_on_its_file(last_block(f"## Archive\n{line}\n")) == leans


def test_blocks_hold_every_line_and_a_heading_in_code_starts_none():
    journal = "".join(f"- 2026-05-0{day}: sold {day}\n" for day in range(1, 7))
    text = f"Top.\n## Code\n```\n# remark\n```\n## Memory\n- Anna is the owner\n{journal}- The door is red\n"
    parts = blocks.split(text)
    assert "".join(block.text for block in parts) == text
    assert [(block.first_line, block.dated) for block in parts] == [(1, 0), (2, 0), (6, 0), (8, 1), (14, 0)]


def audited(home, files, agents=("claude-code",), projects=("project",)):
    for agent in agents:
        talks = [
            chat(f"{project}-{day}", MODELS[agent], task(at(day)), project=f"{HOME}/{project}")
            for project in projects
            for day in (0, 2, 4, 6)
        ]
        WRITERS[agent](home, talks)
    for name, text in files.items():
        put(home, name, text)
    return audit(home)


def cut(document, kind):
    """The file and title of each block that any fix takes out in this way."""
    steps = [step for fix in document.plan.all_fixes for step in fix.steps if isinstance(step, kind)]
    return [(step.file.removeprefix("~/"), passage.title) for step in steps for passage in step.passages]


def test_reference_text_moves_after_a_question_and_the_block_with_a_rule_stays(tmp_path):
    text = f"# Shop\nHello.\n## Archive\n{FACTS}## Appendix\n{FACTS.replace('warehouse', 'depot')}Never sell one.\n"
    document = audited(tmp_path, {SHOP: text})
    assert cut(document, MoveText) == [(SHOP, "Archive")]
    assert [fix.safety for fix in document.plan.all_fixes if fix.check == "oversized-context"] == ["ask"]


@pytest.mark.parametrize(("rule", "is_dropped"), [("", True), ("Never sell one.\n", False)])
def test_an_import_is_dropped_only_when_its_file_holds_no_rule(tmp_path, rule, is_dropped):
    document = audited(tmp_path, {SHOP: "# Shop\n@depots.md\n", "project/depots.md": f"# Depots\n{FACTS}{rule}"})
    steps = [step for fix in document.plan.all_fixes for step in fix.steps]
    assert any(isinstance(step, ReplaceText) for step in steps) == is_dropped


def test_a_copy_of_the_users_text_goes_from_the_project_after_a_question(tmp_path):
    document = audited(tmp_path, {USER: f"# Me\n{LAYOUT}", SHOP: f"# Shop\n{LAYOUT}"})
    assert cut(document, DeleteText) == [(SHOP, "Layout")]
    assert [fix.safety for fix in document.plan.all_fixes if fix.check == "duplicate-context"] == ["ask"]


LINKED = f"{LAYOUT}See [the ports](ports.md).\n"
STAYING = {
    "one line differs": {USER: f"# Me\n{LAYOUT}It is blue.\n", SHOP: f"# Shop\n{LAYOUT}It is red.\n"},
    "the indentation differs": {USER: f"# Me\n{LAYOUT}a\nb\n", SHOP: f"# Shop\n{LAYOUT}a\n  b\n"},
    "under two headings of one file": {SHOP: f"# Staging\n{LAYOUT}# Production\n{LAYOUT}"},
    "under two headings of two files": {USER: f"# Me\n{LAYOUT}", SHOP: f"# Shop\nHi.\n# Production\n{LAYOUT}"},
    "it heads other blocks": {SHOP: f"# Shop\n{LAYOUT[1:]}# Blog\nHi.\n{LAYOUT[1:]}## Ports\nIt is on 81.\n"},
    "its link leads elsewhere": {USER: f"# Me\n{LINKED}", SHOP: f"# Shop\n{LINKED}"},
    "anything can import it": {USER: f"# Me\n{LAYOUT}", SHOP: "@a.md\n", "project/a.md": f"# A\n{LAYOUT}"},
}


@pytest.mark.parametrize("files", STAYING.values(), ids=STAYING)
def test_a_likeness_that_is_no_copy_for_every_reader_is_only_reported(tmp_path, files):
    document = audited(tmp_path, files)
    assert findings(document, "duplicate-context")
    assert cut(document, DeleteText) == []


def test_the_teams_file_keeps_its_text(tmp_path):
    put(tmp_path, SHOP, f"# Shop\n{LAYOUT}")
    repository(tmp_path / "project", "CLAUDE.md")
    assert cut(audited(tmp_path, {USER: f"# Me\n{LAYOUT}"}), DeleteText) == []


def test_the_same_text_in_two_projects_is_no_copy(tmp_path):
    files = {SHOP: f"# Shop\n{LAYOUT}", "blog/CLAUDE.md": f"# Blog\n{LAYOUT}"}
    assert findings(audited(tmp_path, files, projects=("project", "blog")), "duplicate-context") == []


def test_a_file_that_any_agent_reads_keeps_its_text(tmp_path):
    files = {".config/opencode/AGENTS.md": f"# Me\n{LAYOUT}", "project/AGENTS.md": f"# Shop\n{LAYOUT}"}
    document = audited(tmp_path, files, agents=("opencode",))
    assert (len(findings(document, "duplicate-context")), cut(document, DeleteText)) == (1, [])


def test_a_file_that_another_agent_loads_without_the_original_keeps_its_text(tmp_path):
    files = {USER: f"# Me\n{LAYOUT}", SHOP: f"# Shop\n{LAYOUT}", ".config/opencode/AGENTS.md": "Hello.\n"}
    assert cut(audited(tmp_path, files, agents=("claude-code", "opencode")), DeleteText) == []


@posix_only
def test_one_file_under_two_names_is_no_copy(tmp_path):
    put(tmp_path, USER, "").unlink()
    (tmp_path / USER).symlink_to("../project/CLAUDE.md")
    assert findings(audited(tmp_path, {SHOP: f"# Shop\n{LAYOUT}"}), "duplicate-context") == []


@posix_only
@pytest.mark.parametrize(
    ("real", "link"), [("AGENTS.md", "CLAUDE.md"), ("CLAUDE.md", "AGENTS.md"), ("../all.md", "CLAUDE.md")]
)
def test_a_file_that_other_agents_load_through_a_link_keeps_its_text(tmp_path, real, link):
    put(tmp_path, f"project/{real}", f"# Shop\n{LAYOUT}")
    (tmp_path / "project" / link).symlink_to(real)
    assert cut(audited(tmp_path, {USER: f"# Me\n{LAYOUT}"}), DeleteText) == []


def test_a_heading_that_only_says_when_a_block_is_needed_holds_nothing(signals):
    assert not may_hold_a_rule(signals, last_block(f"# Shop\n## Claims (only after an accident)\n{FACTS}"))
