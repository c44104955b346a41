"""Everything that a page can ask of the helper. Each action checks its own fields, as root."""

from pathlib import Path
from typing import Annotated, ClassVar

from msgspec import Meta, Struct
from msgspec.structs import replace

from firmware_host.admin import machine, running_table, settings, sticks, wifi
from firmware_host.admin.allowed import STICK_FOLDER, check_allowed, find_cameras
from firmware_host.admin.editing import Patch
from firmware_host.admin.first_manager import admit
from firmware_host.admin.logo import save_logo
from firmware_host.admin.privileges import as_table_user
from firmware_host.coup.commands import Text
from firmware_host.doctor import Report, examine_file
from firmware_host.errors import Problem
from firmware_host.setup import surroundings
from firmware_host.setup.adapters import Adapter
from firmware_host.setup.kept_pack import keep_pack
from hardware.camera.cards.pack_file import StoredPack
from hardware.camera.controls import fixed_settings
from hardware.camera.driver import PI
from hardware.errors import DeviceError


class Action(Struct, frozen=True, tag=True, tag_field="action", forbid_unknown_fields=True):
    needs_root: ClassVar[bool] = True
    """If not, a web service that has no helper carries it out with its own rights."""

    def carry_out(self, path: Path, by: str | None) -> object:
        """`path` is the configuration's. What is returned goes to the asker as JSON."""
        raise NotImplementedError


class ChangeSettings(Action, frozen=True):
    needs_root = False
    patch: Patch

    def carry_out(self, path: Path, by: str | None) -> settings.Saved:
        check_allowed(self.patch, path.absolute().parent)
        return settings.save(path, self.patch, by)


class GoBack(Action, frozen=True):
    needs_root = False

    def carry_out(self, path: Path, by: str | None) -> settings.Saved:
        return settings.go_back(path, by)


class Settle(Action, frozen=True):
    needs_root = False

    def carry_out(self, path: Path, by: str | None) -> None:
        settings.settle(path)


class SetLogo(Action, frozen=True):
    needs_root = False
    content: bytes

    def carry_out(self, path: Path, by: str | None) -> settings.Saved:
        return save_logo(path, self.content, by)


class KeepPack(Action, frozen=True):
    """What a camera has been taught. The web service may not write to the state folder."""

    needs_root = False
    pack: StoredPack
    finished: bool

    def carry_out(self, path: Path, by: str | None) -> None:
        folder = running_table.state_dir(path)
        as_table_user(type(None), lambda: keep_pack(folder, self.pack, finished=self.finished))
        if self.finished:
            running_table.journal(path, "The camera has learnt a pack", by)


class Examine(Action, frozen=True):
    """The doctor. From the web service's sandbox, the disk looks read-only and has no devices."""

    def carry_out(self, path: Path, by: str | None) -> Report:
        return as_table_user(Report, lambda: examine_file(path))


class FindPorts(Action, frozen=True):
    needs_root = False

    def carry_out(self, path: Path, by: str | None) -> list[Adapter]:
        return as_table_user(
            list[Adapter], lambda: surroundings.find_ports(running_table.config_in_use(path))
        )


class FindKeyboard(Action, frozen=True):
    needs_root = False

    def carry_out(self, path: Path, by: str | None) -> str | None:
        return as_table_user(str, lambda: surroundings.find_keyboard() or "") or None


class FindCameras(Action, frozen=True):
    needs_root = False

    def carry_out(self, path: Path, by: str | None) -> list[str]:
        return find_cameras(path.absolute().parent)


class MeasureCamera(Action, frozen=True):
    """The focus, exposure and white balance that a camera has chosen for itself."""

    needs_root = False
    device: str

    def carry_out(self, path: Path, by: str | None) -> dict[str, float]:
        folder = path.absolute().parent
        check_allowed({"wheel": {"device": self.device}}, folder)

        def measure() -> dict[str, float]:
            try:
                return fixed_settings(PI if self.device == PI else str(folder / self.device))
            except DeviceError as error:
                raise Problem(str(error)) from None

        return as_table_user(dict[str, float], measure)


