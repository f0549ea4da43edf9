"""Runs a .tflite file on LiteRT, which hands it to XNNPACK."""

from models_quantized.engine import Floats

try:
    from ai_edge_litert.interpreter import Interpreter
except ImportError:  # Its slower predecessor is all that some boards have.
    from tflite_runtime.interpreter import Interpreter


class LiteRtNetwork:
    def __init__(self, content: bytes, threads: int = 1) -> None:
        self._interpreter = Interpreter(model_content=content, num_threads=threads)
        self._interpreter.allocate_tensors()
        self._input = self._interpreter.get_input_details()[0]["index"]
        # The graph's own order of outputs is arbitrary; the signature numbers them.
        outputs = self._interpreter.get_signature_runner().get_output_details()
        self._outputs = [outputs[name]["index"] for name in sorted(outputs)]

    def __call__(self, tensor: Floats) -> list[Floats]:
        self._interpreter.set_tensor(self._input, tensor)
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(index) for index in self._outputs]
