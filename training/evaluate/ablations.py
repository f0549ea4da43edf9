"""What each of the two families' switches gives and costs, from one short run each."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch
from torch import nn

from training.evaluate.metrics import Figures, print_figures
from training.export.timing import pass_ms
from training.loop import Schedule, train
from training.networks import se_resnext
from training.networks.ghost_vgg import GhostVgg, GhostVggShape
from training.networks.se_resnext import SeResNext
from training.tasks.expression import ExpressionTask

SCHEDULE = Schedule(1000, rate=0.7, checkpoint_steps=1000, mixed_precision=True)
# The Ghost-VGG from which each switch is tried.
ALL_GHOST = GhostVggShape(((48, 48), (96, 96, 96), (192, 192), (256,)), stem_channels=32)
PLAIN_FIRST = replace(
    ALL_GHOST, stages=((32, 32), (64, 64, 64), (192, 192), (256,)), plain_stages=2
)
VARIANTS: dict[str, Callable[[], nn.Module]] = {
    "ghost_vgg": partial(GhostVgg, ALL_GHOST),
    "ghost_vgg_with_transformer": partial(GhostVgg, replace(ALL_GHOST, transformer=True)),
    "ghost_vgg_with_mish": partial(GhostVgg, replace(ALL_GHOST, mish=True)),
    "ghost_vgg_with_eca": partial(GhostVgg, replace(ALL_GHOST, eca=True)),
    "ghost_vgg_without_ghost": partial(GhostVgg, replace(ALL_GHOST, ghost=False)),
    "ghost_vgg_plain_first": partial(GhostVgg, PLAIN_FIRST),
    "se_resnext": partial(SeResNext, se_resnext.EDGE),
    "se_resnext_without_groups": partial(SeResNext, replace(se_resnext.EDGE, groups=1)),
    "se_resnext_without_se": partial(SeResNext, replace(se_resnext.EDGE, squeeze_excite=False)),
}


def print_ablations(data_root: Path, runs: Path) -> None:
    """Finished runs are kept, so a second call only measures."""
    task, accuracy, cost_ms = ExpressionTask(data_root, 48), Figures(), Figures()
    for name, build in VARIANTS.items():
        torch.manual_seed(SCHEDULE.seed)
        network = build()
        train(network, task, SCHEDULE, runs / "ablations" / name)
        with torch.no_grad():
            accuracy[name] = task.validate(network.eval())["accuracy"]
    for name, build in VARIANTS.items():
        cost_ms[name] = pass_ms(build(), 48)
    print_figures("Variant", {"FER+ PublicTest accuracy": accuracy, "One pass, ms": cost_ms})
