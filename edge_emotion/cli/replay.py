"""`edge-emotion replay`."""

import logging
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from calibration.store import DriverProfile
from edge_emotion.calibrating import CalibrationKeeper, driver_file
from edge_emotion.cli.output import json_lines, sayer, trip_writer
from edge_emotion.config import Config
from edge_emotion.errors import InputError
from edge_emotion.messages import Observation, Tick
from edge_emotion.monitor import Watcher, load_networks, make_decider
from edge_emotion.narration import Narrator
from edge_emotion.recordings.eda_files import read_eda
from edge_emotion.recordings.pictures import read_frames
from edge_emotion.replay import replay_ticks, trip_recording, without_camera
from edge_emotion.trips.archive import make_header
from edge_emotion.trips.format import is_sqlite
from edge_emotion.trips.redecide import stored_config
from edge_emotion.trips.trip import Trip

log = logging.getLogger(__name__)


def _ticks(arguments: Namespace, config: Config) -> tuple[Iterable[Tick], bool]:
    """The ticks, and whether they carry EDA."""
    eda = read_eda(arguments.eda, arguments.eda_offset) if arguments.eda else None
    if arguments.video is None:
        if eda is None:
            raise InputError("replay needs a video, a folder of pictures, a trip, or --eda FILE")
        return replay_ticks(without_camera(eda), eda), True
    if is_sqlite(arguments.video):
        frames, stored_eda = trip_recording(arguments.video)
        eda = eda or stored_eda
    else:
        frames = read_frames(arguments.video, arguments.fps)
    if eda is None:
        log.info("no EDA given, so working from the face alone")
    watcher = Watcher(config, load_networks(config))
    observations: Iterable[tuple[float, Observation]] = (
        (t, watcher.observe(t, f)) for t, f in frames
    )
    return replay_ticks(observations, eda), eda is not None


def run(arguments: Namespace, config: Config) -> int:
    if arguments.config is None and arguments.video and is_sqlite(arguments.video):
        with Trip(arguments.video) as trip:
            stored = stored_config(trip)
        config = replace(config, camera=stored.camera, eda=stored.eda)
    ticks, has_eda = _ticks(arguments, config)
    keeper = CalibrationKeeper(driver_file(config, arguments.driver)) if arguments.driver else None
    profile = keeper.profile if keeper else DriverProfile()
    decider = make_decider(config, profile, has_eda=has_eda)
    header = make_header(config, decider, arguments.driver, profile, live=False)
    narrator, say, faces = Narrator(), sayer(arguments.jsonl), Counter[bool]()
    inputs = [arguments.video, arguments.eda, arguments.config, arguments.trip]
    with json_lines(arguments.jsonl, inputs) as write, trip_writer(arguments.trip, header) as store:
        for tick in ticks:
            record = decider.decide(tick)
            write(record)
            store(tick, record)
            faces[record.face] += 1
            for line in narrator.news(record):
                say(line)
    if keeper:
        keeper.save(decider.baseline.learned)
    say(f"{faces.total()} records; the driver's face was tracked in {faces[True]}")
    return 0
