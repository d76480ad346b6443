"""What the same requests cost on another model or service tier."""

import numpy as np

from auditui.analysis.arrays import Floats, Ints, distinct, ratio
from auditui.analysis.ledger import Ledger

PREMIUM_TIERS = ("priority", "fast")


def price_share(ledger: Ledger, rows: Ints, model: str, tier: str) -> Floats | None:
    """The cost of each request there, as a share of its cost as it ran. None where either price is unknown."""
    cost = ledger.cost_at(ledger.rates_on(model, tier, rows), rows)
    if np.isnan(cost).any() or not ledger.priced[rows].all():
        return None
    as_it_ran = ledger.cost_at(ledger.rates(rows), rows)
    return np.where(as_it_ran > 0, ratio(cost, as_it_ran), 1)


def standard_share(ledger: Ledger, rows: Ints) -> Floats:
    """The share of each request's cost that the standard tier would have charged."""
    shares = np.ones(len(rows))
    for route in distinct(ledger.route[rows]).tolist():
        model, tier = ledger.routes[route]
        is_on_route = ledger.route[rows] == route
        share = price_share(ledger, rows[is_on_route], model, "") if tier in PREMIUM_TIERS else None
        if share is not None:
            shares[is_on_route] = np.minimum(share, 1)
    return shares
