"""What the model's side was sent, in tokens and in money, set against a prediction. It uses nothing of auditui's."""

from dataclasses import dataclass

from genai_prices import Usage, calc_price

TOLERANCE = 0.1


@dataclass(frozen=True)
class Spend:
    tokens: int = 0
    cost: float = 0

    def __add__(self, other):
        return Spend(self.tokens + other.tokens, self.cost + other.cost)

    def __sub__(self, other):
        return Spend(self.tokens - other.tokens, self.cost - other.cost)

    def __str__(self):
        return f"{self.tokens:,} (${self.cost:.3f})"


def spend(rows):
    return sum(map(_of_request, rows), Spend())


def _of_request(row):
    written = row["input"] - row["cached"] if row["protocol"] == "anthropic" else 0
    usage = Usage(
        input_tokens=row["input"],
        cache_read_tokens=row["cached"],
        cache_write_tokens=written,
        output_tokens=row["output"],
    )
    return Spend(row["input"] + row["output"], float(calc_price(usage, row["model"]).total_price))


def _of_amount(amount):
    return Spend(amount["tokens"], amount["cost"])


def keeps_promise(name, fix, measured):
    """Prints the comparison. Only tokens decide: money also depends on what happened to be in the cache."""
    predicted = _of_amount(fix["saving"])
    line = f"{name}: predicted {predicted}, measured {measured}"
    is_kept = abs(measured.tokens - predicted.tokens) <= TOLERANCE * abs(predicted.tokens)
    if fix.get("range"):
        low = _of_amount(fix["range"]["low"])
        high = _of_amount(fix["range"]["high"])
        line += f", range {low} to {high}"
        is_kept = is_kept or low.tokens <= measured.tokens <= high.tokens
    print(f"\n{'kept' if is_kept else 'MISSED'} {line}", flush=True)
    return is_kept
