from itertools import groupby

from edge_emotion.live.shedding import Governor


def levels_over(*parts):
    """Each part is (seconds, share of the time spent working, temperature)."""
    governor, levels = Governor(), []
    for seconds, load, temperature_c in parts:
        for _ in range(10 * seconds):
            governor.update((len(levels) + 1) / 10, load / 10, temperature_c)
            levels.append(governor.level)
    return [level for level, _ in groupby(levels)]


def test_overload_sheds_step_by_step_and_recovers():
    assert levels_over((20, 1.0, None), (70, 0.2, None)) == [0, 1, 2, 3, 2, 1, 0]


def test_a_brief_stall_sheds_nothing():
    assert levels_over((10, 0.3, 50), (1, 1.0, 50), (10, 0.3, 50)) == [0]


def test_heat_sheds_only_as_much_as_it_must_and_does_not_flutter():
    assert levels_over((30, 0.2, 79), (60, 0.2, 77), (30, 0.2, 79)) == [0, 1]
    assert levels_over((30, 0.2, 79), (30, 0.2, 70)) == [0, 1, 0]
