"""What one pass of a network costs as int8 on LiteRT. Its weights change no timing."""

import time

import torch
from torch import nn

from models_quantized.litert import LiteRtNetwork
from training.export.to_tflite import to_tflite

TIMED_S = 1.0


def pass_ms(parent: nn.Module, input_px: int) -> float:
    sample = torch.randn(1, 1, input_px, input_px)
    network, tensor = LiteRtNetwork(to_tflite(parent.eval(), [sample])), sample.numpy()
    network(tensor)
    start_s, passes = time.process_time(), 0
    while (elapsed_s := time.process_time() - start_s) < TIMED_S:
        network(tensor)
        passes += 1
    return 1000 * elapsed_s / passes
