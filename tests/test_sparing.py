from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edge_emotion.assembly.watcher import Watcher
from edge_emotion.decide.settings import AngerSettings
from edge_emotion.settings.config import Config
from tests.support.media import portrait, with_noise


def watched(networks, frames, rate, config=None):
    """The faces, and the indexes of the frames on which each network ran."""
    ran, faces = defaultdict(list), []

    def counted(name):
        def run(tensor):
            ran[name].append(len(faces))
            return getattr(networks, name)(tensor)

        return run

    spies = {name: counted(name) for name in ("landmarks", "eyes")}
    watcher = Watcher(config or Config(), networks._replace(expression=(), **spies))
    for index, frame in enumerate(frames):
        faces.append(watcher.observe(index / rate, with_noise(frame, index)).face)
    return faces, ran


@pytest.mark.parametrize("rate", [10, 30, 60])
def test_a_still_face_is_read_ten_times_a_second(networks, rate):
    _, ran = watched(networks, [portrait()] * rate, rate)
    assert set(np.diff(ran["landmarks"][-8:])) == {rate // 10}


@pytest.mark.parametrize(("rate", "passes"), [(30, 1), (15, 1), (10, 2)])
def test_only_open_eyes_take_turns(networks, rate, passes):
    _, ran = watched(networks, [portrait()] * 4 + [portrait(eyes_shut=True)] * 4, rate)
    assert [ran["eyes"].count(index) for index in range(8)] == [2] + [passes] * 3 + [2] * 4


@settings(max_examples=10)
@given(st.lists(st.booleans(), min_size=4, max_size=12))
def test_no_frame_of_a_closure_is_missed(networks, shut):
    faces, _ = watched(networks, [portrait(eyes_shut=now) for now in shut], 30)
    assert [face.eyes_closed > 0.5 for face in faces] == shut


@pytest.mark.parametrize("still_frames", [6, 7, 8])
def test_a_sudden_move_is_followed_at_once(networks, still_frames):
    frames = [portrait()] * still_frames + [np.roll(portrait(), 16, axis=1)]
    faces, _ = watched(networks, frames, 30)
    assert 640 * (faces[-1].x - faces[-2].x) == pytest.approx(16, abs=3)


def test_spotting_apexes_fits_every_frame(networks):
    config = Config(anger=AngerSettings(micro_expressions=True))
    _, ran = watched(networks, [portrait()] * 8, 30, config)
    assert set(ran["landmarks"]) == set(range(8))
