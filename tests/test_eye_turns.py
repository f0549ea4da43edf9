import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edge_emotion.assembly.watcher import Watcher
from edge_emotion.settings.config import Config
from tests.support.media import portrait, with_noise


def watched(networks, shut, rate):
    """Whether each frame reads as shut, and how many eyes were read in it."""
    said, passes = [], []

    def counted(tensor):
        passes[-1] += 1
        return networks.eyes(tensor)

    watcher = Watcher(Config(), networks._replace(expression=(), eyes=counted))
    for index, now in enumerate(shut):
        passes.append(0)
        seen = watcher.observe(index / rate, with_noise(portrait(eyes_shut=now), index))
        said.append(seen.face.eyes_closed > 0.5)
    return said, passes


@pytest.mark.parametrize(("rate", "eyes"), [(30, 1), (15, 1), (10, 2)])
def test_only_open_eyes_take_turns(networks, rate, eyes):
    assert watched(networks, [False] * 4 + [True] * 4, rate)[1] == [2] + [eyes] * 3 + [2] * 4


@settings(max_examples=10)
@given(st.lists(st.booleans(), min_size=4, max_size=12))
def test_no_frame_of_a_closure_is_missed(networks, shut):
    assert watched(networks, shut, 30)[0] == shut
