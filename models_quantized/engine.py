"""The one interface of every engine, and the check that comes before an engine is trusted."""

import io
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from models_quantized.manifest import FileFormat, ModelEntry, ModelError

Floats = NDArray[np.float32]
Network = Callable[[Floats], Sequence[Floats]]
"""Takes the manifest's input, and returns new arrays of the manifest's outputs, in order."""


def check_reference(
    network: Network, entry: ModelEntry, file_format: FileFormat, folder: Path
) -> None:
    quantization = entry.formats[file_format]
    with np.load(io.BytesIO(quantization.reference.read(folder))) as reference:
        outputs = network(reference[entry.input.name])
        expected = [reference[spec.name] for spec in entry.outputs]
    for spec, got, wanted, tolerance in zip(
        entry.outputs, outputs, expected, quantization.tolerances, strict=True
    ):
        if got.shape != wanted.shape or not np.allclose(got, wanted, rtol=0, atol=tolerance):
            raise ModelError(
                f"{quantization.file.name} does not reproduce its reference output "
                f"'{spec.name}' on this machine"
            )
