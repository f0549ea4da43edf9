"""PyTorch to a Q/DQ ONNX file within TensorRT's rules: symmetric int8, and float biases."""

import tempfile
from pathlib import Path

import onnx
import onnxruntime
import torch
from onnxruntime import quantization
from torch import Tensor, nn

from models_quantized.engine import Floats

OPSET = 17  # The newest that TensorRT 8.6 reads.


class _Feeds(quantization.CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, name: str, samples: list[Tensor]) -> None:
        self._feeds = ({name: sample.numpy()} for sample in samples)

    def get_next(self) -> dict[str, Floats] | None:
        return next(self._feeds, None)


def to_onnx(
    network: nn.Module, samples: list[Tensor], input_name: str, output_names: list[str]
) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        float_path, int8_path = Path(folder) / "float.onnx", Path(folder) / "int8.onnx"
        torch.onnx.export(
            network,
            (samples[0],),
            float_path,
            input_names=[input_name],
            output_names=output_names,
            opset_version=OPSET,
            dynamo=False,  # The newer exporter starts at opset 18.
        )
        quantization.quant_pre_process(float_path, float_path, skip_symbolic_shape=True)
        quantization.quantize_static(
            float_path,
            int8_path,
            _Feeds(input_name, samples),
            quant_format=quantization.QuantFormat.QDQ,
            op_types_to_quantize=["Conv"],
            per_channel=True,
            extra_options={
                "ActivationSymmetric": True,
                "QuantizeBias": False,
                "OpTypesToExcludeOutputQuantization": ["Conv"],
            },
        )
        model = onnx.load(int8_path)
    del model.metadata_props[:]
    return bytes(model.SerializeToString())


class OnnxNetwork:
    """Runs the Q/DQ graph as written: fused int8 kernels saturate on CPUs without VNNI."""

    def __init__(self, content: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.add_session_config_entry("session.disable_quant_qdq", "1")
        self._session = onnxruntime.InferenceSession(content, options)
        self._input = self._session.get_inputs()[0].name

    def __call__(self, tensor: Floats) -> list[Floats]:
        return list(self._session.run(None, {self._input: tensor}))
