"""Moved text lands beside its source, is not loaded from there, and is as private as it was."""

import pytest

from auditui.demo.script import put
from auditui.model.errors import Refused
from auditui.model.setup import ContextFile
from auditui.model.steps import Manual, MoveText
from tests.apply.support import make, passages, posix_only, read, repository, seen_by_git
from tests.levers.support import PROJECT, edits, levers_in

NOTES = "# Notes\nHello.\n\n## Ports\nThe shop is on 81.\n"
SOURCE = f"{PROJECT}/CLAUDE.md"


def move_steps(levers, source=SOURCE):
    return levers.move_text(ContextFile(source, NOTES), passages(NOTES, "Ports")).steps


@pytest.mark.parametrize(
    ("agent", "source", "files", "target"),
    [
        ("claude-code", "~/rules-engine/CLAUDE.md", {}, "~/rules-engine/CLAUDE.reference.md"),
        ("claude-code", "~/.claude/rules/a.md", {}, "~/.claude/rules/a.reference.txt"),
        ("claude-code", f"{PROJECT}/.claude/rules/b/a.md", {}, f"{PROJECT}/.claude/rules/b/a.reference.txt"),
        (
            "opencode",
            f"{PROJECT}/docs/a.md",
            {f"{PROJECT}/opencode.json": {"instructions": ["docs/*.md"]}},
            f"{PROJECT}/docs/a.reference.txt",
        ),
    ],
)
def test_the_new_file_is_beside_its_source_and_is_not_loaded_itself(tmp_path, agent, source, files, target):
    (step,) = move_steps(levers_in(tmp_path, agent, files | {source: NOTES}), source)
    assert (step.to, target in step.pointer, "@" in step.pointer) == (target, True, False)


@posix_only
def test_text_behind_a_link_stays_beside_the_real_file(tmp_path):
    levers = levers_in(tmp_path, "claude-code", {"~/dotfiles/notes.md": NOTES})
    (tmp_path / "project/CLAUDE.md").symlink_to("../dotfiles/notes.md")
    assert move_steps(levers)[0].to == "~/dotfiles/notes.reference.md"


@pytest.mark.parametrize("folder", ["app", "app/[id]", "заметки и код"])
def test_text_that_git_ignores_stays_ignored(tmp_path, folder):
    source = f"{PROJECT}/{folder}/CLAUDE.local.md"
    levers = levers_in(tmp_path, "claude-code", {source: NOTES, f"{PROJECT}/.gitignore": "CLAUDE.local.md\n"})
    repository(tmp_path / "project", ".gitignore")
    make(tmp_path, *move_steps(levers, source))
    assert "81" in read(tmp_path / "project" / folder / "CLAUDE.local.reference.md")
    assert (seen_by_git(tmp_path / "project"), read(tmp_path / "project/.gitignore")) == ([], "CLAUDE.local.md\n")


def test_private_text_is_not_moved_into_a_tracked_file(tmp_path):
    files = {SOURCE: NOTES, f"{PROJECT}/.gitignore": "CLAUDE.md\n", f"{PROJECT}/CLAUDE.reference.md": "Old\n"}
    levers = levers_in(tmp_path, "claude-code", files)
    repository(tmp_path / "project", "CLAUDE.reference.md")
    with pytest.raises(Refused, match="git tracks"):
        move_steps(levers)


def test_text_that_was_never_added_to_git_is_not_moved_into_a_tracked_file(tmp_path):
    levers = levers_in(tmp_path, "claude-code", {SOURCE: NOTES, f"{PROJECT}/CLAUDE.reference.md": "Old\n"})
    repository(tmp_path / "project", "CLAUDE.reference.md")
    with pytest.raises(Refused, match="git tracks"):
        move_steps(levers)


def test_a_teams_pointer_works_in_every_clone_and_the_new_file_is_to_be_committed(tmp_path):
    levers = levers_in(tmp_path, "claude-code", {f"{PROJECT}/api/CLAUDE.md": NOTES})
    repository(tmp_path / "project", "api/CLAUDE.md")
    steps = move_steps(levers, f"{PROJECT}/api/CLAUDE.md")
    assert [type(step) for step in steps] == [MoveText, Manual]
    assert steps[0].pointer.startswith("Read api/CLAUDE.reference.md ")


def test_a_repository_that_cannot_be_read_counts_as_shared(tmp_path):
    levers = levers_in(tmp_path, "claude-code", {SOURCE: NOTES})
    assert not levers.is_shared(SOURCE)
    repository(tmp_path / "project")
    put(tmp_path, "project/.git/index", "damaged")
    assert levers.is_shared(SOURCE)


def test_dropped_imports_of_one_list_add_up(tmp_path):
    config = f"{PROJECT}/opencode.json"
    files = {config: {"instructions": ["a.md", "b.md", "c.md"]}} | {f"{PROJECT}/{name}.md": NOTES for name in "abc"}
    levers = levers_in(tmp_path, "opencode", files)
    recipes = [levers.drop_import(levers.install.files[f"{PROJECT}/{name}.md"]) for name in "ab"]
    assert edits(recipes[0]) == [(config, "instructions", ["a.md"])]
    for recipe in recipes:
        make(tmp_path, *recipe.steps)
    assert '"instructions": ["c.md"]' in read(tmp_path / "project/opencode.json")
