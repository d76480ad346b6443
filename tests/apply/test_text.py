"""Edits of text in memory, to the byte."""

import pytest

from auditui.apply import text
from auditui.model.errors import AuditError
from tests.apply.support import passages

NOTES = "## Ports\n81\n\n## Hosts\nalpha  \n\n## End\nBye.\n"


@pytest.mark.parametrize(
    ("content", "edited"),
    [
        (b"a\nb", b"a\nb\nc\n"),
        (b"a\r\nb", b"a\r\nb\r\nc\r\n"),
        (b"a\nx\r\nb", b"a\nx\r\nb\r\nc\r\n"),
        (b"\xef\xbb\xbfa\r\nb", b"\xef\xbb\xbfa\r\nb\r\nc\r\n"),
        (None, b"\nc\n"),
    ],
)
def test_an_added_line_takes_the_files_line_end(content, edited):
    assert text.rewrite("NOTES.md", content, lambda old: old + "\nc\n") == edited


def test_a_file_in_another_encoding_is_refused_by_name():
    with pytest.raises(AuditError, match=r"NOTES\.md"):
        text.rewrite("NOTES.md", "Café".encode("latin-1"), str.upper)


def test_blocks_are_cut_whole_and_in_the_files_order():
    kept, cut = text.cut_passages("NOTES.md", NOTES, passages(NOTES, "Ports", "Hosts")[::-1])
    assert (kept, cut) == ("## End\nBye.\n", "## Ports\n81\n\n## Hosts\nalpha  \n\n")


def test_a_block_that_was_edited_is_not_cut_and_is_named():
    with pytest.raises(AuditError, match=r"(?=.*NOTES\.md)(?=.*Ports)"):
        text.cut_passages("NOTES.md", NOTES.replace("81", "82"), passages(NOTES, "Ports"))


@pytest.mark.parametrize(
    ("old", "new"), [("", "  Z  \n"), (" \n", "  Z  \n"), ("  X  ", "  X  \n\n  Z  \n"), ("X\n\n\n", "X\n\n  Z  \n")]
)
def test_appended_text_follows_one_empty_line_and_keeps_its_blanks(old, new):
    assert text.appended(old, "  Z  \n\n") == new


def test_a_replacement_is_taken_literally_and_only_where_the_text_stands_by_itself():
    old = "@a.md x@a.md @a.md/b @a.md-2 @a.mdx @a.mdX @aXmd @a.md."
    assert text.replace_whole("NOTES.md", old, "@a.md", r"\1") == r"\1 x@a.md @a.md/b @a.md-2 @a.mdx @a.mdX @aXmd \1."


def test_a_replacement_that_finds_nothing_is_refused_by_name():
    with pytest.raises(AuditError, match=r"NOTES\.md"):
        text.replace_whole("NOTES.md", "@b.md\n", "@a.md", "")


@pytest.mark.parametrize(
    ("before", "written", "current", "restored"),
    [
        ("a b c", "a c", "a x c", "a x b c"),
        ("a b c", "a c", "x y a z", "x y a b z"),
        ("a b c d", "a b d", "a z", "a c z"),
        ("a b", "b", "x y", "a x y"),
        ("a b", "a", "x a y", "x a b y"),
        ("a b c d e", "a c e", "a x", "a b d x"),
        ("a b c", "a p c", "a q c", "a b q c"),
        ("a b c", "a p c q", "x a p c q", "x a b c"),
        ("a b c", "a p c", "a b c x", "a b c x"),
        ("a", "a p", "a p x", "a x"),
        ("a b a", "a b", "a b x", "a b a x"),
        ("p a", "p a p", "p a x", "p a x"),
        ("a b c", "a c", "a b c a", "a b c a"),
        ("p a b", "p a p", "p a b x", "p a b x"),
    ],
    ids=[
        "before the line that followed it",
        "else after the line before it",
        "else after the nearest that is left",
        "else at the top",
        "the last line",
        "two cuts in their order",
        "a pointer that was reworded stays",
        "two added lines go",
        "undone by hand",
        "only an addition",
        "a line that is there twice",
        "the user's own copy of an added line",
        "undone by hand, with a line repeated",
        "undone by hand, with the added line there before",
    ],
)
def test_where_cut_lines_come_back_in_a_text_that_was_edited(before, written, current, restored):
    def lines(words):
        return "".join(f"{word}\n" for word in words.split())

    assert text.take_back(lines(before), lines(written), lines(current)) == lines(restored)


def test_a_line_that_comes_back_is_not_glued_to_one_without_an_end():
    assert text.take_back("a\nb", "a", "x\na") == "x\na\nb\n"


def test_an_empty_line_that_is_left_of_a_fix_does_not_bring_its_text_back_twice():
    assert text.take_back("a\nb\n", "a\n\np\n", "a\nb\n\nx\n") == "a\nb\n\nx\n"


def test_a_long_text_of_repeated_lines_comes_back_in_order():
    rule = "- done\n" * 150
    assert text.take_back(f"{rule}b\n{rule}", rule * 2, f"x\n{rule * 2}") == f"x\n{rule}b\n{rule}"


def test_lines_that_were_put_back_by_hand_in_another_order_do_not_come_twice():
    assert text.take_back("a\nb\n", "a\n", "b\na\n") == "b\na\n"


def test_a_line_is_the_same_without_its_last_blanks_but_not_without_its_indent():
    assert text.worded_lines("a  \n\n  a\n§\n") == {"a", "  a"}
