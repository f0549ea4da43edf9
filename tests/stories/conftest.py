from functools import partial

import pytest

from tests.support.story import Story

CAMERAS = {"10": (10, 0), "15": (15, 0), "30": (30, 0), "15-dropping": (15, 0.25)}


@pytest.fixture(params=CAMERAS.values(), ids=CAMERAS)
def drive(request):
    """Every story is told at each frame rate, and with dropped frames."""
    return partial(Story, *request.param)
