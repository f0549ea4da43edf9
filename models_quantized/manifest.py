"""What each shipped file is, and the proof that a file on disk is that file."""

import hashlib
from pathlib import Path
from typing import Final, Literal

import msgspec

PACKAGED: Final = Path(__file__).parent / "files"
FileFormat = Literal["tflite", "onnx"]


class ModelError(Exception):
    """A model file cannot be trusted. The message names it."""


class HashedFile(msgspec.Struct, frozen=True):
    name: str
    sha256: str

    @classmethod
    def of(cls, path: Path) -> "HashedFile":
        return cls(path.name, hashlib.sha256(path.read_bytes()).hexdigest())

    def read(self, folder: Path) -> bytes:
        path = folder / self.name
        try:
            content = path.read_bytes()
        except OSError as error:
            raise ModelError(f"{path} cannot be read: {error.strerror}. Reinstall.") from error
        if hashlib.sha256(content).hexdigest() != self.sha256:
            raise ModelError(f"{path} is damaged, or is not the file in the manifest. Reinstall.")
        return content


class TensorSpec(msgspec.Struct, frozen=True):
    """A float32 tensor. The int8 conversion happens inside the model."""

    name: str
    shape: tuple[int, ...]
    meaning: str
    labels: tuple[str, ...] = ()


class Quantization(msgspec.Struct):
    file: HashedFile
    reference: HashedFile  # An .npz with the input and this file's outputs, by tensor name.
    tolerances: tuple[float, ...]  # Largest difference from the reference, for each output.
    accuracy: dict[str, float] = {}


class TrainingSet(msgspec.Struct, frozen=True):
    name: str
    makers: str
    terms: str


class ModelEntry(msgspec.Struct):
    geometry: str  # Names the landmarks and crops that the network was trained on.
    input: TensorSpec
    outputs: tuple[TensorSpec, ...]
    training_data: tuple[TrainingSet, ...]
    formats: dict[FileFormat, Quantization]
    float_accuracy: dict[str, float] = {}


class Manifest(msgspec.Struct):
    format_version: Literal[1]
    models: dict[str, ModelEntry]


def read_manifest(folder: Path = PACKAGED) -> Manifest:
    path = folder / "manifest.json"
    try:
        return msgspec.json.decode(path.read_bytes(), type=Manifest)
    except (OSError, msgspec.DecodeError) as error:
        raise ModelError(f"{path} cannot be read: {error}. Reinstall.") from error
