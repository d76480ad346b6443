"""Finds the same scenario in two audits, and prices both alike."""

from typing import NamedTuple

from auditui.model.amounts import Amount, Totals
from auditui.model.document import Document
from auditui.model.scenarios import ScenarioRow

_MILLION = 1e6


class Pair(NamedTuple):
    old: ScenarioRow | None
    new: ScenarioRow | None


def match(old_rows: list[ScenarioRow], new_rows: list[ScenarioRow]) -> list[Pair]:
    """By id, then by name, since a job that is made again gets a new id."""
    unmatched = {row.id: row for row in new_rows}
    partners = {row.id: unmatched.pop(row.id) for row in old_rows if row.id in unmatched}
    by_name = {(row.agent, row.kind, row.name): row for row in reversed(unmatched.values())}
    for row in old_rows:
        name = (row.agent, row.kind, row.name)
        if row.id not in partners and name in by_name:
            partners[row.id] = unmatched.pop(by_name.pop(name).id)
    pairs = [Pair(row, partners.get(row.id)) for row in old_rows]
    return pairs + [Pair(None, row) for row in unmatched.values()]


class Pricer:
    """Prices one audit's figures at the rates that both audits share: the earlier one's, where it has them."""

    def __init__(self, document: Document, before: Document, after: Document) -> None:
        self._own_rates = document.rates
        known_rates = _known_rates(after) | _known_rates(before)
        self._priced = set(known_rates)
        self._shared_rates = after.rates | before.rates | known_rates

    def factor(self, row: ScenarioRow) -> float:
        """What turns the scenario's own weights into shared ones."""
        at_own_rates = _value(row.models, self._own_rates)
        return _value(row.models, self._shared_rates) / at_own_rates if at_own_rates else 1

    def amount(self, row: ScenarioRow, amount: Amount) -> Amount:
        """Some of the scenario's spend."""
        weight = amount.weight * self.factor(row)
        priced = {model: totals for model, totals in row.models.items() if model in self._priced}
        if not priced:
            return Amount(amount.tokens, None, amount.tokens, weight)
        value = _value(row.models, self._shared_rates)
        priced_value = _value(priced, self._shared_rates)
        unpriced_share = 1 - sum(totals.tokens for totals in priced.values()) / max(1, row.tokens)
        cost = weight * priced_value / value if value else 0.0
        return Amount(amount.tokens, cost, round(amount.tokens * unpriced_share), weight)


def _known_rates(document: Document) -> dict[str, list[float]]:
    """An unpriced model has rates too, but only to be ranked by."""
    return {model: document.rates[model] for model, totals in document.by_model.items() if totals.cost is not None}


def _value(models: dict[str, Totals], rates: dict[str, list[float]]) -> float:
    value = 0.0
    for model, totals in models.items():
        fresh, read, write, write_1h, output = rates[model]
        value += totals.fresh_input * fresh
        value += totals.cache_read * read
        value += (totals.cache_write - totals.cache_write_1h) * write
        value += totals.cache_write_1h * write_1h
        value += totals.output * output
    return value / _MILLION
