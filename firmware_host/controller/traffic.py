"""Which kind of input carries each device's bytes."""

from firmware_host.controller.inputs import ShoeBytes, WheelBytes

Bytes = WheelBytes | ShoeBytes
BYTES_FROM: dict[str, type[Bytes]] = {"wheel": WheelBytes, "shoe": ShoeBytes}


def sender_of(line: Bytes) -> str:
    return str(line.__struct_config__.tag)
