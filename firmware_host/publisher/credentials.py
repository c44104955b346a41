"""The files that [mqtt] names. They are read at each connection, so a renewal needs no restart."""

import ssl
from pathlib import Path

from firmware_host.config.services import MqttSettings
from firmware_host.errors import BadInput

LONGEST_PASSWORD = 65_535


def password(settings: MqttSettings) -> str | None:
    if not (path := settings.password_file):
        return None
    try:
        with Path(path).open(encoding="utf-8-sig") as file:
            text = file.read(LONGEST_PASSWORD + 1)
    except UnicodeDecodeError:
        raise _unusable(f"password_file {path}", "Save it as UTF-8.") from None
    except OSError as error:
        raise _unreadable(f"password_file {path}", error) from None
    line = text.strip("\n")
    if not line or "\n" in line or len(text.encode()) > LONGEST_PASSWORD:
        raise _unusable(
            f"password_file {path}",
            f"It must hold the password alone, on one line of up to {LONGEST_PASSWORD:,} bytes.",
        )
    return line


def tls_context(settings: MqttSettings) -> ssl.SSLContext:
    """It always verifies the broker's certificate and name."""
    files = f"ca_file {settings.ca_file}"
    needed = "It must hold a certificate in PEM form."
    try:
        context = ssl.create_default_context(cafile=settings.ca_file)
        if settings.cert_file:
            files = f"cert_file {settings.cert_file}"
            files += f" or key_file {settings.key_file}" if settings.key_file else ""
            needed = "Give a certificate and its own key, in PEM form and with no passphrase."
            # With no password at all, OpenSSL would wait for one to be typed.
            context.load_cert_chain(settings.cert_file, settings.key_file, password="")
    except ssl.SSLError:
        raise _unusable(files, needed) from None
    except OSError as error:
        raise _unreadable(files, error) from None
    return context


def _unreadable(files: str, error: OSError) -> BadInput:
    return BadInput(
        f"[mqtt] {files} cannot be read ({error.strerror}). Check its name and permissions."
    )


def _unusable(files: str, fix: str) -> BadInput:
    return BadInput(f"[mqtt] {files} cannot be used. {fix}")
