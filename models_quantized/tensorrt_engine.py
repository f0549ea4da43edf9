"""Builds a TensorRT engine from a Q/DQ ONNX file on the device, caches it, and runs it.

It uses only the named-tensor API, which TensorRT 8.6 and 10 share.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Final

import numpy as np
import tensorrt
from pycuda import driver as cuda

from models_quantized.engine import Floats
from models_quantized.manifest import ModelEntry, ModelError

WORKSPACE_BYTES: Final = 256 << 20  # The default is all the memory, which a Jetson shares.
_LOGGER: Final = tensorrt.Logger(tensorrt.Logger.ERROR)


def _build(onnx: bytes) -> bytes:
    builder = tensorrt.Builder(_LOGGER)
    is_before_10 = int(tensorrt.__version__.split(".")[0]) < 10
    flags = 1 << int(tensorrt.NetworkDefinitionCreationFlag.EXPLICIT_BATCH) if is_before_10 else 0
    network = builder.create_network(flags)
    parser = tensorrt.OnnxParser(network, _LOGGER)
    if not parser.parse(onnx):
        raise ModelError(f"TensorRT cannot read the model: {parser.get_error(0)}")
    config = builder.create_builder_config()
    config.set_memory_pool_limit(tensorrt.MemoryPoolType.WORKSPACE, WORKSPACE_BYTES)
    if hasattr(tensorrt.BuilderFlag, "INT8"):
        config.set_flag(tensorrt.BuilderFlag.INT8)
    plan = builder.build_serialized_network(network, config)
    if plan is None:
        raise ModelError("TensorRT could not build an engine")
    return bytes(plan)


class TensorRtNetwork:
    def __init__(self, entry: ModelEntry, cache: Path, folder: Path) -> None:
        cuda.init()
        device = cuda.Device(0)
        self._cuda_context = device.retain_primary_context()
        onnx = entry.formats["onnx"].file
        key = re.sub(r"[^\w.]+", "-", f"{onnx.sha256[:16]} {tensorrt.__version__} {device.name()}")
        with self._current():
            self._runtime = tensorrt.Runtime(_LOGGER)
            self._engine = self._load(onnx.read(folder), cache / f"{key}.engine")
            self._execution = self._engine.create_execution_context()
            self._stream = cuda.Stream()
            self._buffers = []
            for spec in (entry.input, *entry.outputs):
                host = cuda.pagelocked_empty(spec.shape, np.float32)
                on_device = cuda.mem_alloc(host.nbytes)
                self._execution.set_tensor_address(spec.name, int(on_device))
                self._buffers.append((host, on_device))

    def __call__(self, tensor: Floats) -> list[Floats]:
        (staged, staged_on_device), *outputs = self._buffers
        staged[...] = tensor
        with self._current():
            cuda.memcpy_htod_async(staged_on_device, staged, self._stream)
            if not self._execution.execute_async_v3(self._stream.handle):
                raise ModelError("TensorRT failed to run the engine")
            for host, on_device in outputs:
                cuda.memcpy_dtoh_async(host, on_device, self._stream)
            self._stream.synchronize()
        return [np.array(host) for host, _ in outputs]

    @contextmanager
    def _current(self) -> Iterator[None]:
        """A context left pushed aborts the process at exit."""
        self._cuda_context.push()
        try:
            yield
        finally:
            self._cuda_context.pop()

    def _load(self, onnx: bytes, cached: Path) -> Any:
        if cached.exists() and (
            engine := self._runtime.deserialize_cuda_engine(cached.read_bytes())
        ):
            return engine
        plan = _build(onnx)
        with suppress(OSError):  # Without the cache it only starts more slowly.
            cached.parent.mkdir(parents=True, exist_ok=True)
            cached.with_suffix(".partial").write_bytes(plan)
            cached.with_suffix(".partial").replace(cached)
        return self._runtime.deserialize_cuda_engine(plan)
