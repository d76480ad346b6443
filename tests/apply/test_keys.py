"""One key of a settings file, set and taken back."""

import json

import pytest

from auditui.apply import keys
from auditui.model.errors import AuditError
from auditui.model.steps import SetKey


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a: \"x\"  # why\nc: 'y'\n", "a: \"z\"  # why\nc: 'y'\n"),
        ("# mine  \n\n", "# mine  \na: z\n"),
        ("", "a: z\n"),
    ],
    ids=["quotes", "only a comment", "empty"],
)
def test_a_yaml_file_keeps_its_spelling(before, after):
    assert keys.set_value("a.yml", before, ["a"], "z") == after


@pytest.mark.parametrize("dash", ["-", "  -", "    -"])
def test_a_yaml_list_keeps_its_indent(dash):
    assert keys.set_value("a.yaml", f"a:\n{dash} x\n", ["a"], ["x", "y"]) == f"a:\n{dash} x\n{dash} y\n"


@pytest.mark.parametrize(("name", "before"), [("a.json", "{}"), ("a.yaml", ""), ("a.yaml", "b: 1\n"), ("a.toml", "")])
def test_letters_of_any_language_are_written_as_they_are(name, before):
    assert "café" in keys.set_value(name, before, ["a"], "café")


def test_an_entry_is_found_among_others_that_have_no_id():
    edited = keys.set_value("a.json", '{"jobs": ["x", {}, {"id": "q"}]}', ["jobs", {"id": "q"}, "on"], False)
    assert edited == '{"jobs": ["x", {}, {"id": "q", "on": false}]}'


@pytest.mark.parametrize("before", ["a: &both {x: 1}\nb: *both\n", "b: 1\nb: 2\n"], ids=["an alias", "a key twice"])
def test_a_file_that_would_change_in_another_place_too_is_refused_by_name(before):
    with pytest.raises(AuditError, match=r"a\.yaml"):
        keys.set_value("a.yaml", before, ["a", "x"], 2)


@pytest.mark.parametrize(
    ("before", "now", "restored"),
    [
        ({}, {"a": {"deny": ["ours", "mine"]}}, {"a": {"deny": ["mine"]}}),
        ({}, {"a": {"deny": []}}, {}),
        ({}, {"a": {"deny": ["ours"], "b": 1}}, {"a": {"b": 1}}),
        ({"a": {}}, {"a": {"deny": ["ours"]}}, {"a": {}}),
        ({"a": {"deny": []}}, {"a": {"deny": ["ours", "ours"]}}, {"a": {"deny": []}}),
    ],
    ids=["a later entry", "emptied", "a later key", "a table of the user's", "a list of the user's"],
)
def test_a_list_or_a_table_goes_only_if_the_fix_made_it_and_it_is_empty(before, now, restored):
    step = SetKey("~/a.json", ["a", "deny"], ["ours"], extend=True)
    text, is_back = keys.take_back("a.json", step, json.dumps(before), json.dumps(now))
    assert (json.loads(text), is_back) == (restored, True)


def test_a_key_of_an_entry_that_is_gone_counts_as_taken_back():
    step = SetKey("~/a.json", ["jobs", {"id": "q"}, "on"], False)
    assert keys.take_back("a.json", step, '{"jobs": [{"id": "q"}]}', '{"jobs": []}') == ('{"jobs": []}', True)


def test_a_json_key_in_single_quotes_is_changed_and_not_added_again():
    assert keys.set_value("a.json", "{'a': 1}", ["a"], 2) == "{'a': 2}"


def test_a_long_yaml_line_is_not_folded():
    long_line = f"prompt: {'Look at the queue. ' * 20}Then stop.\n"
    assert keys.set_value("a.yaml", f"{long_line}a: 1\n", ["a"], 2) == f"{long_line}a: 2\n"


def test_a_new_yaml_table_is_indented_by_two_where_the_file_shows_no_indent():
    assert keys.set_value("a.yaml", "c: 1\n", ["a", "b"], 2) == "c: 1\na:\n  b: 2\n"


def test_a_key_of_a_yaml_list_entry_lines_up_with_the_others():
    jobs = "jobs:\n  - id: q\n    every: 5\n"
    assert keys.set_value("a.yaml", jobs, ["jobs", {"id": "q"}, "model"], "small") == f"{jobs}    model: small\n"


def test_the_last_key_of_a_dotted_toml_table_can_be_removed():
    assert keys.set_value("a.toml", "a.b = 1\nc = 2\n", ["a", "b"], None) == "c = 2\n"


@pytest.mark.parametrize(("now", "restored"), [(["b"], ["b", "a"]), (["a", "b"], ["a", "b"])])
def test_an_entry_that_the_user_took_out_stays_out_and_none_comes_twice(now, restored):
    step = SetKey("~/a.json", ["deny"], ["mine"], remove=True)
    text, _ = keys.take_back("a.json", step, '{"deny": ["a", "mine"]}', json.dumps({"deny": now}))
    assert json.loads(text) == {"deny": restored}
