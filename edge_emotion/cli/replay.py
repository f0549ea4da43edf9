"""`edge-emotion replay`."""

import logging
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable

from edge_emotion.calibrating import CalibrationKeeper, driver_file
from edge_emotion.cli.output import json_lines, sayer
from edge_emotion.config import Config
from edge_emotion.errors import InputError
from edge_emotion.messages import Observation
from edge_emotion.monitor import Watcher, load_networks, make_decider
from edge_emotion.narration import Narrator
from edge_emotion.recordings.eda_files import read_eda
from edge_emotion.recordings.pictures import read_frames
from edge_emotion.replay import replay_ticks, without_camera

log = logging.getLogger(__name__)


def run(arguments: Namespace, config: Config) -> int:
    eda = read_eda(arguments.eda, arguments.eda_offset) if arguments.eda else None
    observations: Iterable[tuple[float, Observation | None]]
    if arguments.video:
        frames = read_frames(arguments.video, arguments.fps)
        watcher = Watcher(config, load_networks(config))
        observations = ((t, watcher.observe(t, frame)) for t, frame in frames)
    elif eda is not None:
        observations = without_camera(eda)
    else:
        raise InputError("replay needs a video, a folder of pictures, or --eda FILE")
    if eda is None:
        log.info("no EDA given, so working from the face alone")
    keeper = CalibrationKeeper(driver_file(config, arguments.driver)) if arguments.driver else None
    decider = make_decider(config, keeper.profile if keeper else None, has_eda=eda is not None)
    narrator, say, faces = Narrator(), sayer(arguments.jsonl), Counter[bool]()
    with json_lines(arguments.jsonl, [arguments.video, arguments.eda, arguments.config]) as write:
        for tick in replay_ticks(observations, eda):
            record = decider.decide(tick)
            write(record)
            faces[record.face] += 1
            for line in narrator.news(record):
                say(line)
    if keeper:
        keeper.save(decider.baseline.learned)
    say(f"{faces.total()} records; the driver's face was tracked in {faces[True]}")
    return 0
