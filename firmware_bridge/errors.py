"""The one error that devices raise."""


class DeviceError(Exception):
    """A part is absent or misbehaving. The message says which, and what to try."""
