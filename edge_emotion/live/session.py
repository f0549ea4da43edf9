"""Opens everything that a live run needs, and closes it again however the run ends."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from edge_emotion.config import Config
from edge_emotion.decide.decider import Decider
from edge_emotion.live.chores import Chores
from edge_emotion.live.devices import Devices
from edge_emotion.live.guarded import GuardedWatcher
from edge_emotion.live.runner import Runner, start_clock
from edge_emotion.monitor import load_networks
from edge_emotion.perceive.perceiver import Networks
from firmware_bridge.hardware import Hardware


@contextmanager
def live_session(
    config: Config,
    hardware: Hardware,
    decider: Decider,
    load: Callable[[Config], Networks] = load_networks,
) -> Iterator[Runner]:
    watcher, clock = GuardedWatcher(config, load), start_clock()
    with (
        closing(Chores(hardware.board)) as chores,
        closing(Devices(config, hardware, clock)) as devices,
    ):
        yield Runner(devices, watcher, decider, chores, clock, config.pins.muted)
