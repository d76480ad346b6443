"""Prices, and the sizes that they are applied to. List prices are asked of the installed list, whatever its edition."""

import base64
import hashlib
import inspect
import os
from datetime import UTC, datetime

import genai_prices
import pytest
from tiktoken_ext import openai_public

from auditui.analysis.tokens import count_o200k, vocabulary
from auditui.demo.formats import claude_code
from auditui.demo.script import Step, json_lines, put
from auditui.model.usage import Part
from tests.support.audits import SONNET, at, chat, lines, task, write_settings
from tests.support.logs import (
    Read,
    claude_log,
    claude_reply,
    codex_line,
    codex_log,
    codex_usage,
    openclaw_log,
    openclaw_reply,
)

PROMPT = 100_000
OPUS = "claude-opus-4-6"


def listed(model, provider=None, context=None, time=None, **tokens):
    moment = datetime.fromtimestamp(time or at(), UTC)
    usage = genai_prices.Usage(**{"input_tokens": PROMPT} | tokens)
    found = genai_prices.calc_price(
        usage, model, provider_id=provider, genai_request_timestamp=moment, price_context=context
    )
    return float(found.total_price)


def one_request(home, model, prompt=PROMPT, **usage):
    claude_log(home, claude_reply("a", prompt, output=0, model=model, usage=usage))
    return Read(home)


@pytest.mark.parametrize(
    ("spelling", "model", "provider"),
    [
        ("claude-opus-4-6[1m]", OPUS, None),
        ("claude-opus-4-6@default", OPUS, None),
        ("us.anthropic.claude-opus-4-6-v1", "us.anthropic.claude-opus-4-6-v1", "aws"),
        ("litellm/bedrock/us.anthropic.claude-opus-4-6-v1", "us.anthropic.claude-opus-4-6-v1", "aws"),
        ("openrouter/anthropic/claude-opus-4.6", "anthropic/claude-opus-4.6", "openrouter"),
        ("github-copilot/claude-haiku-4.5", "claude-haiku-4.5", "github-copilot"),
        ("our-gateway/anthropic/claude-opus-4.6", OPUS, None),
        ("glm-4.7", "glm-4.7", "zai"),
        ("zai-coding-plan/glm-4.7", "glm-4.7", "zai"),
    ],
)
def test_a_model_is_priced_under_any_spelling(tmp_path, spelling, model, provider):
    assert one_request(tmp_path, spelling).totals.cost == pytest.approx(listed(model, provider))


def test_a_price_that_is_not_the_providers_own_is_named(tmp_path):
    assert "maker's list price" in one_request(tmp_path, f"our-gateway/{OPUS}").notes
    assert not one_request(tmp_path, f"anthropic/{OPUS}").notes.count("price")


@pytest.mark.parametrize("model", ["opencode/kimi-k2.5-free", "openrouter/deepseek/deepseek-r1:free"])
def test_a_free_model_costs_nothing(tmp_path, model):
    assert one_request(tmp_path, model).totals.cost == 0


@pytest.mark.parametrize(
    "model", ["our-own-sonnet", "sglang/deepseek-r1", "lmstudio/openai/gpt-5.5", "deepseek-r1:32b"]
)
def test_an_unknown_or_local_model_is_unpriced_and_still_ranked(tmp_path, model):
    totals = one_request(tmp_path, model).totals
    assert (totals.cost, totals.unpriced_tokens, totals.weight > 0) == (None, PROMPT, True)


def test_cache_writes_are_priced_by_lifetime(tmp_path):
    usage = {"cache_creation_input_tokens": PROMPT, "cache_creation": {"ephemeral_1h_input_tokens": 40_000}}
    expected = listed(SONNET, cache_write_tokens=PROMPT, cache_write_1h_tokens=40_000)
    assert one_request(tmp_path, SONNET, 0, **usage).totals.cost == pytest.approx(expected)


def test_a_long_prompt_reprices_its_whole_request(tmp_path):
    cost = one_request(tmp_path, "claude-sonnet-4-5", 300_000).totals.cost
    assert cost == pytest.approx(listed("claude-sonnet-4-5", input_tokens=300_000))
    assert cost > 3 * listed("claude-sonnet-4-5")


def test_logged_surcharges_are_added(tmp_path):
    assert one_request(tmp_path, OPUS, inference_geo="us").totals.cost == pytest.approx(1.1 * listed(OPUS))
    searched = one_request(tmp_path, OPUS, server_tool_use={"web_search_requests": 20})
    assert searched.totals.cost == pytest.approx(listed(OPUS, web_searches=20))
    assert sum(searched.ledger.part(part).value.sum() for part in Part) == pytest.approx(searched.totals.cost)


