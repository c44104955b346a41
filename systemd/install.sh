#!/usr/bin/env -S bash #
# shellcheck shell=bash
# Installs or upgrades Tapis from this checkout. See docs/install.md.
#
# Each version is built in a venv of its own, and one link says which is in use. The link moves
# only when the new version has accepted the configuration, and moves back if it does not start.
#
# In a checkout made on Windows each line ends in a CR, which a "#" before it makes harmless.
[[ ${BASH_EXECUTION_STRING:-$(<"$0")} != *$'\r'* ]] || exec bash -c "$(tr -d '\r' <"$0")" "$0" "$@" #
set -euo pipefail
umask 022

checkout=$(realpath "$(dirname "$(realpath "$0")")/..")
services=(tapis tapis-web tapis-publish tapis-pit tapis-wifi)
kiosk_packages=(sway chromium wvkbd curl fonts-dejavu-core)
root=
example=
kiosk=
no_kiosk=
uninstall=
reboot=
is_new=

usage() {
  cat <<END
Usage: sudo $0 [--example NAME] [--kiosk | --no-kiosk] [--uninstall] [--root DIR]

  --example NAME  Start from this configuration, and not from a phone. It opens no Wi-Fi or port:
                  $(examples)
  --kiosk         Show the billboard and the console on this machine's own screens.
  --no-kiosk      Stop showing them there, and give the screens back.
  --uninstall     Remove Tapis, and leave the configuration and the journal.
  --root DIR      Install under DIR as a trial, and change nothing else. It needs no sudo.

At a terminal it asks for the rest. Elsewhere it takes the usual answers.
PYTHON names the interpreter, if it is not /usr/bin/python3.
END
}

stop() {
  echo "$2" >&2
  exit "$1"
}

