"""TensorRT and pycuda, as strict as the real ones, with ONNX Runtime doing the arithmetic."""

from types import SimpleNamespace

import numpy as np
import onnxruntime

from tests.support.libraries import qdq_violations

INT8, WORKSPACE = object(), object()


class FakeCuda:
    """Copies and runs are queued, and happen only when the stream is synchronised."""

    def __init__(self):
        self.memory, self.depth, self.gpu_name, self._initialised = {}, 0, "Orin", False

    def init(self):
        self._initialised = True

    def Device(self, index):  # noqa: N802
        assert self._initialised and index == 0
        context = SimpleNamespace(push=lambda: self._nest(1), pop=lambda: self._nest(-1))
        return SimpleNamespace(name=lambda: self.gpu_name, retain_primary_context=lambda: context)

    def _nest(self, change):
        self.depth += change

    def require_context(self):
        if self.depth < 1:
            raise RuntimeError("invalid device context")

    def Stream(self):  # noqa: N802
        self.require_context()
        queue = []
        return SimpleNamespace(handle=queue, synchronize=lambda: [queue.pop(0)() for _ in queue[:]])

    def pagelocked_empty(self, shape, dtype):
        self.require_context()
        return np.full(shape, np.nan, dtype)

    def mem_alloc(self, size):
        self.require_context()
        self.memory[len(self.memory) + 1] = np.zeros(size, np.uint8)
        return len(self.memory)

    def view(self, address):
        return self.memory[address].view(np.float32)

    def memcpy_htod_async(self, address, host, stream):
        self.require_context()
        stream.handle.append(lambda: np.copyto(self.view(address), host.ravel()))

    def memcpy_dtoh_async(self, host, address, stream):
        self.require_context()
        stream.handle.append(lambda: np.copyto(host.ravel(), self.view(address)))


class _Execution:
    def __init__(self, content, library, cuda):
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.disable_quant_qdq", "1")
        self._session = onnxruntime.InferenceSession(content, options)
        self._library, self._cuda, self._addresses = library, cuda, {}

    def set_tensor_address(self, name, address):
        self._addresses[name] = address

    def execute_async_v3(self, stream_handle):
        self._cuda.require_context()
        (source,), outputs = self._session.get_inputs(), self._session.get_outputs()

        def execute():
            tensor = self._cuda.view(self._addresses[source.name]).reshape(source.shape)
            for output, values in zip(
                outputs, self._session.run(None, {source.name: tensor}), strict=True
            ):
                self._cuda.view(self._addresses[output.name])[:] = (
                    values.ravel() + self._library.error
                )

        stream_handle.append(execute)
        return set(self._addresses) == {tensor.name for tensor in (source, *outputs)}


def fake_tensorrt(version, cuda):
    library = SimpleNamespace(__version__=version, builds=0, error=0.0)

    def stamp():
        return f"{library.__version__} {cuda.gpu_name}|".encode()

    class Logger:
        ERROR = 1

        def __init__(self, severity):
            self.severity = severity

    class Builder:
        def __init__(self, logger):
            cuda.require_context()

        def create_network(self, flags):
            return SimpleNamespace(explicit_batch=flags & 1 or not version.startswith("8"))

        def create_builder_config(self):
            flags, limits = set(), {}
            return SimpleNamespace(
                flags=flags,
                limits=limits,
                set_flag=flags.add,
                set_memory_pool_limit=limits.__setitem__,
            )

        def build_serialized_network(self, network, config):
            library.builds += 1
            usable = INT8 in config.flags and WORKSPACE in config.limits
            return memoryview(stamp() + network.content) if usable else None

    class OnnxParser:
        def __init__(self, network, logger):
            self._network = network

        def parse(self, content):
            self._network.content = content
            self._errors = qdq_violations(content) + ["implicit batch"] * (
                not self._network.explicit_batch
            )
            return not self._errors

        def get_error(self, index):
            return self._errors[index]

    class Runtime:
        def __init__(self, logger):
            cuda.require_context()

        def deserialize_cuda_engine(self, plan):
            if not plan.startswith(stamp()):
                return None
            content = plan.removeprefix(stamp())
            return SimpleNamespace(
                create_execution_context=lambda: _Execution(content, library, cuda)
            )

    vars(library).update(
        Logger=Logger,
        Builder=Builder,
        OnnxParser=OnnxParser,
        Runtime=Runtime,
        BuilderFlag=SimpleNamespace(INT8=INT8),
        MemoryPoolType=SimpleNamespace(WORKSPACE=WORKSPACE),
        NetworkDefinitionCreationFlag=SimpleNamespace(EXPLICIT_BATCH=0),
    )
    return library
