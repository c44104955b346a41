"""The file on the boot partition that raises the Wi-Fi, and lets a locked-out owner in once."""

from pathlib import Path

from firmware_host.admin import first_manager, network_manager, running_table, settings
from firmware_host.admin.machine import system_path
from firmware_host.admin.privileges import as_table_user
from firmware_host.admin.wifi import changing_plan, flag, is_passphrase
from firmware_host.files.durable import sync

RESCUE_FILES = "[Tt][Aa][Pp][Ii][Ss]-[Rr][Ee][Ss][Cc][Uu][Ee]*"
"""In any case and with any ending, since Windows hides the ".txt" that it adds."""


def take_rescue_file(path: Path) -> bool:
    """If the file holds a password, that becomes both the Wi-Fi's and the one-time code."""
    boot = system_path("/boot/firmware")
    if not (files := sorted(boot.glob(RESCUE_FILES))):
        return False
    with files[0].open("rb") as file:
        text = file.read(200).decode("utf-8-sig", errors="replace").strip()
    chosen = text if is_passphrase(text) and text.isascii() else None
    # First, since a file that could not be deleted would let someone in at every boot.
    for each in files:
        each.unlink()
    sync(boot)
    with changing_plan() as plan:
        plan.own, plan.password, plan.old_password = True, chosen or plan.password, None
        if plan.join:
            network_manager.forget(plan.join.uuid)
            plan.join = None
    folder = running_table.state_dir(path)
    as_table_user(type(None), lambda: first_manager.make_rescue_code(folder, chosen))
    flag("rescue").touch()
    text = f"{files[0].name} on the boot partition raises the Wi-Fi, and lets one manager in"
    running_table.journal(path, text, None)
    settings.listen_everywhere(path, None)
    return True
