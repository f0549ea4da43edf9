"""Tells systemd that the monitor has started and is still ticking."""

import os
import socket
from contextlib import suppress


def notify_systemd(message: str) -> None:
    """Does nothing outside a service."""
    address = os.environ.get("NOTIFY_SOCKET")
    if not address:
        return
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel, suppress(OSError):
        channel.setblocking(False)
        channel.sendto(message.encode(), "\0" + address[1:] if address[0] == "@" else address)
