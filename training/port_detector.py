"""Initialises our one-channel detector from Google's three-channel one."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from ai_edge_litert import schema_py_generated as schema
from torch import Tensor, nn

from training.networks.detector import LOGIT_FLOOR, BlazeBlock, FaceDetector
from training.teacher import DETECTOR_MEMBER, read_google_model

GOOGLE_VALUES_PER_ANCHOR = 16
GOOGLE_EYES_AND_MOUTH = [4, 5, 6, 7, 10, 11]


def _convolutions(content: bytes) -> Iterator[tuple[Tensor, Tensor]]:
    """Each convolution's weight and bias, in running order and PyTorch's layout."""
    model = schema.ModelT.InitFromPackedBuf(content, 0)
    graph = model.subgraphs[0]
    constants: dict[int, Tensor] = {}
    for operator in graph.operators:
        code = model.operatorCodes[operator.opcodeIndex].deprecatedBuiltinCode
        if code == schema.BuiltinOperator.DEQUANTIZE:
            stored = graph.tensors[operator.inputs[0]]
            halves = np.frombuffer(model.buffers[stored.buffer].data, np.float16)
            constants[operator.outputs[0]] = torch.tensor(halves).float().reshape(*stored.shape)
        elif code == schema.BuiltinOperator.CONV_2D:
            yield constants[operator.inputs[1]].permute(0, 3, 1, 2), constants[operator.inputs[2]]
        elif code == schema.BuiltinOperator.DEPTHWISE_CONV_2D:
            yield constants[operator.inputs[1]].permute(3, 0, 1, 2), constants[operator.inputs[2]]


def _eyes_and_mouth(rows: Tensor) -> Tensor:
    return torch.unflatten(rows, 0, (-1, GOOGLE_VALUES_PER_ANCHOR))[
        :, GOOGLE_EYES_AND_MOUTH
    ].flatten(0, 1)


def port_detector(cache: Path) -> FaceDetector:
    detector = FaceDetector()
    layers = [layer for layer in detector.modules() if isinstance(layer, nn.Conv2d)]
    sources = _convolutions(read_google_model(cache, DETECTOR_MEMBER))
    for layer, (weight, bias) in zip(layers, sources, strict=True):
        if layer is detector.stem:
            weight = weight.sum(1, keepdim=True)  # Grey is the same value in all three colours.
        if layer in (detector.fine_points, detector.coarse_points):
            weight, bias = _eyes_and_mouth(weight), _eyes_and_mouth(bias)
        if layer in (detector.fine_score, detector.coarse_score):
            bias = bias - LOGIT_FLOOR
        if layer.kernel_size == (4, 4):
            weight = nn.functional.pad(weight, (1, 0, 1, 0))
        layer.load_state_dict({"weight": weight, "bias": bias})
    return detector


@torch.no_grad()
def equalise(detector: FaceDetector, pictures: Tensor) -> None:
    """Give each block's filtered channels one range, so that int8 suits all. No result changes."""
    features = detector.stem(pictures).relu()
    for block in (*detector.fine, *detector.coarse):
        assert isinstance(block, BlazeBlock) and block.depthwise.bias is not None
        ranges = block.depthwise(features).abs().amax((0, 2, 3))
        scales = (ranges / ranges.median()).clamp(min=0.1) ** 0.7
        block.depthwise.weight /= scales[:, None, None, None]
        block.depthwise.bias /= scales
        block.pointwise.weight *= scales[None, :, None, None]
        features = block(features)
