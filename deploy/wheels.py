"""Builds our wheel, and works out what to install beside it without breaking the board."""

from __future__ import annotations

import re
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

from deploy.layout import BUNDLED_WHEELS, SOURCE
from deploy.platforms import JETSON_GPIO
from deploy.shell import DeployError, Shell

PACKAGES = ("calibration", "edge_emotion", "firmware_bridge", "models_quantized")
INSTALLER_FILES = ("deploy", "flash.sh")
SOURCE_FILES = (*PACKAGES, *INSTALLER_FILES, "pyproject.toml", "README.md", "LICENSE", "NOTICE")
FALLBACK_OPENCV = "opencv-python-headless==4.11.0.86"  # The last that accepts numpy 1.
# Each supported system's Python, glibc and numpy.
TARGETS = (
    ("3.10", 35, "1.26.4"),
    ("3.11", 36, "1.24.2"),
    ("3.12", 39, "1.26.4"),
    ("3.13", 41, "2.2.4"),
)


def our_wheel(folder: Path) -> Path:
    wheels = sorted(folder.glob("edge_emotion-*.whl"))
    if not wheels:
        raise DeployError(f"{folder} holds no edge-emotion wheel")
    return wheels[-1]


def requirements(wheel: Path, numpy_version: str | None, has_opencv: bool) -> list[str]:
    """The wheel's needs, with numpy held to the board's own and the board's OpenCV left in view."""
    with zipfile.ZipFile(wheel) as archive:
        metadata = archive.read(next(n for n in archive.namelist() if n.endswith("/METADATA")))
    needs = re.findall(r"^Requires-Dist: ([^;\n]+)$", metadata.decode(), re.MULTILINE)
    needs = [need for need in needs if not need.startswith(("numpy", "opencv"))]
    release = tuple(map(int, re.findall(r"\d+", numpy_version or "0")[:2]))
    # JetPack 6's numpy 1.21 is too old for LiteRT; its OpenCV works with any numpy 1.
    numpy = f"numpy=={numpy_version}" if release >= (1, 24) else "numpy>=1.24,<2"
    if numpy_version is None:
        numpy = "numpy>=1.24"
    return [*needs, numpy, *([] if has_opencv else [FALLBACK_OPENCV])]


def pack(archive_path: Path, extra: dict[str, Path], files: tuple[str, ...] | None = None) -> None:
    """A tar file that unpacks to a folder with a working flash.sh."""
    files = files or ((*INSTALLER_FILES, "wheels") if BUNDLED_WHEELS.is_dir() else SOURCE_FILES)

    def without_caches(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
        return None if "__pycache__" in member.name else member

    with tarfile.open(archive_path, "w") as archive:
        for name, path in {**{name: SOURCE / name for name in files}, **extra}.items():
            archive.add(path.resolve(), f"edge-emotion/{name}", filter=without_caches)


def make_bundle(shell: Shell, bundle: Path) -> None:
    """Gathers the aarch64 wheels for every supported system."""
    with tempfile.TemporaryDirectory() as folder:
        pip, wheels = (sys.executable, "-m", "pip", "--quiet"), Path(folder)
        shell.run(*pip, "wheel", "--no-deps", "--wheel-dir", wheels, SOURCE, JETSON_GPIO, "pip")
        if shell.dry_run:
            print(f"would download the boards' wheels and write {bundle}")
            return
        for python, glibc, numpy in TARGETS:
            print(f"Fetching wheels for Python {python}", flush=True)
            tags = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in range(17, glibc + 1))]
            target = [f"--python-version={python}", *(f"--platform={t}_aarch64" for t in tags)]
            # pip reads environment markers as this machine's Python, so tomli is named outright.
            needs = [*requirements(our_wheel(wheels), numpy, has_opencv=False), "tomli"]
            shell.run(*pip, "download", "--only-binary=:all:", *target, "--dest", wheels, *needs)
        pack(bundle, {"wheels": wheels}, INSTALLER_FILES)
    print(f"Wrote {bundle}. On the board: tar xf {bundle.name} && sudo edge-emotion/flash.sh")
