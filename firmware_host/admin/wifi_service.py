"""`tapis-wifi.service`: the only process that changes the radio's connection.

It raises the table's own Wi-Fi when there is no other, undoes a change that nobody comes back from,
reads the boot partition's file, and shows the one-time code on the machine's screen. The helper
restarts it after each change of plan, and it ends when it has nothing to look after.
"""

import logging
import sys
from contextlib import suppress
from math import inf
from pathlib import Path
from subprocess import Popen
from time import monotonic, sleep

import msgspec

from firmware_host.admin import network_manager, running_table
from firmware_host.admin.invitation import show_invitation
from firmware_host.admin.machine import run, system_path
from firmware_host.admin.network_manager import OWN_ADDRESS, OWN_UUID, Radio
from firmware_host.admin.privileges import set_table_user
from firmware_host.admin.rescue import take_rescue_file
from firmware_host.admin.wifi import Plan, changing_plan, flag, read_plan
from firmware_host.daemon.notify import notify
from firmware_host.errors import Problem
from firmware_host.files.durable import write_whole

LOOK_SECONDS = 5.0
ANSWER_SECONDS = 2.0
"""The page that asked for a change must get its answer before its network goes."""
SEARCH_SECONDS = 45.0
"""NetworkManager has so long to find a known network."""
RETRY_SECONDS = 600.0
"""An own Wi-Fi that nobody has used for so long gives way, so that known networks are tried."""
TRIAL_SECONDS = 300.0

log = logging.getLogger(__name__)


class Keeper:
    """`step` is given the time, so that tests need not wait."""

    def __init__(self, path: Path, now: float, *, rescue: bool = False) -> None:
        self._path, self._must_raise = path, rescue
        self._connected_at = self._used_at = now
        self._undo_at = inf
        self._dhcp: Popen[bytes] | None = None
        flag("on-trial").unlink(missing_ok=True)

    def step(self, now: float) -> bool:
        """Says whether there is anything more to look after."""
        plan = read_plan()
        if not (plan.own or plan.on_trial or flag("raised").exists()):
            return False
        try:
            if plan.on_trial and self._undo_at == inf:
                self._begin_trial(plan, now)
            elif plan.on_trial and now >= self._undo_at:
                self._undo("No manager reached the table within five minutes.")
            else:
                self._keep_connected(plan, now)
        except Problem as problem:
            if str(problem) != plan.failure:
                log.warning("%s", problem)
                with changing_plan() as plan:
                    plan.failure = str(problem)
        return True

    def close(self) -> None:
        if self._dhcp:
            self._dhcp.terminate()
            self._dhcp.wait()
            self._dhcp = None

    def _begin_trial(self, plan: Plan, now: float) -> None:
        try:
            radio = _radio()
            if plan.join:
                self._lower()
                network_manager.join(
                    plan.join.uuid, radio.device, plan.join.ssid, plan.join.password
                )
            elif radio.is_own:
                self._raise(radio, plan)
        except Problem as problem:
            self._undo(str(problem))
        else:
            self._undo_at = now + TRIAL_SECONDS
            flag("on-trial").touch()

    def _undo(self, why: str) -> None:
        with changing_plan() as plan:
            if not plan.on_trial:  # it has just been kept
                return
            flag("on-trial").unlink(missing_ok=True)
            if plan.join:
                network_manager.forget(plan.join.uuid)
            else:
                self._lower()
            plan.password = plan.old_password or plan.password
            plan.join = plan.old_password = None
            plan.failure = f"The change is undone. {why}"
        running_table.journal(self._path, f"The change of Wi-Fi is undone. {why}", None)

    def _keep_connected(self, plan: Plan, now: float) -> None:
        radio = _radio()
        if self._must_raise:
            self._raise(radio, plan)
            self._must_raise, self._used_at = False, now
        elif not radio.is_own:
            self._stop_serving()
            if radio.state == "connected":
                self._connected_at = now
            elif plan.own and self._has_given_up(radio, now):
                self._raise(radio, plan)
                self._used_at = now
        elif not plan.own or self._may_give_way(radio, now):
            self._lower()
            self._connected_at = now
        else:
            self._serve(radio)

    def _has_given_up(self, radio: Radio, now: float) -> bool:
        if radio.state == "unavailable" and now - self._connected_at >= SEARCH_SECONDS:
            raise Problem('The radio is off. Set its country, with "sudo raspi-config".')
        # In any other state a connection is being made, or the radio is not NetworkManager's.
        return radio.state == "disconnected" and (
            now - self._connected_at >= SEARCH_SECONDS or not network_manager.knows_a_network()
        )

    def _may_give_way(self, radio: Radio, now: float) -> bool:
        if run("/usr/sbin/iw", "dev", radio.device, "station", "dump").strip():
            self._used_at = now
        return now - self._used_at >= RETRY_SECONDS and network_manager.knows_a_network()

    def _raise(self, radio: Radio, plan: Plan) -> None:
        if not radio.is_own:
            write_whole(flag("networks"), msgspec.json.encode(network_manager.scan()))
        network_manager.raise_own(radio.device, plan.ssid, plan.password)
        self._serve(radio)
        with changing_plan() as plan:
            if not (plan.failure or "").startswith("The change is undone"):
                plan.failure = None

    def _serve(self, radio: Radio) -> None:
        """Phones get an address, and no gateway or name server, so they keep their mobile data."""
        with suppress(OSError):
            system_path(f"/proc/sys/net/ipv4/conf/{radio.device}/forwarding").write_text("0")
        flag("raised").touch()
        if self._dhcp and self._dhcp.poll() is None:
            return
        hosts = OWN_ADDRESS.network
        options = (
            *("--keep-in-foreground", "--conf-file=/dev/null", "--pid-file", "--port=0"),
            *(f"--interface={radio.device}", "--bind-dynamic", "--dhcp-authoritative"),
            *(f"--dhcp-range={hosts[10]},{hosts[250]},12h", f"--dhcp-leasefile={flag('leases')}"),
            *("--dhcp-option=option:router", "--dhcp-option=option:dns-server"),
        )
        try:
            self._dhcp = Popen([system_path("/usr/sbin/dnsmasq"), *options])
        except OSError:
            raise Problem("Phones can get no address. Install dnsmasq-base, with apt.") from None

    def _lower(self) -> None:
        self._stop_serving()
        network_manager.forget(OWN_UUID)

    def _stop_serving(self) -> None:
        flag("raised").unlink(missing_ok=True)
        self.close()


def _radio() -> Radio:
    if radio := network_manager.radio():
        return radio
    raise Problem("This machine has no Wi-Fi. Connect it by cable.")


def main(config: str, user: str) -> None:
    logging.basicConfig(format="%(message)s")
    set_table_user(user)
    path, rescue = Path(config), False
    try:
        rescue = take_rescue_file(path)
    except (OSError, Problem) as problem:
        log.warning("The boot partition's file cannot be acted on: %s", problem)
    keeper, inviting = Keeper(path, monotonic(), rescue=rescue), show_invitation(path)
    notify("READY=1")
    sleep(ANSWER_SECONDS)
    while keeper.step(monotonic()) or inviting:
        inviting = inviting and show_invitation(path)
        sleep(LOOK_SECONDS)


if __name__ == "__main__":
    main(*sys.argv[1:])
