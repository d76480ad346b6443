"""Which blocks of an always-loaded file are offered for a move, and what the user's answers change."""

import pytest

from auditui.model.answers import Answers, Fate, NeverTouch
from auditui.model.setup import ContextFile
from auditui.model.steps import DeleteText, MoveText
from auditui.wording import say
from tests.checks import scenes
from tests.checks.build import about, found, offered, report, span, the_fix, why_not
from tests.checks.scenes import FACTS, RULES, with_files

OVERSIZED = "oversized-context"
COPIES = "duplicate-context"
TALES = "".join(f"The baker {number} was born in the hills and is fond of the sea.\n" for number in range(60))


def moved(document):
    steps = [step for fix in document.plan.all_fixes for step in fix.steps if isinstance(step, MoveText)]
    return [passage.title for step in steps for passage in step.passages]


def fates(document):
    return {row.title: row.fate for row in document.blocks}


def lines(count):
    return "".join(FACTS.splitlines(keepends=True)[:count])


def test_a_move_saves_its_block_less_the_pointer_in_the_sessions_that_never_open_it():
    document = scenes.archive()
    fix = the_fix(document, OVERSIZED)
    (block,) = (row for row in document.blocks if row.title == "Archive")
    kept_by_the_pointer = 140 / len(f"## Archive\n{FACTS}")
    whole = block.spend.cost * (1 - kept_by_the_pointer)
    assert span(fix) == about((0.6 * whole, 0.9 * whole, whole))
    assert (block.tokens, fix.per_request, fix.group) == (903, round(903 * (1 - kept_by_the_pointer)), RULES)
    assert (block.fate, block.remark, block.place.first_line) == (Fate.MOVE, say("block.marked"), 3)


def test_a_copy_saves_all_that_it_cost_and_the_first_one_stays():
    document = scenes.copied()
    fix = the_fix(document, COPIES)
    (step,) = fix.steps
    (copy,) = (row for row in document.blocks if row.fate is Fate.DELETE)
    assert (type(step), [passage.first_line for passage in step.passages]) == (DeleteText, [46])
    assert (fix.saving.cost, fix.range, fix.per_request) == (about(copy.spend.cost), None, 603)


def test_a_cut_from_a_file_over_its_cap_saves_only_what_no_longer_flows_in():
    text = f"# Shop\nHello.\n## Archive\n{FACTS}## Hours\n{'Never open late. ' * 300}\n"
    document = with_files(ContextFile(RULES, text, cap=len(text) - len(FACTS)))
    assert offered(document, OVERSIZED) == []


def test_a_file_over_its_cap_names_the_lines_that_never_arrive():
    text = "".join(f"## Part {number}\n{'x' * 89}\n" for number in range(10))
    (finding,) = found(with_files(ContextFile(RULES, text, cap=500, head=0.5)), "truncated-context")
    (lost,) = finding.facts
    assert lost.values == {"first": 6, "last": 16, "titles": [f"Part {number}" for number in range(2, 8)]}
    assert (finding.subject, lost.place.first_line, bool(finding.note)) == (RULES, 5, True)
    assert found(with_files(ContextFile(RULES, text, cap=999)), "truncated-context") == []


@pytest.mark.parametrize(
    ("text", "titles"),
    [
        (f"## Archive\n{lines(21)}", ["Archive"]),
        (f"## Archive\n{lines(19)}", []),
        (f"## Sites\n{FACTS}## Bakers\n{TALES}", ["Sites", "Bakers"]),
        (f"## Sites\n{FACTS}", []),
        (f"## Sites\n{lines(30)}## Bakers\n{TALES}## More\n{TALES.replace('baker', 'cook')[:900]}", ["Bakers"]),
    ],
    ids=["marked", "too short", "untouched in a large file", "in a small file", "only the large block"],
)
def test_a_block_is_moved_only_when_it_is_large_and_rare(text, titles):
    assert moved(with_files(ContextFile(RULES, f"# Shop\nHello.\n{text}"))) == titles


def test_the_opening_of_a_file_stays():
    assert moved(with_files(ContextFile(RULES, f"# Sites\n{FACTS}## Bakers\n{TALES}"))) == ["Bakers"]


@pytest.mark.parametrize("scene", [scenes.archive, scenes.imported])
def test_text_that_the_runs_are_about_stays(scene):
    assert found(scene(prompt="Which warehouse opened near the river?"), OVERSIZED) == []


def test_without_logs_only_a_listing_or_a_marked_block_is_rare():
    text = f"# Shop\nHello.\n## Sites\n{FACTS}## Ports\n```\n{TALES}```\n"
    assert moved(report([], files={RULES: ContextFile(RULES, text)})) == ["Ports"]


def test_a_block_that_may_hold_a_rule_is_reported_and_moves_only_when_the_user_says_so():
    file = ContextFile(RULES, f"# Shop\nHello.\n## Archive\n{FACTS}Never sell one.\n")
    document = with_files(file)
    (block,) = (row for row in document.blocks if row.title == "Archive")
    assert (why_not(document, OVERSIZED), block.fate) == (say("note.may-hold-rules"), Fate.KEEP)
    assert (block.remark, found(document, OVERSIZED)[0].at_stake) == (say("block.may-hold-rules"), block.spend)
    (fix,) = with_files(file, answers=Answers(blocks={block.id: Fate.MOVE})).plan.fixes
    assert (fix.check, fix.is_answered) == (OVERSIZED, True)
    assert found(with_files(file, answers=Answers(blocks={block.id: Fate.KEEP})), OVERSIZED) == []


@pytest.mark.parametrize("scene", [scenes.archive, scenes.journal, scenes.imported, scenes.copied])
def test_what_the_user_keeps_or_protects_is_not_touched(scene):
    document = scene()
    assert len(document.plan.all_fixes) == 1
    kept = scene(answers=Answers(blocks={row.id: Fate.KEEP for row in document.blocks}))
    assert (kept.plan.all_fixes, set(fates(kept).values())) == ([], {Fate.KEEP})
    (watch,) = document.plan.all_fixes[0].target.changes
    assert scene(answers=Answers(never_touch=NeverTouch(files={watch.name}))).plan.all_fixes == []


def test_a_copy_stays_when_its_original_is_moved():
    original = next(row for row in scenes.copied().blocks if row.title == "Sites")
    document = scenes.copied(answers=Answers(blocks={original.id: Fate.MOVE}))
    assert (moved(document), offered(document, COPIES)) == (["Sites"], [])


def test_a_journal_goes_to_a_file_of_its_own():
    (step,) = the_fix(scenes.journal(), "memory-as-log").steps
    assert (step.to, step.pointer) == ("~/shop/CLAUDE.journal.md", say("pointer.journal", file=step.to))


def test_an_import_becomes_a_pointer():
    (step,) = the_fix(scenes.imported(), OVERSIZED).steps
    assert (step.file, step.old, step.new) == (RULES, "@depots.md", say("pointer.import", file="depots.md"))


def test_an_imported_file_that_is_called_rules_stays():
    rules = ContextFile("~/shop/rules.md", f"# Depots\n{FACTS}", imported_by=RULES, imported_as="rules.md")
    assert offered(with_files(ContextFile(RULES, "# Shop\n@rules.md\n"), rules), OVERSIZED) == []