examples() {
  basename --suffix=.toml "$checkout"/firmware_host/config/examples/*.toml | grep -vx new | paste -sd ' '
}

# Prints the answer to a question, which is $2 after a bare Enter or with no terminal.
ask() {
  local answer=
  if [[ -t 0 ]]; then read -rp "$1 [$2] " answer || true; fi
  echo "${answer:-$2}"
}

agreed() {
  [[ $(ask "$1 (y or n)" n) == [yY]* ]]
}

require_example() {
  [[ " $(examples) " == *" $example "* ]] ||
    stop 2 "There is no example \"$example\". See --help."
}

read_options() {
  while (($#)); do
    case $1 in
      -h | --help) usage && exit ;;
      --example | --root) [[ ${2:-} ]] || stop 2 "$1 needs a value. See --help." ;;&
      --example) example=$2 && require_example && shift ;;
      --root) root=$(realpath --canonicalize-missing -- "$2") && shift ;;
      --kiosk) kiosk=yes ;;
      --no-kiosk) no_kiosk=yes ;;
      --uninstall) uninstall=yes ;;
      *) stop 2 "There is no option \"$1\". See --help." ;;
    esac
    shift
  done
  [[ ! ($kiosk && $no_kiosk) ]] || stop 2 "Give --kiosk or --no-kiosk, and not both. See --help."
  [[ $root != / ]] || stop 2 "--root is for a scratch folder. Leave it out to install here."
  [[ $root || $EUID == 0 ]] || stop 1 "Run this with sudo, or try it with --root DIR."
}

# The kernel may be 64-bit under a 32-bit system, so dpkg is asked first.
require_64_bits() {
  case $(dpkg --print-architecture 2>/dev/null || uname -m) in
    armhf | armel | armv* | i?86)
      stop 1 "This is a 32-bit system, for which Tapis's libraries are not built.
Write the 64-bit Raspberry Pi OS to the card, and run this again."
      ;;
  esac
}

new_table() {
  tr -d '\r' <"$checkout/firmware_host/config/examples/new.toml" | for_root
}

# A trial must keep its journal inside its root.
for_root() {
  sed "${root:+s|\"/var/lib/tapis\"|\"../../var/lib/tapis\"|}" "$@"
}

is_untouched() {
  new_table | cmp --silent - "$config"
}

# A Pi's radio is off until it has a country.
ask_country() {
  local country
  [[ -x $root/usr/bin/raspi-config && ! $(pi_config get_wifi_country) =~ ^[A-Z]{2}$ ]] || return 0
  while country=$(ask "In which country is the Wi-Fi used (two letters, such as GB or FR)?" none); do
    [[ $country != none ]] || break
    if [[ $country == [A-Za-z][A-Za-z] ]] && pi_config do_wifi_country "${country^^}"; then return; fi
    echo "\"$country\" is no country's code. Britain's is GB."
  done
  echo 'With no country the Wi-Fi stays off. Set one later with "sudo raspi-config".'
}

# Asked first, so that the slow part needs nobody.
ask_first_questions() {
  # A first installation that failed has left the new table's file behind.
  if [[ ! $example && ! $old ]] && { [[ ! -e $config && ! -L $config ]] || is_untouched; }; then
    is_new=yes
    ask_country
  fi
  [[ ! $no_kiosk ]] || return 0
  if [[ -d $home/kiosk ]]; then
    kiosk=yes
  elif [[ ! $old && ! $kiosk ]]; then
    if agreed "Is a screen plugged into this machine? The table would take it over."; then
      kiosk=yes
    fi
  fi
}

# A scratch root has no running systemd, and none of the machine's own programs.
booted() {
  [[ -d $root/run/systemd/system ]]
}

manager() {
  booted && "$root/usr/bin/systemctl" "$@"
}

udev() {
  [[ ! -x $root/usr/bin/udevadm ]] || "$root/usr/bin/udevadm" "$@"
}

pi_config() {
  [[ -x $root/usr/bin/raspi-config ]] && "$root/usr/bin/raspi-config" nonint "$@"
}

# Copies a file of systemd/ to $2, without the CRs that a checkout made on Windows has.
put() {
  tr -d '\r' <"$checkout/systemd/$1" | install -D -m "${3:-644}" /dev/stdin "$2"
}

needs_reboot() {
  reboot="${reboot:+$reboot and }$1"
}

# Prints a setting of the configuration, such as "wheel port", or nothing.
setting() {
  "$release/bin/python" -c 'import sys, tomllib
settings = tomllib.loads(open(sys.argv[1], encoding="utf-8-sig").read())
print(settings.get(sys.argv[2], {}).get(sys.argv[3], ""))' "$config" "$@"
}

in_python() {
  TAPIS_ROOT=$root PYTHONSAFEPATH=1 "$release/bin/python" -c "import pathlib, sys
config, root = map(pathlib.Path, sys.argv[1:3])
$1" "$config" "$root/" "${@:2}"
}

# Before a build, a configuration that the old version cannot read may be meant for the new one,
# which is then asked instead.
require_closed_table() {
  local status refused=0
  if manager is-active --quiet tapis; then
    status=$("$home/current/bin/tapis" status --json -c "$config" 2>/dev/null) || refused=$?
    if ((refused == 2)) && [[ ! $uninstall ]]; then
      [[ ${release:-} ]] || return 0
      status=$("$release/bin/tapis" status --json -c "$config") || true
    fi
    [[ $status == *'"phase":"closed"'* ]] ||
      stop 1 'This would stop the table. Run "tapis close" first, or stop the service.'
  fi
}

install_packages() {
  # lgpio has no wheel for the Python of Trixie, and evdev has none at all.
  local package missing=() packages=(python3-venv python3-lgpio python3-evdev)
  [[ ! $kiosk ]] || packages+=("${kiosk_packages[@]}")
  # For the table's own Wi-Fi. Neither starts anything.
  [[ ! -x /usr/bin/nmcli ]] || packages+=(dnsmasq-base iw)
  # For a camera module, which may be chosen later from a phone. Only a Pi's apt has it.
  if [[ ! -x /usr/bin/rpicam-vid ]] && apt-cache show rpicam-apps-lite &>/dev/null; then
    packages+=(rpicam-apps-lite)
  fi
  for package in "${packages[@]}"; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>&1) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  apt-get update
  apt-get install --yes --no-install-recommends "${missing[@]}" ||
    stop 1 "apt failed. Tapis needs the internet, and Raspberry Pi OS Bookworm or Trixie."
}

# What a release is built from.
fingerprint() {
  (
    cd "$checkout"
    find firmware_host hardware sim systemd/tapis*.* pyproject.toml -type f ! -name '*.pyc' \
      -print0 | LC_ALL=C sort -z | xargs -0 sha256sum
    [[ ! -f $requirements ]] || cat "$requirements"
  ) | sha256sum
}

# A new Python, as after an upgrade of the system, breaks a venv.
is_installed() {
  [[ -f $home/current/source && $(<"$home/current/source") == "$(fingerprint)" ]] &&
    "$home/current/bin/tapis" run --help >/dev/null 2>&1
}

build() {
  local unit more=()
  [[ ! -f $requirements ]] || more=(--requirement "$requirements")
  echo "Building $release"
  chmod 755 "$release"
  "${PYTHON:-/usr/bin/python3}" -m venv --system-site-packages "$release"
  # Only lgpio and evdev come from the system, whose gpiozero is too old.
  "$release/bin/python" -m pip install --quiet --disable-pip-version-check --no-cache-dir \
    --ignore-installed --no-warn-conflicts "${checkout}[camera,mqtt]" "${more[@]}"
  for unit in "$checkout"/systemd/*.{service,socket}; do
    put "${unit##*/}" "$release/units/${unit##*/}"
  done
  "$release/bin/tapis" run --help >/dev/null # which imports the daemon
  fingerprint >"$release/source"
}

