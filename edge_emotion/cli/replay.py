"""`edge-emotion replay`."""

import logging
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable
from typing import get_args

from msgspec.structs import replace

from calibration.habits import HabitsFile
from calibration.store import DriverProfile
from edge_emotion.calibrating import CalibrationKeeper, driver_file
from edge_emotion.cli.output import json_lines, sayer, trip_writer
from edge_emotion.config import Config
from edge_emotion.errors import InputError
from edge_emotion.messages import BodySensor, Tick
from edge_emotion.monitor import Watcher, load_networks, make_decider
from edge_emotion.narration import Narrator
from edge_emotion.recordings.pictures import read_frames
from edge_emotion.recordings.signal_files import Signal, read_signals
from edge_emotion.replay import (
    SENSOR_SIGNALS,
    replay_ticks,
    sensors_of,
    trip_recording,
    without_camera,
)
from edge_emotion.trips.archive import make_header
from edge_emotion.trips.format import is_sqlite
from edge_emotion.trips.redecide import stored_config
from edge_emotion.trips.trip import Trip

log = logging.getLogger(__name__)


def _read_files(arguments: Namespace) -> dict[str, Signal]:
    signals: dict[str, Signal] = {}
    for sensor, quantities in SENSOR_SIGNALS.items():
        if path := getattr(arguments, sensor):
            found = read_signals(path, quantities, arguments.eda_offset)
            signals |= next({name: found[name]} for name in quantities if name in found)
    return signals


def _ticks(arguments: Namespace, config: Config) -> tuple[Iterable[Tick], set[str]]:
    """The ticks, and the sensors whose signals they carry."""
    signals = _read_files(arguments)
    if arguments.video is None:
        if not signals:
            raise InputError("replay needs a video, a folder of pictures, a trip, or --eda FILE")
        return replay_ticks(without_camera(signals), signals), sensors_of(signals)
    if is_sqlite(arguments.video):
        frames, stored = trip_recording(arguments.video)
        given = sensors_of(signals)
        signals |= {name: s for name, s in stored.items() if not sensors_of([name]) & given}
    else:
        frames = read_frames(arguments.video, arguments.fps)
    if "eda_us" not in signals:
        log.info("no EDA given, so working from the face alone")
    watcher = Watcher(config, load_networks(config))
    observations = ((t, watcher.observe(t, frame)) for t, frame in frames)
    return replay_ticks(observations, signals), sensors_of(signals)


def run(arguments: Namespace, config: Config) -> int:
    if arguments.config is None and arguments.video and is_sqlite(arguments.video):
        with Trip(arguments.video) as trip:
            stored = stored_config(trip)
        config = replace(config, camera=stored.camera, eda=stored.eda)
    ticks, sensors = _ticks(arguments, config)
    keeper = CalibrationKeeper(driver_file(config, arguments.driver)) if arguments.driver else None
    profile = keeper.profile if keeper else DriverProfile()
    # Nobody hears a replay's responses, so the driver's habits are used and not changed.
    knows_habits = arguments.driver and config.responses.enabled
    habits = HabitsFile(driver_file(config, arguments.driver)).load() if knows_habits else None
    body = tuple(sensor for sensor in get_args(BodySensor) if sensor in sensors)
    decider = make_decider(
        config, profile, has_eda="eda" in sensors, body_sensors=body, habits=habits
    )
    header = make_header(config, decider, arguments.driver, profile, live=False)
    narrator, say, faces = Narrator(), sayer(arguments.jsonl), Counter[bool]()
    inputs = [getattr(arguments, name) for name in ("video", "config", "trip", *SENSOR_SIGNALS)]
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
