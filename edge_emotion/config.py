"""The one configuration file."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Final, TypeVar

import msgspec
from msgspec.structs import replace

from calibration.store import write_atomically
from edge_emotion.decide.settings import AngerSettings, DrowsinessSettings, ResponseSettings
from edge_emotion.errors import InputError
from firmware_bridge.settings import BodySettings, CameraSettings, EdaSettings, PinSettings
from models_quantized.loading import EngineSettings

INSTALLED_CONFIG: Final = Path("/etc/edge-emotion/config.toml")
INSTALLED_STATE: Final = Path("/var/lib/edge-emotion")
Settings = TypeVar("Settings")


class StorageSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    folder: str = ""
    driver: str = ""  # Who is driving until someone else is picked.
    record_trips: bool = True
    keep_trips_gb: Annotated[float, msgspec.Meta(gt=0, le=1e6)] | None = None

    @property
    def path(self) -> Path:
        if not self.folder and os.access(INSTALLED_STATE, os.R_OK):
            return INSTALLED_STATE
        state_home = Path(os.environ.get("XDG_STATE_HOME") or "~/.local/state")
        return (Path(self.folder) if self.folder else state_home / "edge-emotion").expanduser()

    @property
    def engines(self) -> Path:
        return self.path / "engines"

    @property
    def trips(self) -> Path:
        return self.path / "trips"


class PageSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    enabled: bool = False
    host: Annotated[str, msgspec.Meta(pattern=r"^\d{1,3}(\.\d{1,3}){3}$")] = "127.0.0.1"
    port: Annotated[int, msgspec.Meta(ge=1024, le=65535)] = 8421


class Config(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    camera: CameraSettings = CameraSettings()
    eda: EdaSettings = EdaSettings()
    pins: PinSettings = PinSettings()
    drowsiness: DrowsinessSettings = DrowsinessSettings()
    anger: AngerSettings = AngerSettings()
    engine: EngineSettings = EngineSettings()
    storage: StorageSettings = StorageSettings()
    page: PageSettings = PageSettings()
    body: BodySettings = BodySettings()
    responses: ResponseSettings = ResponseSettings()

    def muted(self) -> "Config":
        return replace(self, pins=replace(self.pins, muted=True))

    def on_litert(self) -> "Config":
        return replace(self, engine=replace(self.engine, kind="litert"))


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from error


def read_toml(path: Path, kind: type[Settings], text: str | None = None) -> Settings:
    try:
        return msgspec.toml.decode(_text(path) if text is None else text, type=kind)
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: {str(error).replace('`$.', '`')}") from error


def load_config(path: Path | None) -> Config:
    return Config() if path is None else read_toml(path, Config)


def change_config(path: Path, changes: Mapping[str, object]) -> None:
    """Sets each `section.key`, if the result is valid. Comments and the rest stay as they are."""
    import tomlkit

    document = tomlkit.parse(_text(path))
    for name, value in changes.items():
        section, _, key = name.partition(".")
        document.setdefault(section, {})[key or section] = value
    text = tomlkit.dumps(document)
    read_toml(path, Config, text)
    write_atomically(path.resolve(), text.encode(), path.stat().st_mode)