class Restart(Action, frozen=True):
    needs_root = False

    def carry_out(self, path: Path, by: str | None) -> None:
        running_table.restart(path, by)


class Archive(Action, frozen=True):
    needs_root = False
    reason: Text | None = None

    def carry_out(self, path: Path, by: str | None) -> running_table.Archived:
        return running_table.archive(path, by, self.reason)


class Reboot(Action, frozen=True):
    def carry_out(self, path: Path, by: str | None) -> None:
        running_table.require_nothing_to_lose(path)
        running_table.journal(path, "The machine is restarted", by)
        machine.systemctl("reboot", "--no-block")


class ShutDown(Action, frozen=True):
    def carry_out(self, path: Path, by: str | None) -> None:
        running_table.require_nothing_to_lose(path)
        running_table.journal(path, "The machine is shut down", by)
        machine.systemctl("poweroff", "--no-block")


class SetClock(Action, frozen=True):
    time: Annotated[float, Meta(ge=1.7e9, le=4e9)]
    """In Unix time."""

    zone: Annotated[str, Meta(max_length=64)]

    def carry_out(self, path: Path, by: str | None) -> None:
        machine.set_clock(self.time, self.zone)
        running_table.journal(path, f"The machine's clock is set, in {self.zone}", by)


class FindSticks(Action, frozen=True):
    def carry_out(self, path: Path, by: str | None) -> list[sticks.Stick]:
        return sticks.find_sticks()


class UseStick(Action, frozen=True):
    id: Text

    def carry_out(self, path: Path, by: str | None) -> settings.Saved:
        sticks.mount_stick(self.id)
        running_table.journal(path, f"Backups go to the stick {self.id}", by)
        return settings.save(path, {"backup": {"folder": STICK_FOLDER}}, by)


class ShowWifi(Action, frozen=True):
    def carry_out(self, path: Path, by: str | None) -> wifi.WifiStatus:
        return wifi.status()


class SwitchWifi(Action, frozen=True):
    own: bool

    def carry_out(self, path: Path, by: str | None) -> wifi.WifiStatus:
        status = replace(wifi.status(), own=self.own, failure=None)
        running_table.journal(path, f"The table's own Wi-Fi is {'on' if self.own else 'off'}", by)
        wifi.switch_own(self.own)
        if self.own:
            settings.listen_everywhere(path, by)
        return status


class RenewWifiPassword(Action, frozen=True):
    def carry_out(self, path: Path, by: str | None) -> wifi.WifiStatus:
        status = replace(wifi.status(), on_trial=True, failure=None)
        password = wifi.renew_password()
        running_table.journal(path, "The table's own Wi-Fi has a new password", by)
        return replace(status, password=password)


class JoinWifi(Action, frozen=True):
    ssid: Text
    password: Text = ""

    def carry_out(self, path: Path, by: str | None) -> None:
        wifi.join(self.ssid, self.password)
        running_table.journal(path, f'The table joins the network "{self.ssid}"', by)


class KeepWifi(Action, frozen=True):
    def carry_out(self, path: Path, by: str | None) -> None:
        if wifi.keep():
            running_table.journal(path, "The change of Wi-Fi is kept", by)


class AdmitManager(Action, frozen=True):
    """`staff` is the new staff file, and `replaces` is the digest of the old one."""

    needs_root = False
    code: Text
    staff: bytes
    replaces: str

    def carry_out(self, path: Path, by: str | None) -> None:
        folder = running_table.state_dir(path)
        as_table_user(type(None), lambda: admit(folder, self.code, self.staff, self.replaces))
        running_table.journal(path, f"{by} becomes a manager, by the one-time code", by)


AnyAction = (
    ChangeSettings
    | GoBack
    | Settle
    | SetLogo
    | KeepPack
    | Examine
    | FindPorts
    | FindKeyboard
    | FindCameras
    | MeasureCamera
    | Restart
    | Archive
    | Reboot
    | ShutDown
    | SetClock
    | FindSticks
    | UseStick
    | ShowWifi
    | SwitchWifi
    | RenewWifiPassword
    | JoinWifi
    | KeepWifi
    | AdmitManager
)
