"""Where things are, in the checkout and on the board."""

from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent
BUNDLED_WHEELS = SOURCE / "wheels"  # Only a bundle has them.

NAME = "edge-emotion"  # Of the user, the group, the service and the command.
HOME = Path("/opt/edge-emotion")
RELEASES = HOME / "releases"
CURRENT, PREVIOUS = HOME / "current", HOME / "previous"
UNVERIFIED = HOME / "unverified"  # Exists from a switch until the new release has proved itself.
COMMAND = Path("/usr/local/bin/edge-emotion")
CONFIG = Path("/etc/edge-emotion/config.toml")
CONFIG_BEFORE_PUSH = CONFIG.with_name("config.toml.before-push")
STATE = Path("/var/lib/edge-emotion")
UNITS = Path("/etc/systemd/system")
