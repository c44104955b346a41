"""The faults that are no one driver's own, by their stable codes. See docs/faults.md."""

from collections.abc import Mapping

from msgspec import Struct

from hardware.faults import Advice


class Fault(Struct, frozen=True):
    code: str
    detail: str


_BY_HAND = 'Read the wheel, then "enter" the number, or "void" the coup.'

FREE_SPACE = (
    "It is safe to delete recordings/, bundles and backups that you have copied away, and to run "
    '"sudo apt clean" and "sudo journalctl --vacuum-size=20M". '
    "Never delete journal.sqlite-wal, which holds the latest results."
)

PARTS = {
    "wheel-port": Advice(
        "The wheel's serial adapter is unplugged, renamed or in use.",
        'Check the USB cable, then run "tapis ports".',
    ),
    "wheel-silent": Advice(
        "The wheel is off, its cable is out or not null-modem, or another program reads it.",
        'Check the cable and the wheel\'s power, then run "tapis doctor".',
    ),
    "shoe-port": Advice(
        "The shoe's serial adapter is unplugged, renamed or in use.",
        'Check the USB cable, then run "tapis ports". Meanwhile, "enter" cards by hand.',
    ),
    "button-stuck": Advice(
        "A button is jammed, or its wires are shorted.",
        "Free or replace it. Meanwhile, use the console.",
    ),
    "button-chatter": Advice(
        "A button is worn, or its wire is loose.",
        "Replace it. Meanwhile, use the console.",
    ),
    "lamps-output": Advice(
        "The lamps cannot be driven safely, and may be dark or showing something old.",
        'Go by the console, and run "tapis doctor".',
    ),
    "disk": Advice(
        "The journal cannot be written, so no result can be recorded or lit.",
        "Put back a journal that was moved, or close the program that has locked it. If the disk "
        f'is full, "tapis doctor" names what is large. {FREE_SPACE} If it is read-only, remount '
        'it. The journal is retried each second, and on "confirm".',
    ),
    "journal-behind": Advice(
        "The journal was damaged, emptied, deleted or replaced, and lacks play that was recorded.",
        "If it was moved, put it back and restart the table. If it is gone, restore a backup. "
        'Otherwise give "open", which records the gap and numbers on from it.',
    ),
    "camera-corrected": Advice(
        "The camera often misreads: it has moved a little, or the light or the cards have changed.",
        "Set it up again. Until then, or until it has been right for a while, type each number "
        "twice, and check each card.",
    ),
    "no-device": Advice(
        "The configuration has lost the device of the game in play.",
        'Finish by hand and change the "game", or put the device back.',
    ),
}
"""Faults of a part. Each clears by itself once the part is mended."""

