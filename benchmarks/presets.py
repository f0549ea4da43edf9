"""Times the edge and the paper-size networks as int8 on LiteRT. Run it in .venv-training.

The weights are random, which changes no timing, and nothing is kept.
"""

import time

import torch

from models_quantized.litert import LiteRtNetwork
from training.export.to_tflite import to_tflite
from training.recipes import RECIPES

INPUT_PX = {"ghost_vgg": 48, "se_resnext": 48, "ghost_vgg_paper": 48, "se_resnext_paper": 224}
REPEATS = 50


def main() -> None:
    rows = []
    for name, input_px in INPUT_PX.items():
        parent, sample = RECIPES[name].network().eval(), torch.randn(1, 1, input_px, input_px)
        network = LiteRtNetwork(to_tflite(parent, [sample]))
        network(sample.numpy())
        start_s = time.process_time()
        for _ in range(REPEATS):
            network(sample.numpy())
        pass_ms = 1000 * (time.process_time() - start_s) / REPEATS
        rows.append(f"| {name} | {sum(p.numel() for p in parent.parameters()):,} | {pass_ms:.2f} |")
    print("| Network | Parameters | One pass, ms |\n|---|---|---|", *rows, sep="\n")


if __name__ == "__main__":
    main()