configure() {
  if [[ $is_new ]]; then
    new_table | install -D -m 644 /dev/stdin "$config"
  elif [[ ! -e $config && ! -L $config ]]; then
    "$release/bin/tapis" init "${example:-roulette}" -c "$config" >/dev/null
    for_root -i "$config"
    if agreed "Edit the table's name, rules and pins in $config now?"; then
      until "${EDITOR:-editor}" "$config" && "$release/bin/tapis" check -c "$config" >/dev/null; do
        agreed "Edit it again?" || break
      done
    fi
  fi
  "$release/bin/tapis" check -c "$config"
  [[ ! -e $root/etc/tapis/pit.toml ]] || "$release/bin/tapis" check -c "$root/etc/tapis/pit.toml"
}

# Whatever is there already is the owner's, even a link to /dev/null.
offer() {
  [[ -e $root$2 || -L $root$2 ]] || put "$1" "$root$2"
}

prepare_system() {
  offer sysusers.conf /etc/sysusers.d/tapis.conf
  offer 99-tapis.rules /etc/udev/rules.d/99-tapis.rules
  offer watchdog.conf /etc/systemd/system.conf.d/90-tapis.conf
  offer journald.conf /etc/systemd/journald.conf.d/90-tapis.conf
  put 98-tapis-keyboards.rules "$root/etc/udev/rules.d/98-tapis-keyboards.rules"
  tr -d '\r' <"$checkout/systemd/sysusers.conf" | systemd-sysusers ${root:+"--root=$root"} -
  [[ $root || ${SUDO_USER:-root} == root ]] || usermod --append --groups tapis "$SUDO_USER"
  mkdir -p "$root/usr/local/bin" "$root/etc/issue.d"
  ln -sf ../../../opt/tapis/current/bin/{tapis,tapis-sim} "$root/usr/local/bin"
}

