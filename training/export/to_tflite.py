"""PyTorch to an int8 .tflite file with float inputs and outputs."""

import tempfile
from pathlib import Path

import litert_torch
from ai_edge_quantizer import qtyping, quantizer, recipe
from torch import Tensor, nn


def to_tflite(network: nn.Module, samples: list[Tensor]) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        float_path = str(Path(folder) / "float.tflite")
        litert_torch.convert(network, (samples[0],)).export(float_path)
        converter = quantizer.Quantizer(float_path, recipe.static_wi8_ai8())
        for boundary in (qtyping.TFLOperationName.INPUT, qtyping.TFLOperationName.OUTPUT):
            converter.update_quantization_recipe(".*", boundary, algorithm_key="no_quantize")
        feeds = [{"args_0": sample.numpy()} for sample in samples]
        ranges = converter.calibrate({"serving_default": feeds})
        return bytes(converter.quantize(ranges).quantized_model)
