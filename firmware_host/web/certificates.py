"""The certificate for HTTPS: the owner's, or else one that the service makes for itself."""

import logging
import socket
import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path
from tempfile import NamedTemporaryFile
from threading import Thread
from time import sleep
from typing import Final

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from firmware_host.client.control import ask_to_keep
from firmware_host.client.kept_files import digest, keep, read_kept
from firmware_host.config.passwords import is_loopback
from firmware_host.config.services import WebSettings
from firmware_host.errors import BadInput, Problem

FILE_NAME: Final = "web.pem"
LIFETIME = timedelta(days=820)
"""Apple's devices refuse one of over 825 days."""

RENEW_WITHIN = timedelta(days=60)
RETRY_SECONDS = 2.0

log = logging.getLogger(__name__)


def context_for(web: WebSettings, folder: Path) -> tuple[ssl.SSLContext | None, str | None]:
    """What to encrypt with, if anything, and what is wrong with the owner's certificate.

    The screens must not go dark over a certificate. One that is out of date still encrypts, and
    one that cannot be used gives way to the service's own.
    """
    if not (web.cert_file and web.key_file):
        return None if is_loopback(web.listen) else own_context(web, folder), None
    context = None
    try:
        context = owners_context(web.cert_file, web.key_file)
        check_dates("web", web.cert_file)
    except BadInput as problem:
        log.warning("%s", problem)
        return context or own_context(web, folder), str(problem)
    return context, None


def owners_context(cert_file: str, key_file: str) -> ssl.SSLContext:
    for setting, path in ("cert_file", cert_file), ("key_file", key_file):
        try:
            Path(path).open("rb").close()
        except OSError as error:
            raise BadInput(
                f"[web] {setting} {path} cannot be read ({error.strerror}). "
                "Check its name and permissions."
            ) from None
    try:
        return _context(cert_file, key_file)
    except ssl.SSLError:
        raise BadInput(
            "[web] cert_file and key_file cannot be used. They must be a certificate and its own "
            "key, in PEM form and with no passphrase."
        ) from None


def check_dates(section: str, cert_file: str) -> None:
    """Of a file that OpenSSL has already accepted."""
    with suppress(ValueError):  # OpenSSL reads some old forms that this library does not
        certificate = x509.load_pem_x509_certificate(Path(cert_file).read_bytes())
        begins, ends = certificate.not_valid_before_utc, certificate.not_valid_after_utc
        if (now := datetime.now(UTC)) > ends:
            raise BadInput(f"[{section}] cert_file {cert_file} expired on {ends:%F}. Renew it.")
        if now < begins:
            raise BadInput(
                f"[{section}] cert_file {cert_file} is not valid until {begins:%F %R} UTC. "
                "Set this machine's clock."
            )


def own_context(web: WebSettings, folder: Path) -> ssl.SSLContext:
    """The certificate is kept in the state folder, so that a browser need accept it only once."""
    names, kept = _names(web), read_kept(folder / FILE_NAME)
    if kept and _still_serves(kept, names):
        with suppress(ssl.SSLError):
            return _context(str(folder / FILE_NAME))
    made = _make(names)
    try:
        keep(folder / FILE_NAME, made, digest(kept))
    except Problem:  # under systemd, only the daemon may write there
        Thread(target=_keep_by_daemon, args=(folder, made, kept), daemon=True).start()
    log.info("A new certificate has been made, which each browser will ask about once.")
    with NamedTemporaryFile(buffering=0) as file:  # ssl loads only from a file
        file.write(made)
        return _context(file.name)


def _context(cert_file: str, key_file: str | None = None) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    # With no password at all, OpenSSL would wait for one to be typed.
    context.load_cert_chain(cert_file, key_file, password="")
    return context


def _names(web: WebSettings) -> list[x509.GeneralName]:
    own = socket.gethostname()
    names: list[x509.GeneralName] = []
    for name in dict.fromkeys(
        (f"{own}.local", own, "localhost", "127.0.0.1", web.listen, *web.hosts)
    ):
        try:
            if not (address := ip_address(name)).is_unspecified:
                names.append(x509.IPAddress(address))
        except ValueError:
            if name.isascii():
                names.append(x509.DNSName(name))
    return names


def _still_serves(pem: bytes, names: list[x509.GeneralName]) -> bool:
    try:
        certificate = x509.load_pem_x509_certificate(pem)
        named = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    except (ValueError, x509.ExtensionNotFound):
        return False
    lasts = certificate.not_valid_after_utc - datetime.now(UTC) > RENEW_WITHIN
    return lasts and set(names) <= set(named)


def _make(names: list[x509.GeneralName]) -> bytes:
    """The certificate, and then its key."""
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name(
        [x509.NameAttribute(NameOID.COMMON_NAME, f"Tapis {socket.gethostname()}"[:60])]
    )
    begins = datetime.now(UTC) - timedelta(days=1)
    certificate = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(begins)
        .not_valid_after(begins + LIFETIME)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        # A tablet that is told to trust it must not thereby trust it for any other site.
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return certificate.public_bytes(pem) + secret


def _keep_by_daemon(folder: Path, made: bytes, before: bytes | None) -> None:
    """Until it is saved, or another has been. The daemon may not be running yet."""
    while True:
        with suppress(Problem):
            if read_kept(folder / FILE_NAME) == before:
                ask_to_keep(folder, FILE_NAME, made, before)
            return
        sleep(RETRY_SECONDS)
