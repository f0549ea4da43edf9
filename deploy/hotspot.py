"""A Wi-Fi network in the car, on which a phone reaches the live page."""

from __future__ import annotations

import secrets

from deploy.layout import COMMAND, CURRENT, NAME
from deploy.shell import DeployError, Shell, ask

PAGE_SETTINGS = ("page.enabled=true", "page.host=0.0.0.0")
_SHOW_QR = "import segno, sys; segno.make_qr(sys.argv[1]).terminal(compact=True)"


def require_wifi() -> None:
    if "wifi" not in (ask("nmcli", "--get-values", "TYPE", "device") or "").split():
        raise DeployError("--hotspot needs NetworkManager and a Wi-Fi adapter")


def set_up_hotspot(shell: Shell) -> None:
    """It starts at the next boot: starting it now would cut an ssh session over Wi-Fi."""
    ssid = f"{NAME}-{ask('hostname')}"[:32]
    password = ask(
        "nmcli",
        "--show-secrets",
        "--get-values",
        "802-11-wireless-security.psk",
        "connection",
        "show",
        NAME,
    )
    if not password:
        password = secrets.token_hex(8)
        settings = {
            "con-name": NAME,
            "ssid": ssid,
            "wifi.mode": "ap",
            "wifi.band": "bg",
            "wifi-sec.key-mgmt": "wpa-psk",
            "wifi-sec.proto": "rsn",
            "wifi-sec.psk": password,
            "ipv4.method": "shared",
            "ipv4.addresses": "10.42.0.1/24",
            # Below the default, so that a known network in range wins, as in the workshop.
            "connection.autoconnect-priority": "-10",
        }
        shell.run(
            "nmcli",
            "connection",
            "add",
            "type",
            "wifi",
            "ifname",
            "*",
            *(word for pair in settings.items() for word in pair),
        )
    print(f"Away from known networks the board offers {ssid}, password {password}:", flush=True)
    shell.run(CURRENT / "bin/python", "-c", _SHOW_QR, f"WIFI:T:WPA;S:{ssid};P:{password};;")
    print("Then open the live page:", flush=True)
    shell.run(COMMAND, "page")


def remove_hotspot(shell: Shell) -> None:
    if ask("nmcli", "connection", "show", NAME) is not None:
        shell.run("nmcli", "connection", "delete", NAME)
