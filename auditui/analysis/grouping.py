"""Puts all installs' sessions in one order, and decides which of them paid for each request."""

from dataclasses import dataclass

import numpy as np

from auditui.analysis.arrays import Floats, Ints, Mask, distinct, sums
from auditui.analysis.rows import Rows
from auditui.analysis.selection import Contents, Selection
from auditui.model.period import Period
from auditui.model.setup import Install
from auditui.model.usage import Item, Run, Session


@dataclass
class Grouping:
    """The sessions that spent something in the period, oldest first."""

    installs: list[Install]
    sessions: Selection[Session]
    install_of: Ints
    """For each session, the position of its install."""
    runs: Contents[Run]
    items: Contents[Item]
    rows: Rows
    is_billed: Mask
    """For each request: it lies in the period, and is no copy."""
    output: Floats
    """For each request, the largest count among its copies, since one can predate the final count."""


def group(installs: list[Install], period: Period) -> Grouping:
    stores = [install.sessions for install in installs]
    owners = np.repeat(np.arange(len(stores)), [len(store) for store in stores])
    sessions = Selection([store.records for store in stores], np.arange(len(owners)))
    rows = Rows([store.requests for store in stores])
    order = np.lexsort((-rows.lengths, sessions.column("started")))  # of two copies, the fuller comes first
    rows = rows.of_sessions(order)

    time = rows.column("time")
    is_original, output = _originals(rows)
    is_billed = is_original & (period.start <= time) & (time < period.end)
    for owner in distinct(owners[order][rows.session[time < period.start]]).tolist():
        installs[owner].has_older_logs = True

    has_spent = sums(rows.session, is_billed, len(order)) > 0
    is_kept = has_spent[rows.session]
    kept = order[has_spent]
    return Grouping(
        installs=installs,
        sessions=sessions.only(kept),
        install_of=owners[kept],
        runs=Contents([store.runs for store in stores], kept),
        items=Contents([store.items for store in stores], kept),
        rows=rows.of_sessions(np.flatnonzero(has_spent)),
        is_billed=is_billed[is_kept],
        output=output[is_kept],
    )


def _originals(rows: Rows) -> tuple[Mask, Floats]:
    """Forks, resumes, backups and migrations repeat requests. The first session to hold one paid for it."""
    key = rows.column("key")
    candidates = np.flatnonzero(~rows.column("copy"))
    by_key = candidates[np.argsort(key[candidates], kind="stable")]
    is_first = np.ones(len(by_key), np.bool_)
    is_first[1:] = key[by_key[1:]] != key[by_key[:-1]]
    is_original = np.zeros(len(key), np.bool_)
    is_original[by_key[is_first]] = True
    largest = rows.column("output").astype(np.float64)
    if len(by_key):
        largest[by_key[is_first]] = np.maximum.reduceat(largest[by_key], np.flatnonzero(is_first))
    return is_original, largest
