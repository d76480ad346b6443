"""Prices, and the sizes that they are applied to."""

import base64
import hashlib
import inspect
import json

import pytest
from tiktoken_ext import openai_public

from auditui.analysis.tokens import count_o200k, vocabulary
from auditui.demo.formats import claude_code
from auditui.demo.script import Step, iso, json_lines, put
from auditui.report.audit import markdown
from tests.support.audits import SONNET, at, audit, chat, lines, task, write_settings


@pytest.fixture(autouse=True)
def own_price(home):
    price = "{input: 3, output: 15, cache_read: 0.3, cache_write: 3.75, cache_write_1h: 6}"
    write_settings(f"prices: {{{SONNET}: {price}}}")


def spend(home, name="one", model=SONNET, **usage):
    message = {"id": name, "model": model, "usage": usage}
    record = {"type": "assistant", "timestamp": iso(at()), "cwd": f"/{name}", "message": message, "costUSD": 0}
    put(home, f".claude/projects/p/{name}.jsonl", json_lines([record]))
    return audit(home)


def test_scenarios_are_ranked_by_money_and_show_their_tokens(tmp_path):
    spend(tmp_path, "cached", cache_read_input_tokens=100_000)
    rows = spend(tmp_path, "wordy", output_tokens=10_000).scenarios
    assert [(row.name, row.tokens, row.cost) for row in rows] == [("wordy", 10_000, 0.15), ("cached", 100_000, 0.03)]


def test_cache_writes_are_priced_by_lifetime(tmp_path):
    split = {"ephemeral_1h_input_tokens": 40_000}
    totals = spend(tmp_path, cache_creation_input_tokens=100_000, cache_creation=split).totals
    assert totals.cost == pytest.approx(0.06 * 3.75 + 0.04 * 6)


def test_a_long_prompt_reprices_its_whole_request(tmp_path):
    assert spend(tmp_path, model="claude-sonnet-4-5", input_tokens=100_000).totals.cost == pytest.approx(0.3)
    assert spend(tmp_path, model="claude-sonnet-4-5", input_tokens=300_000).totals.cost == pytest.approx(1.8)


def test_an_unknown_model_is_unpriced_and_ranked_by_tokens(tmp_path):
    spend(tmp_path, "small", "our-own-sonnet", input_tokens=10)
    document = spend(tmp_path, "large", "our-own-sonnet", input_tokens=5000)
    assert (document.totals.cost, document.totals.unpriced_tokens) == (None, 5010)
    assert [row.name for row in document.scenarios] == ["large", "small"]
    assert "unpriced" in markdown(document) and "$0" not in markdown(document)


def test_the_users_own_price_is_used(tmp_path):
    write_settings("prices: {house-model: {input: 2, output: 10}}")
    assert spend(tmp_path, model="house-model", input_tokens=1_000_000, output_tokens=100_000).totals.cost == 3


def test_cost_is_called_api_equivalent_and_no_quota_is_made_up(tmp_path):
    document = spend(tmp_path, input_tokens=100_000)
    assert "API" in markdown(document)
    assert document.limits == []


def test_a_result_is_sized_by_billed_growth_and_not_by_its_length(tmp_path):
    records = list(claude_code.records(chat("one", SONNET, task(at(), "Go", Step("shell", "cat data", lines(1000))))))
    first, last = (record["message"]["usage"] for record in records if record["type"] == "assistant")
    last["cache_creation_input_tokens"] += 5000
    put(tmp_path, ".claude/projects/p/one.jsonl", json_lines(json.loads(json.dumps(records))))
    document = audit(tmp_path)
    assert document.parts["tool_results"] == pytest.approx(last["cache_creation_input_tokens"], rel=0.01)
    assert document.parts["tool_results"] > 1.8 * len(lines(1000)) / 4
    assert sum(document.parts.values()) == document.totals.tokens > first["cache_creation_input_tokens"]


def test_the_packaged_vocabulary_is_the_one_that_tiktoken_pins():
    original = b"".join(b"%s %d\n" % (base64.b64encode(token), rank) for rank, token in enumerate(vocabulary()))
    assert hashlib.sha256(original).hexdigest() in inspect.getsource(openai_public.o200k_base)
    assert count_o200k("hello world") == 2
