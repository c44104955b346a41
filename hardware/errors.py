"""How a driver says that its hardware cannot be used."""


class DeviceError(Exception):
    """A port, a pin or a bus has failed. The message names the cause and the fix."""
