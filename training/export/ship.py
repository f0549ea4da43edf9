"""Calibrates and exports one float parent, and records the result in the manifest."""

from pathlib import Path

import msgspec
import numpy as np
import torch
from torch import Tensor, nn

from edge_emotion.perceive.geometry import GEOMETRY_NAME
from models_quantized.engine import Network
from models_quantized.litert import LiteRtNetwork
from models_quantized.manifest import (
    PACKAGED,
    FileFormat,
    HashedFile,
    Manifest,
    ModelEntry,
    Quantization,
    read_manifest,
)
from training.data.labelled import detector_pictures
from training.export.specs import SHIPPED, Spec
from training.export.to_onnx import OnnxNetwork, to_onnx
from training.export.to_tflite import to_tflite
from training.recipes import RECIPES, load_parent

CALIBRATION_PICTURES = 384
TOLERANCE_SHARE = 0.025  # Of an output's range: about six int8 steps.


def calibration_pictures(name: str, network: nn.Module, data_root: Path, cache: Path) -> Tensor:
    """Training inputs exactly as the network was fed them."""
    torch.manual_seed(0)
    batches: list[Tensor] = []
    if name == "detector":
        batches.append(detector_pictures(data_root, cache))
    else:
        task = RECIPES[name].task(data_root, cache)
        with network.register_forward_pre_hook(lambda _, inputs: batches.append(inputs[0])):
            while sum(map(len, batches)) < CALIBRATION_PICTURES:
                task.loss(network)
    pictures = torch.cat(batches)
    return pictures[torch.randperm(len(pictures))[:CALIBRATION_PICTURES]].contiguous()


def export_entry(
    name: str, network: nn.Module, spec: Spec, pictures: Tensor, folder: Path
) -> ModelEntry:
    samples = list(torch.split(pictures, spec.input.shape[0]))
    output_names = [output.name for output in spec.outputs]
    tolerances = tuple(
        round(TOLERANCE_SHARE * float(output.max() - output.min()), 5)
        for output in network(pictures)
    )
    # The mean of hundreds of pictures shows nobody, yet drives the network as a real one does.
    mean = pictures.mean(0)
    reference_input = (mean * pictures.std() / mean.std()).expand(spec.input.shape).numpy().copy()

    def store(file_format: FileFormat, content: bytes, engine: Network) -> Quantization:
        path = folder / f"{name}.{file_format}"
        reference_path = folder / f"{name}.{file_format}.reference.npz"
        path.write_bytes(content)
        arrays = dict(zip(output_names, engine(reference_input), strict=True))
        np.savez_compressed(
            reference_path, allow_pickle=False, **{spec.input.name: reference_input}, **arrays
        )
        return Quantization(HashedFile.of(path), HashedFile.of(reference_path), tolerances)

    tflite = to_tflite(network, samples)
    onnx = to_onnx(network, samples, spec.input.name, output_names)
    formats: dict[FileFormat, Quantization] = {
        "tflite": store("tflite", tflite, LiteRtNetwork(tflite)),
        "onnx": store("onnx", onnx, OnnxNetwork(onnx)),
    }
    return ModelEntry(GEOMETRY_NAME, *spec, formats)


def write_manifest(manifest: Manifest, folder: Path = PACKAGED) -> None:
    text = msgspec.json.format(msgspec.json.encode(manifest))
    (folder / "manifest.json").write_bytes(text + b"\n")


def ship(name: str, data_root: Path, cache: Path) -> None:
    network = load_parent(name)
    pictures = calibration_pictures(name, network, data_root, cache)
    entry = export_entry(name, network, SHIPPED[name], pictures, PACKAGED)
    manifest = read_manifest()
    manifest.models[name] = entry
    write_manifest(manifest)
