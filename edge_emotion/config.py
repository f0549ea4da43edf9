"""The one configuration file."""

import os
from pathlib import Path
from typing import Final

import msgspec
from msgspec.structs import replace

from edge_emotion.decide.settings import AngerSettings, DrowsinessSettings
from edge_emotion.errors import InputError
from firmware_bridge.settings import CameraSettings, EdaSettings, PinSettings
from models_quantized.loading import EngineSettings

INSTALLED_CONFIG: Final = Path("/etc/edge-emotion/config.toml")
INSTALLED_STATE: Final = Path("/var/lib/edge-emotion")


class StorageSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    folder: str = ""
    driver: str = ""  # Whose calibration `run` uses when given no --driver.

    @property
    def path(self) -> Path:
        if not self.folder and os.access(INSTALLED_STATE, os.R_OK):
            return INSTALLED_STATE
        state_home = Path(os.environ.get("XDG_STATE_HOME") or "~/.local/state")
        return (Path(self.folder) if self.folder else state_home / "edge-emotion").expanduser()

    @property
    def engines(self) -> Path:
        return self.path / "engines"


class Config(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    camera: CameraSettings = CameraSettings()
    eda: EdaSettings = EdaSettings()
    pins: PinSettings = PinSettings()
    drowsiness: DrowsinessSettings = DrowsinessSettings()
    anger: AngerSettings = AngerSettings()
    engine: EngineSettings = EngineSettings()
    storage: StorageSettings = StorageSettings()

    def on_litert(self) -> "Config":
        return replace(self, engine=replace(self.engine, kind="litert"))


def load_config(path: Path | None) -> Config:
    if path is None:
        return Config()
    try:
        return msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=Config)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: {str(error).replace('`$.', '`')}") from error
