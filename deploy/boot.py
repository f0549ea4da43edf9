"""Turns on I2C, the camera and the header's pins. Each function says whether to reboot."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from deploy.layout import HOME
from deploy.shell import DeployError, Shell, text_of

PI_CONFIG = Path("/boot/firmware/config.txt")
MODULES = Path("/etc/modules-load.d/edge-emotion.conf")
BEGIN, END = "# BEGIN edge-emotion", "# END edge-emotion"
OVERLAY, OVERLAY_NAME = Path("/boot/edge-emotion-pins.dtbo"), "edge-emotion pins"
JETSON_IO = Path("/opt/nvidia/jetson-io/config-by-hardware.py")
# The SoC's name for each header position of the Orin Nano and Orin NX kits.
ORIN_PADS = {
    7: "soc_gpio59_pac6", 11: "uart1_rts_pr4", 12: "soc_gpio41_ph7", 13: "spi3_sck_py0",
    15: "soc_gpio39_pn1", 16: "spi3_cs1_py4", 18: "spi3_cs0_py3", 19: "spi1_mosi_pz5",
    21: "spi1_miso_pz4", 22: "spi3_miso_py1", 23: "spi1_sck_pz3", 24: "spi1_cs0_pz6",
    26: "spi1_cs1_pz7", 29: "soc_gpio32_pq5", 31: "soc_gpio33_pq6", 32: "soc_gpio19_pg6",
    33: "soc_gpio21_ph0", 35: "soc_gpio44_pi2", 36: "uart1_cts_pr5", 37: "spi3_mosi_py2",
    38: "soc_gpio43_pi1", 40: "soc_gpio42_pi0",
}  # fmt: skip
NO_PULL, PULL_UP = 0, 2


def without_our_block(config_text: str) -> str:
    return re.sub(f"\n?{BEGIN}\n.*?{END}\n", "", config_text, flags=re.DOTALL)


def pi_config(config_text: str, camera: dict[str, Any]) -> str:
    # The empty dtoverlay ends the scope of any overlay above, so the parameters are the base's.
    lines = ["[all]", "dtoverlay=", "dtparam=i2c_arm=on", "dtparam=strict_gpiod"]
    if camera["kind"] == "picamera2" and camera["sensor"] == "ov9281":
        lines += ["camera_auto_detect=0", "dtoverlay=ov9281"]
    block = "\n".join([BEGIN, *lines, END, ""])
    if BEGIN in config_text:
        return re.sub(f"{BEGIN}\n.*?{END}\n", block, config_text, flags=re.DOTALL)
    return f"{config_text}\n{block}"


def prepare_pi(shell: Shell, config: dict[str, Any]) -> bool:
    if not PI_CONFIG.is_file():
        raise DeployError(f"{PI_CONFIG} is missing; is the boot partition mounted?")
    loads_i2c = shell.write(MODULES, "i2c-dev\n")
    return shell.write(PI_CONFIG, pi_config(text_of(PI_CONFIG), config["camera"])) or loads_i2c


def orin_overlay(pins: dict[str, Any], compatible: list[str]) -> str:
    nodes = []
    for name, position in pins.items():
        if not name.endswith(("_led", "buzzer", "button")):
            continue
        if position not in ORIN_PADS:
            raise DeployError(f"pins.{name}: pin {position} is not general-purpose on this Jetson")
        function = 'nvidia,function = "gp"; ' if position in pins["jetson_pwm_pins"] else ""
        nodes.append(
            f'hdr40-pin{position} {{ nvidia,pins = "{ORIN_PADS[position]}"; {function}'
            f"nvidia,tristate = <{int(name == 'button')}>; nvidia,enable-input = <1>; "
            f"nvidia,pull = <{PULL_UP if name == 'button' else NO_PULL}>; }};"
        )
    return "\n".join(
        [
            "/dts-v1/; /plugin/; / {",
            f'overlay-name = "{OVERLAY_NAME}"; jetson-header-name = "Jetson 40pin Header";',
            "compatible = " + ", ".join(f'"{name}"' for name in compatible) + ";",
            "fragment@0 { target = <&pinmux>; __overlay__ {",
            'pinctrl-names = "default"; pinctrl-0 = <&jetson_io_pinmux>;',
            "jetson_io_pinmux: exp-header-pinmux {",
            *nodes,
            "}; }; }; };\n",
        ]
    )


def prepare_jetson(shell: Shell, config: dict[str, Any]) -> bool:
    compatible = text_of(Path("/proc/device-tree/compatible")).strip("\0").split("\0")
    if not any("p3767" in name for name in compatible):
        print("Only the Orin Nano's and Orin NX's pinmux is known: set the pins with jetson-io.")
        return False
    overlays = [f"1={OVERLAY_NAME}"]
    if config["camera"]["kind"] == "jetson_csi":
        overlays.append("2=Camera IMX219 Dual")
    source, applied = HOME / "pins.dts", HOME / "pins.applied"
    text = f"{orin_overlay(config['pins'], compatible)}// {overlays}\n"
    if text_of(applied) == text:
        return False
    shell.write(source, text)
    shell.run("dtc", "-q", "-@", "-O", "dtb", "-o", OVERLAY, source)
    shell.run("python3", JETSON_IO, "-n", *overlays)
    return shell.write(applied, text)
