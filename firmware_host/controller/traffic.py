"""Which kind of input carries each device's bytes."""

from firmware_host.controller.inputs import KeypadBytes, ShoeBytes, WheelBytes

Bytes = WheelBytes | ShoeBytes | KeypadBytes
BYTES_FROM: dict[str, type[Bytes]] = {"wheel": WheelBytes, "shoe": ShoeBytes, "keypad": KeypadBytes}


def sender_of(line: Bytes) -> str:
    return str(line.__struct_config__.tag)
