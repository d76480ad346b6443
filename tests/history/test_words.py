"""Every reason, measure and fault has its sentence."""

import pytest
from msgspec.structs import replace

from auditui.agents.discovery import Source
from auditui.history.compare import compare
from auditui.history.faults import Fault
from auditui.history.reasons import measure_in_words, reason_in_words
from auditui.history.status import read_status
from auditui.model.comparison import Reason
from auditui.model.levels import Level, Why
from auditui.model.targets import Measure
from auditui.report.status import alert_message
from tests.history.homes import first_week, fix, planned, write_digest


@pytest.fixture
def result(tmp_path):
    document = planned(first_week(tmp_path, runs=2), fix(Measure.RUN_SIZE, 0.5))
    return compare(document, document).fixes[0]


def test_each_reason_and_measure_has_words_of_its_own(result):
    assert len({reason_in_words(replace(result, why=why)) for why in Reason}) == len(Reason)
    assert len({measure_in_words(replace(result, measured_as=measure)) for measure in Measure}) == len(Measure)


def test_each_fault_has_words_of_its_own(tmp_path):
    status = read_status(Source((write_digest(tmp_path, runs=0),)))
    assert len({alert_message(replace(status, faults=[Fault(Level.WARN, why)])) for why in Why}) == len(Why)
