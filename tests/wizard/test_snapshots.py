"""Every screen at both sizes. After a deliberate change: `pytest tests/wizard --snapshot-update`."""

from functools import partial

import pytest

from tests.screenshots import SCREENS, demo_wizard, open_screen


@pytest.mark.parametrize("size", [(80, 24), (160, 50)], ids=["narrow", "wide"])
@pytest.mark.parametrize("name", SCREENS)
def test_screen(snap_compare, name, size):
    assert snap_compare(demo_wizard(), terminal_size=size, run_before=partial(open_screen, name=name))
