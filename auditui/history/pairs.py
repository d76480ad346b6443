"""Finds the same scenario in two audits, and prices both alike."""

from auditui.model.amounts import Totals
from auditui.model.document import Document
from auditui.model.scenarios import ScenarioRow

Pair = tuple[ScenarioRow | None, ScenarioRow | None]


def match(before: Document, after: Document) -> list[Pair]:
    """By id, then by name, since a job that is made again gets a new id."""
    unmatched = {row.id: row for row in after.scenarios}
    partners = {row.id: unmatched.pop(row.id) for row in before.scenarios if row.id in unmatched}
    for row in (row for row in before.scenarios if row.id not in partners):
        same = (new for new in unmatched.values() if (new.agent, new.kind, new.name) == (row.agent, row.kind, row.name))
        if partner := next(same, None):
            partners[row.id] = unmatched.pop(partner.id)
    return [*((row, partners.get(row.id)) for row in before.scenarios), *((None, row) for row in unmatched.values())]


class Pricer:
    """The earlier audit's rates, and the later one's only for models that are new."""

    def __init__(self, before: Document, after: Document) -> None:
        self._rates = after.rates | before.rates

    def _value(self, model: str, totals: Totals) -> float:
        hour = totals.cache_write_1h
        classes = (totals.fresh_input, totals.cache_read, totals.cache_write - hour, hour, totals.output)
        return sum(tokens * rate for tokens, rate in zip(classes, self._rates[model], strict=True)) / 1e6

    def cost(self, row: ScenarioRow) -> float:
        return sum(self._value(model, totals) for model, totals in row.models.items() if totals.cost is not None)

    def weight(self, row: ScenarioRow) -> float:
        return sum(self._value(model, totals) for model, totals in row.models.items())
