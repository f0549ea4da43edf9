"""`edge-emotion demo`."""

from argparse import Namespace

import cv2

from calibration.store import DriverProfile
from edge_emotion.cli.output import json_lines, sayer, trip_writer
from edge_emotion.config import Config
from edge_emotion.demo import scene, story
from edge_emotion.demo.drive import play
from edge_emotion.errors import InputError
from edge_emotion.monitor import make_decider
from edge_emotion.narration import Narrator
from edge_emotion.trips.archive import make_header


def run(arguments: Namespace, config: Config) -> int:
    say, narrator, chapter, buzzing_frames = sayer(arguments.jsonl), Narrator(), None, 0
    size_px, codec = (scene.WIDTH_PX, scene.HEIGHT_PX), cv2.VideoWriter.fourcc(*"mp4v")
    video = cv2.VideoWriter(str(arguments.video.resolve()), codec, story.FRAMES_PER_S, size_px)
    if not video.isOpened():
        raise InputError(f"{arguments.video} cannot be written; give --video a writable .mp4 path")
    say("A synthetic drive, through the real networks and mock pins.")
    decider = make_decider(config, has_eda=True)
    header = make_header(config, decider, "synthetic", DriverProfile(), live=False)
    try:
        with json_lines(arguments.jsonl) as write, trip_writer(arguments.trip, header) as store:
            for tick, record, picture, buzzing in play(config, decider):
                if chapter != story.chapter_at(record.t):
                    chapter = story.chapter_at(record.t)
                    say(f"{record.t:7.1f} s  ({chapter.caption})")
                for line in narrator.news(record):
                    say(line)
                write(record)
                store(tick, record)
                video.write(picture)
                buzzing_frames += buzzing
    finally:
        video.release()
    say(f"The mock buzzer sounded for {buzzing_frames / story.FRAMES_PER_S:.1f} s in all.")
    say(f"Wrote {arguments.video}")
    return 0