def in_tier(home, tier):
    chosen = codex_line("event_msg", type="thread_settings_applied", thread_settings={"service_tier": tier})
    codex_log(home, chosen, codex_usage(PROMPT, output=0))
    return Read(home)


def test_a_tier_is_priced_with_its_markup_even_before_the_list_has_it(tmp_path):
    later = at(day=365)
    markup = listed("gpt-5.5", context={"service_tier": "priority"}, time=later) / listed("gpt-5.5", time=later)
    assert markup > 1
    assert in_tier(tmp_path, "priority").totals.cost == pytest.approx(markup * listed("gpt-5.5"))


def test_an_unknown_tier_is_not_priced_as_standard(tmp_path):
    read = in_tier(tmp_path, "warp")
    assert (read.totals.cost, read.coverage[0].unpriced_models) == (None, ["gpt-5.5 (warp)"])


def with_logged_cost(home, model, cost):
    openclaw_log(home, openclaw_reply(PROMPT, model=model, usage={"output": 0, "cost": {"total": cost}}))
    return Read(home)


def test_a_logged_cost_is_used_only_where_the_list_has_no_price(tmp_path):
    read = with_logged_cost(tmp_path, "house-model", 0.25)
    assert (read.totals.cost, "logged cost" in read.notes) == (pytest.approx(0.25), True)
    assert with_logged_cost(tmp_path, "house-model", 0).totals.cost is None
    assert with_logged_cost(tmp_path, SONNET, 40).totals.cost == pytest.approx(listed(SONNET))


def test_a_logged_cost_that_is_a_faster_tiers_shows_that_tier(tmp_path):
    fast = listed("claude-opus-5-5", context={"speed": "fast"})
    read = with_logged_cost(tmp_path, "claude-opus-5-5", fast)
    assert read.totals.cost == pytest.approx(fast)
    assert list(read.ledger.by_route(read.ledger.live)) == ["anthropic/claude-opus-5-5 (fast)"]


@pytest.mark.parametrize(("changed", "is_hour"), [(at(-9), True), (at(5), False)], ids=["before", "after"])
def test_an_hour_cache_in_the_settings_prices_writes_unless_the_log_shows_it_was_off(tmp_path, changed, is_hour):
    cold = [openclaw_reply(0, second, usage={"cacheWrite": 1000}) for second in (0, 1800, 3600)]
    openclaw_log(tmp_path, *cold)
    config = put(tmp_path, ".openclaw/openclaw.json", {"agents": {"defaults": {"params": {"cacheRetention": "long"}}}})
    os.utime(config, (changed, changed))
    assert Read(tmp_path).ledger.write_1h.sum() == (3000 if is_hour else 0)


def test_the_users_own_price_is_used(tmp_path):
    write_settings("prices: {house-model: {input: 2, output: 10}}")
    assert one_request(tmp_path, "house-model").totals.cost == 0.2


def test_the_same_rows_can_be_priced_on_another_model(tmp_path):
    ledger = one_request(tmp_path, OPUS).ledger
    cost = ledger.cost_at(ledger.rates_on(SONNET, "", ledger.live), ledger.live).sum()
    assert cost == pytest.approx(listed(SONNET))
    assert ledger.prices.edition == f"genai-prices {genai_prices.__version__}"


def test_scenarios_are_ranked_by_money(tmp_path):
    cached = claude_reply("a", 0, usage={"cache_read_input_tokens": PROMPT}, cwd="/cached")
    claude_log(tmp_path, cached, name="cached")
    claude_log(tmp_path, claude_reply("b", 0, output=10_000, cwd="/wordy"), name="wordy")
    assert [scenario.name for scenario in Read(tmp_path).ledger.ranked] == ["wordy", "cached"]


def test_a_result_is_sized_by_billed_growth_and_not_by_its_length(tmp_path):
    records = list(claude_code.records(chat("one", SONNET, task(at(), "Go", Step("shell", "cat data", lines(1000))))))
    *_, last = (record["message"]["usage"] for record in records if record["type"] == "assistant")
    last["cache_creation_input_tokens"] += 5000
    put(tmp_path, ".claude/projects/p/one.jsonl", json_lines(records))
    tokens, _ = Read(tmp_path).ledger.part(Part.TOOL_RESULTS)
    assert tokens.sum() == pytest.approx(last["cache_creation_input_tokens"], rel=0.01)


def test_the_packaged_vocabulary_is_the_one_that_tiktoken_pins():
    original = b"".join(b"%s %d\n" % (base64.b64encode(token), rank) for rank, token in enumerate(vocabulary()))
    assert hashlib.sha256(original).hexdigest() in inspect.getsource(openai_public.o200k_base)
    assert count_o200k("hello world") == 2
