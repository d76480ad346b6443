"""Sessions come out of their columns as they went in."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from auditui.analysis.selection import Contents, Selection
from auditui.model.requests import Request, Requests
from auditui.model.sessions import Sessions
from auditui.model.usage import Item, Kind, Part, Run, Session

WORDS = st.sampled_from(["", "a", "сводка", "half an emoji \ud83d"])
TIMES = st.floats(1, 4e9)
CHECKSUMS = st.integers(0, 2**64 - 1)
RUNS = st.builds(Run, st.sampled_from(Kind), TIMES, WORDS, silent=st.booleans())
ITEMS = st.builds(Item, st.integers(0, 9), st.sampled_from(Part), st.floats(0, 1e7), WORDS, call=CHECKSUMS)


def requests(*times, model="one"):
    return Requests.of(Request(0, time, 1, 2, 3, 4, model=model) for time in times)


SESSIONS = st.builds(
    Session,
    id=WORDS,
    log=WORDS,
    project=WORDS,
    started=TIMES,
    requests=st.lists(TIMES, max_size=3).map(lambda times: requests(*times)),
    runs=st.lists(RUNS, max_size=3),
    items=st.lists(ITEMS, max_size=3),
)


def whole(session):
    return replace(session, runs=list(session.runs), items=list(session.items))


def numbered(count, start=0):
    return [
        Session(f"s{n}", n, runs=[Run(Kind.CRON, n, "Check", silent=n % 2 == 1)], requests=requests(n))
        for n in range(start, start + count)
    ]


@given(st.lists(SESSIONS, max_size=5), st.lists(SESSIONS, max_size=5))
def test_every_field_survives_however_reading_and_adding_take_turns(earlier, later):
    stored = Sessions(earlier)
    assert [whole(session) for session in stored] == earlier
    for session in later:
        stored.append(session)
    from_the_end = [whole(stored.records[-1 - back]) for back in range(len(stored))]
    assert from_the_end[::-1] == earlier + later


def test_a_thousand_runs_of_a_job_share_their_patterns():
    stored = Sessions(numbered(1000))
    assert [run.silent for run in stored.runs.records.examples()] == [False, True]
    assert stored.with_id("s777").runs[0] == Run(Kind.CRON, 777, "Check", silent=True)
    assert stored.with_id("s1000") is None


def test_a_run_that_is_stored_again_changes_alone():
    stored = Sessions(numbered(4))
    first, _ = stored.runs_where(lambda run: run.silent)
    first.run.origin = "job"
    assert [run.origin for run in stored.runs.records] == ["", "", "", ""]
    stored.store_runs([first])
    assert [run.origin for run in stored.runs.records] == ["", "job", "", ""]


def test_a_run_is_placed_in_its_own_project_past_sessions_that_have_none():
    run = Run(Kind.SCRIPTED, 1)
    stored = Sessions(
        [Session(project="empty"), Session(project="a", runs=[run, run]), Session(project="b", runs=[run])]
    )
    assert [placed.project for placed in stored.runs_where(bool)] == ["a", "a", "b"]


def test_the_session_that_was_used_last_need_not_have_started_last():
    resumed = Session("resumed", started=1, requests=requests(1, 9), version="1")
    short = Session("short", started=5, requests=requests(5), version="2")
    stored = Sessions([resumed, short, Session("no requests")])
    assert (stored.last_started().id, stored.last_used().id) == ("short", "resumed")
    assert stored.last_used(lambda session: session.version == "2").id == "short"
    assert Sessions().last_used() is None


def test_a_selection_counts_through_several_installs():
    installs = [Sessions(numbered(3)), Sessions(), Sessions(numbered(2, start=11))]
    chosen = np.array([3, 0, 4, 1])
    sessions = Selection([install.records for install in installs], chosen)
    runs = Contents([install.runs for install in installs], chosen)
    assert sessions.values("id") == [session.id for session in sessions] == ["s11", "s0", "s12", "s1"]
    assert runs.column("time").tolist() == [11, 0, 12, 1]
    assert runs.each(lambda run: run.silent).tolist() == [True, False, False, True]
    assert runs.only(np.array([2]))[0].time == 12
