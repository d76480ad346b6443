"""Where in the logs a row, a run or a segment of the ledger came from."""

import numpy as np

from auditui.analysis.ledger import Ledger
from auditui.model.quotes import Place


def place_of_row(ledger: Ledger, row: int) -> Place:
    """The run that this request belongs to."""
    install = ledger.scenarios[int(ledger.scenario[row])].install
    session = int(ledger.session[row])
    run = int(ledger.run[row] - ledger.runs.first[session])
    return Place(install.id, ledger.sessions.value(session, "id"), run=run)


def place_of_run(ledger: Ledger, run: int) -> Place:
    return place_of_row(ledger, int(ledger.run_first[run]))


def place_of_segment(ledger: Ledger, segment: int) -> Place:
    """Its result, or the run that first carried it where it has none in this session."""
    row = int(ledger.segment_start[segment])
    run = place_of_row(ledger, row)
    number = int(ledger.segment_item[segment] - ledger.items.first[ledger.session[row]])
    return run if number < 0 else Place(run.agent, run.session, item=number)


def first_row_at(ledger: Ledger, place: Place) -> int | None:
    """The first paid request of the run at this place."""
    for number, session_id in enumerate(ledger.sessions.values("id")):
        if session_id == place.session:
            for row in np.flatnonzero((ledger.session == number) & (ledger.billed > 0)).tolist():
                if place_of_row(ledger, row) == place:
                    return int(row)
    return None