prepare_kiosk() {
  local first=
  [[ -d $home/kiosk ]] || first=yes
  offer kiosk/kiosk.conf /etc/tapis/kiosk.conf
  put kiosk/pages "$home/kiosk/pages" 755
  put kiosk/keyboard "$home/kiosk/keyboard" 755
  put kiosk/sway.conf "$home/kiosk/sway.conf"
  put kiosk/tapis-kiosk.service "$units/tapis-kiosk.service"
  # The service mounts this over the machine's own folder of policies, for its browsers alone.
  put kiosk/tapis.json "$home/kiosk/policies/tapis.json"
  mkdir -p "${shared_policy%/*}"
  rm -f "$shared_policy"
  # The browser's user is in no group, and so can read neither the journal nor the socket.
  systemd-sysusers ${root:+"--root=$root"} --inline 'u kiosk - "Tapis screens"'
  if booted; then manager daemon-reload && manager try-restart --no-block tapis-kiosk; fi
  if [[ $first ]]; then
    # Started now, it would take the terminal on which this may be running.
    systemctl ${root:+"--root=$root"} --quiet enable tapis-kiosk
    needs_reboot "the screens"
  fi
}

remove_service() {
  [[ -e $units/$1.service ]] || return 0
  if booted; then manager stop "$1"; fi
  systemctl ${root:+"--root=$root"} --quiet disable "$1"
  rm "$units/$1.service"
  if booted; then manager daemon-reload; fi
}

remove_kiosk() {
  [[ ! -d $home/kiosk ]] || needs_reboot "the screens"
  remove_service tapis-kiosk
  rm -rf "$home/kiosk" "$shared_policy"
}

# A new table may be given any lamps from a phone, so it is made ready for them all.
switch_on_spi_and_uart() {
  if [[ $is_new || $(setting lamps driver) =~ ^(shift-register|apa102|ws2812)$ ]]; then
    if [[ ! -e $root/dev/spidev0.0 ]] && pi_config do_spi 0; then needs_reboot SPI; fi
  fi
  if [[ "$(setting wheel port) $(setting shoe port)" =~ /dev/(ttyAMA|ttyS0|serial0) ]]; then
    # The login on that port would read the device's bytes, and answer them.
    if [[ ! $old ]] || grep -qs console=serial0 "$root/boot/firmware/cmdline.txt"; then
      if pi_config do_serial_cons 1 && pi_config do_serial_hw 0; then
        needs_reboot "the serial port"
      fi
    fi
  fi
}