COUPS = {
    "doubtful-number": Advice(
        "The sensor gave a number, but the spin was not seen to be fair and whole.",
        'Compare it with the wheel, then "confirm" it, "enter" another, or "void" the coup.',
    ),
    "camera-differs": Advice(
        "The camera has read another number than the one that was typed.",
        "Look at the wheel, and type the right number. Typed twice, yours stands.",
    ),
    "no-number": Advice("The sensor did not see the spin to its end.", _BY_HAND),
    "ball-lost": Advice("The ball left the wheel, or the sensors cannot see it.", _BY_HAND),
    "rotor-stopped": Advice("The rotor stopped before the pocket could be read.", _BY_HAND),
    "two-balls": Advice("There seems to be more than one ball on the wheel.", _BY_HAND),
    "pocket-unclear": Advice(
        "The sensors do not agree on one pocket.",
        f'{_BY_HAND} If it recurs, run "tapis calibrate".',
    ),
    "wrong-wheel": Advice(
        "This is a double-zero wheel, and the table is set for a single zero.",
        '"void" the coup, and set pockets = 38 in [roulette].',
    ),
    "result-disputed": Advice(
        "The wheel contradicts the number that was recorded.",
        'Look at the wheel. If it is right, "take-back" or "correct" the coup. If not, "confirm".',
    ),
    "unread-card": Advice(
        "A card's code was smudged, torn or unknown.",
        '"enter" the card, or "remove" it if none was drawn.',
    ),
    "too-many-copies": Advice(
        "A misread, a shuffle that was not announced, or a shoe that was tampered with.",
        'Compare with the cloth: "replace" or "remove" the card, "confirm" it, or "void" the coup.',
    ),
    "no-card": Advice(
        "The deal has stalled, or the scanner missed a card.",
        'Compare with the cloth: "insert" or "enter" what is missing, or "confirm" to go on.',
    ),
    "shoe-lost": Advice(
        "The shoe was disconnected during the deal, and may have missed a card.",
        'Compare with the cloth: "insert" or "enter" what is missing, or "confirm" to go on.',
    ),
    "stray-card": Advice(
        "A card was drawn after both rows were complete, or one was scanned twice.",
        'Check the rows. Once the coup is decided, "discard" the card (or hold Void), or "keep" '
        "it for the next.",
    ),
    "interrupted": Advice(
        "The table restarted during the coup.",
        'Compare with the wheel or the cloth, then "confirm", "enter" or "void".',
    ),
    "taken-back": Advice(
        "The croupier has put out a result that was entered by hand.",
        '"enter" the right number. At cards, mend the rows and "confirm". Otherwise it is void.',
    ),
    "same-number": Advice(
        "The last number was typed again with no Next between, so it may be the same ball.",
        'For a new ball, give "next" and type it twice. For the same ball, "confirm".',
    ),
    "old-proposal": Advice(
        "The result has waited so long that another ball or deal may have gone unseen.",
        'Compare with the wheel or the cloth, then "confirm", "enter" or "void".',
    ),
    "out-of-turn": Advice(
        "The coup began before the bets of the last one were reopened, or before they closed.",
        'Compare with the wheel or the cloth, then "confirm" or "void".',
    ),
    "wrong-game": Advice(
        "A coup was played on the device of the other game.",
        '"confirm" it, which changes the game, or "void" it. If stakes are in prison, or the '
        'card game is not known, give "game" first.',
    ),
    "game-changed": Advice(
        "The configuration names another game, but a coup or the prison of the old one is left.",
        'Finish the coup and give "next". If the table then closes, settle with the players and '
        '"open" it.',
    ),
    "played-card": Advice(
        "The card has left this shoe before: it was swept past the reader, or shuffled back in.",
        'If the shoe was shuffled, give "new-shoe". If not, "confirm" to go on without the card.',
    ),
    "shoe-count": Advice(
        "More cards have come than the shoe held, so it was probably shuffled unannounced.",
        'Compare with the cloth, then "confirm", which starts the count again, or "void".',
    ),
    "internal": Advice(
        "A fault in Tapis itself, or in a driver. The coup was left as it stood.",
        'Finish the coup by hand, or give "confirm". Send us the file from "tapis bundle".',
    ),
}
"""Faults of a coup. Each waits for a person."""

WARNINGS = {
    "equal-cards": Advice(
        "One card in 62 equals the one before, but so does a card that is scanned twice.",
        'Compare with the cloth, and "remove" one if it is not there.',
    ),
    "swept-card": Advice(
        "A card that has been played passed the reader again, and was not counted.",
        'If the shoe was shuffled, give "new-shoe", and pass the cards again.',
    ),
    "shoe-low": Advice("The shoe may not last the next coup or two.", "Have a new one ready."),
    "shoe-empty": Advice("Every card has been drawn.", 'Shuffle, then give "new-shoe".'),
    "other-game": Advice(
        "The game was changed at the table, and is not the one in the configuration.",
        'Give "game" to change it.',
    ),
    "recorder": Advice(
        "The flight recorder cannot write. Play goes on without it.",
        "Free some space on the disk.",
    ),
    "backup": Advice(
        "The automatic backup cannot be made. Play goes on without it.",
        'Mount the disk of the [backup] folder, free some space, and let the user "tapis" write.',
    ),
    "backup-on-card": Advice(
        "The backups are on the same card or disk as the journal, and would be lost with it.",
        "Set folder in [backup] to another disk, and mount that disk.",
    ),
    "journal-damaged": Advice(
        "A backup has found damaged entries. The rest is sound, and play goes on.",
        'Run "tapis verify", and replace the card. Earlier backups may hold those entries.',
    ),
    "mock-pins": Advice(
        "GPIOZERO_PIN_FACTORY is set to mock, so no real lamp or button is connected.",
        "On a real table, unset it.",
    ),
}
"""These hold nothing up. Only `equal-cards` lights `fault`, since a button could confirm it."""

ADVICE = PARTS | COUPS | WARNINGS

_UNKNOWN = Advice("A driver has reported a fault of its own.", "Look the code up in its manual.")


def advice_on(code: str, advice: Mapping[str, Advice]) -> Advice:
    return advice.get(code, _UNKNOWN)
