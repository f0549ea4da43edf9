"""Plays the story through the real core and the real panel code, on mock pins."""

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

import numpy as np

from edge_emotion.config import Config
from edge_emotion.decide.decider import Decider
from edge_emotion.decide.patterns import PatternPlayer
from edge_emotion.demo import story
from edge_emotion.demo.scene import Scene
from edge_emotion.messages import Record, Tick
from edge_emotion.monitor import Watcher, load_networks
from edge_emotion.overlay import annotate
from edge_emotion.perceive.geometry import Image
from firmware_bridge.fakes.pins import MockPins
from firmware_bridge.panel import Panel
from firmware_bridge.settings import OUTPUT_NAMES


class DemoFrame(NamedTuple):
    tick: Tick
    record: Record
    picture: Image
    buzzing: bool


def play(config: Config, decider: Decider) -> Iterator[DemoFrame]:
    watcher = Watcher(Config(), load_networks(config))  # The synthetic camera is upright.
    player = PatternPlayer()
    scene, random, pins = Scene(), np.random.default_rng(0), MockPins()
    with closing(Panel(pins, config.pins)) as panel:
        for index in range(round(story.DURATION_S * story.FRAMES_PER_S)):
            t = index / story.FRAMES_PER_S
            frame = scene.draw(t, story.face_shares(t), story.eyes_shut(t))
            tick = Tick(t, watcher.observe(t, frame), story.eda_samples(t, random))
            record = decider.decide(tick)
            panel.show(player.signals(record))
            lamps = [pins.level(getattr(config.pins, name)) for name in OUTPUT_NAMES]
            caption = f"SYNTHETIC: {story.chapter_at(t).caption}"
            picture = annotate(frame, caption, watcher.perceiver.landmarks, record, lamps)
            yield DemoFrame(tick, record, picture, lamps[-1] > 0)