# A WS2812 strip needs a steady clock, and a long one needs a larger SPI buffer.
set_boot_options() {
  local changed change
  changed=$(in_python 'from firmware_host.setup.boot import prepare_boot
print(*prepare_boot(config, root, any_strip=bool(sys.argv[3])), sep="\n")' "$is_new")
  while read -r change; do
    [[ ! $change ]] || needs_reboot "$change"
  done <<<"$changed"
}

# A state_dir may be on a disk that is mounted late.
wait_for_state_folder() {
  local folder service drop_in
  folder=$(setting table state_dir)
  for service in tapis tapis-web tapis-publish; do
    drop_in=$units/$service.service.d/state-folder.conf
    if [[ $folder == /* && $folder != /var/lib/tapis && $folder != *[\"\\$'\n']* ]]; then
      printf '[Unit]\nRequiresMountsFor="%s"\n' "${folder//%/%%}" |
        install -D -m 644 /dev/stdin "$drop_in"
    else
      rm -f "$drop_in"
    fi
  done
  if booted; then manager daemon-reload; fi
}

# A rule that fits two adapters names neither for certain, so it is asked for again.
forget_shared_name() {
  local link named=0
  for link in "$root"/dev/tty{USB,ACM}*; do
    [[ -e $link && $(udev info --query=symlink "$link") == *tapis-$1* ]] && named=$((named + 1))
  done
  ((named > 1)) || return 0
  echo "Two adapters answer to /dev/tapis-$1, since they have one serial number."
  write_rule "$1" "ATTRS{serial}==\"SERIAL-OF-THE-${1^^}\""
}

write_rule() {
  sed -i --follow-symlinks "/^[^#]*\"tapis-$1\"/c SUBSYSTEM==\"tty\", $2, SYMLINK+=\"tapis-$1\"" "$rules"
  apply_rules
}

# Whether an adapter's serial number tells it from the others. Many cheap ones all have 0001.
has_own_serial() {
  local link
  [[ ! $(property "$1" ID_SERIAL_SHORT) =~ ^0*1?$ ]] || return
  for link in "$root"/dev/tty{USB,ACM}*; do
    [[ ! -e $link || $link == "$1" || $(serial_match "$link") != "$(serial_match "$1")" ]] || return
  done
}

serial_match() {
  echo "ENV{ID_SERIAL}==\"$(property "$1" ID_SERIAL)\"," \
    "ENV{ID_USB_INTERFACE_NUM}==\"$(property "$1" ID_USB_INTERFACE_NUM)\""
}

# Gives /dev/tapis-wheel or /dev/tapis-shoe to one of the USB adapters, unless it has a rule.
name_port() {
  local link adapters=() usual=none answer
  [[ $(setting "$1" port) == /dev/tapis-$1 && ! -e $root/dev/tapis-$1 ]] || return 0
  grep -q "SERIAL-OF-THE-${1^^}" "$rules" || return 0
  for link in "$root"/dev/tty{USB,ACM}*; do
    [[ -e $link && $(udev info --query=symlink "$link") != *tapis-* ]] || continue
    adapters+=("$link")
    echo "${#adapters[@]}: $(property "$link" ID_SERIAL), on ${link#"$root"}"
  done
  if ((${#adapters[@]} == 0)); then
    echo "No USB adapter is free for the $1. Plug it in, and run this again."
    return
  fi
  # With one adapter and one device there is nothing to choose.
  [[ ${#adapters[@]} != 1 || ($(setting wheel port) && $(setting shoe port)) ]] || usual=1
  answer=$(ask "Which is the $1?" $usual)
  if [[ ! $answer =~ ^[1-9][0-9]?$ ]] || ((answer > ${#adapters[@]})); then
    echo "The $1 has no port yet. Run this again at a terminal, and give its number."
    return
  fi
  link=${adapters[answer - 1]}
  if has_own_serial "$link"; then
    write_rule "$1" "$(serial_match "$link")"
    echo "/dev/tapis-$1 is now ${link#"$root"}."
  else
    write_rule "$1" "ENV{ID_PATH}==\"$(property "$link" ID_PATH)\""
    echo "/dev/tapis-$1 is now ${link#"$root"}. It is known by its USB socket, so leave it there."
  fi
}

property() {
  udev info --query=property --property="$2" --value "$1"
}

apply_rules() {
  udev control --reload
  udev trigger --settle --subsystem-match=tty --subsystem-match=input --property-match=ID_BUS=usb
}

# Puts a release into use, and restarts the services that were running.
use() {
  ln -sfn "$1" "$home/next" &&
    mv -T "$home/next" "$home/current" &&
    install -D -m 644 -t "$units" "$home/$1"/units/* || return
  if booted; then manager daemon-reload || return; fi
  ((${#running[@]} == 0)) || manager restart "${running[@]}"
}

undo() {
  trap '' HUP INT PIPE TERM
  if [[ $(readlink "$home/current") == "$new" ]]; then
    if [[ -z $old ]]; then
      rm "$home/current"
    elif ! use "$old"; then
      stop 1 'The old version did not start again either. Look at "journalctl -u tapis".'
    fi
  fi
  rm -rf "$release"
  [[ ! $reboot ]] || echo "Run \"sudo reboot\", for $reboot, before you try again." >&2
  stop 1 "Tapis was not installed, for the reason above.${old:+ The old version is still in use.}"
}

keep_previous() {
  ln -sfn "$old" "$home/previous"
  for folder in "$home"/releases/*; do
    [[ $folder == "$release" || $folder == "$home/$old" ]] || rm -rf "$folder"
  done
}

set_up_machine() {
  configure
  prepare_system
  switch_on_spi_and_uart
  set_boot_options
  wait_for_state_folder
  apply_rules
  forget_shared_name wheel
  forget_shared_name shoe
  name_port wheel
  name_port shoe
}

install_release() {
  local service
  release=$(mktemp -d "$home/releases/$(date +%F)-XXXX")
  new=${release#"$home/"}
  running=()
  trap undo EXIT
  build
  set_up_machine
  sync --file-system "$release" # so that a power cut cannot leave the link on half a venv

  require_closed_table
  for service in "${services[@]}"; do
    if manager is-active --quiet "$service"; then running+=("$service"); fi
  done
  use "$new"
  trap - EXIT

  if [[ $old ]]; then
    keep_previous
    echo "Upgraded to $("$release/bin/tapis" --version)."
  else
    systemctl ${root:+"--root=$root"} --quiet enable tapis tapis-web
    # A table that cannot start yet, as before a reboot, is still installed. The doctor says why.
    manager start tapis || true
    [[ ! $is_new ]] || in_python 'from firmware_host.admin.invitation import open_to_phones
open_to_phones(config)'
    manager start tapis-web || true
    [[ $is_new ]] || add_manager
    echo "Installed $("$release/bin/tapis" --version). Log in again to use it without sudo."
  fi
}

add_manager() {
  local name
  name=$(ask "The name of a manager, who can sign in to the console?" nobody)
  [[ $name == nobody ]] || "$release/bin/tapis" staff add --manager -c "$config" -- "$name" || true
}

# The code lets anyone in, so it is shown at a terminal, and kept out of a script's log.
invite() {
  local text
  text=$(in_python 'from firmware_host.admin.invitation import invitation
print(invitation(config))' 2>/dev/null) || true
  if [[ ! $text ]]; then
    return 1
  elif [[ -t 0 || -t 1 ]]; then
    printf '\n%s\n' "$text"
  else
    echo "To set the table up from a phone, look at its own screen, or run this at a terminal."
  fi
}

remove() {
  local service
  remove_kiosk
  manager stop tapis-admin.socket tapis-wifi || true
  [[ ! -e $root/run/tapis-wifi/raised ]] || in_python 'from firmware_host.admin import network_manager
network_manager.forget(network_manager.OWN_UUID)' || true
  rm -rf "$units"/tapis-admin* "$root"/{var/lib,run}/tapis-wifi "$root/etc/issue.d/tapis.issue"
  for service in "${services[@]}"; do
    rm -rf "$units/$service.service.d"
    remove_service "$service"
  done
  rm -r "$home"
  rm -f "$root"/usr/local/bin/{tapis,tapis-sim} "$root"/etc/udev/rules.d/98-tapis-keyboards.rules \
    "$root"/etc/{sysusers.d/tapis.conf,systemd/{system,journald}.conf.d/90-tapis.conf}
  echo "Tapis is removed. /etc/tapis, /var/lib/tapis and the ports' names are left."
}

read_options "$@"
home=$root/opt/tapis
config=$root/etc/tapis/table.toml
requirements=$root/etc/tapis/requirements.txt
rules=$root/etc/udev/rules.d/99-tapis.rules
units=$root/usr/local/lib/systemd/system
shared_policy=$root/etc/chromium/policies/managed/tapis.json # where the last release put it
[[ $uninstall ]] || require_64_bits
mkdir -p "$home/releases"
exec {lock}<"$home"
flock --nonblock "$lock" || stop 1 "Another installation is under way. Wait for it to end."
if [[ $uninstall ]]; then
  require_closed_table
  release=$home/current
  remove
  exit
fi

old=$(readlink "$home/current") || true
ask_first_questions
[[ $root ]] || install_packages
if is_installed; then
  echo "This version is installed already."
  release=$home/$old
  set_up_machine
else
  require_closed_table
  install_release
fi
[[ ! $kiosk ]] || prepare_kiosk
[[ ! $no_kiosk ]] || remove_kiosk
sync --file-system "$release"

if booted; then "$release/bin/tapis" doctor -c "$config" || true; fi
if invite && [[ $reboot && -t 0 ]] && booted &&
  [[ $(ask "Restart now, for $reboot? The codes above stay good. (y or n)" y) == [yY]* ]]; then
  manager reboot
elif [[ $reboot ]]; then
  echo "Run \"sudo reboot\", for $reboot."
fi
