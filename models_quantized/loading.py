"""Loads a network only once its file and its results match the manifest."""

from pathlib import Path
from typing import Annotated

import msgspec

from models_quantized.engine import Network, check_reference
from models_quantized.litert import LiteRtNetwork
from models_quantized.manifest import PACKAGED, ModelError, read_manifest


class EngineSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    threads: Annotated[int, msgspec.Meta(ge=1, le=16)] = 1


def load_network(
    name: str, geometry: str, settings: EngineSettings, folder: Path = PACKAGED
) -> Network:
    entry = read_manifest(folder).models.get(name)
    if entry is None:
        raise ModelError(f"{folder / 'manifest.json'} has no model named {name}. Reinstall.")
    model_file = entry.formats["tflite"].file
    if entry.geometry != geometry:
        raise ModelError(f"{model_file.name} was trained on {entry.geometry} crops, not {geometry}")
    network = LiteRtNetwork(model_file.read(folder), settings.threads)
    check_reference(network, entry, "tflite", folder)
    return network
