from tests.explorer.camera import CameraTable
from tests.explorer.card_camera import CardCameraTable
from tests.explorer.cards import CardTable
from tests.explorer.exhibits import CardExhibit, WheelExhibit
from tests.explorer.roulette import KeypadTable, ReaderTable, WheelTable

TABLES = {
    "keypad": KeypadTable,
    "cards": CardTable,
    "wheel": WheelTable,
    "reader": ReaderTable,
    "camera": CameraTable,
    "card-camera": CardCameraTable,
    "wheel-exhibit": WheelExhibit,
    "card-exhibit": CardExhibit,
}
