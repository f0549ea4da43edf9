"""Boots the stand-in on its own kernel under QEMU, with a camera, an I2C bus, pins and CAN."""

import subprocess
from contextlib import contextmanager
from itertools import chain

import cv2
import numpy as np

from edge_emotion.demo.scene import Scene
from tests.system.stand_in import StandIn, wait_for

CLIP_FRAMES = 14


class VirtualBoard(StandIn):
    qemu = None

    def cut_power(self):
        """All that the board has not written to its disk is lost, and it boots again."""
        self.qemu.stdin.write(b"system_reset\n")
        self.qemu.stdin.flush()

    def store_clips(self):
        scene, folder = Scene(), self.root / "var/clips"
        folder.mkdir()
        for name, shut in (("awake", False), ("asleep", True)):
            frames = [scene.draw(0, {"neutral": 1.0}, shut) for _ in range(CLIP_FRAMES)]
            clip = np.stack([cv2.resize(frame, (320, 240)) for frame in frames])
            np.save(folder / name, clip)
        np.save(folder / "empty", np.random.default_rng(0).integers(60, 70, clip.shape, np.uint8))
        np.save(folder / "frozen", np.load(folder / "awake.npy")[:1])
        np.save(folder / "black", np.zeros_like(clip[:1]))


@contextmanager
def booted_board(board, image, prepare):
    """`prepare` may change the system's files before they are put on its disk."""
    disk, console = board.root.with_name("disk"), board.root.with_name("console.log")
    with board.dressed(image):
        prepare()
        board.store_clips()
        subprocess.run(["mke2fs", "-q", "-t", "ext4", "-d", board.root, disk, "4G"], check=True)
    options = {
        # The board's clock counts its instructions, a nanosecond each, so that to itself it is
        # equally fast on any machine, however busy. KVM cannot do that.
        "-accel": "tcg",
        "-icount": "shift=0",
        "-cpu": "max",
        "-m": "1536",
        "-kernel": image / "root/boot/kernel",
        "-initrd": image / "root/boot/initrd",
        "-append": "root=/dev/vda rw console=ttyS0 quiet net.ifnames=0 mitigations=off",
        "-drive": f"file={disk},format=raw,if=virtio,cache=unsafe",
        "-nic": f"user,model=virtio,ipv6=off,hostfwd=tcp:127.0.0.1:{board.port}-:22",
        "-serial": f"file:{console}",
        "-display": "none",
        "-monitor": "stdio",
    }
    command = ["qemu-system-x86_64", "-nodefaults", *chain(*options.items())]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as board.qemu:
        try:
            wait_for(lambda: board.qemu.poll() is not None or board.is_up())
            assert board.qemu.poll() is None
            yield
        finally:
            board.qemu.kill()
            disk.unlink()
