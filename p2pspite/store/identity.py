"""The key that a data folder plays under, made on first use, with the certificate that TLS wants for it."""

import datetime
import os
from collections.abc import Callable
from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from p2pspite.protocol.header import Header
from p2pspite.protocol.identity import Identity

from . import files
from .errors import BadIdentity
from .folder import Folder

_LONGEST = 2**16


def identity_path(folder: Folder) -> Path:
    return folder.path / "identity.pem"


def identity_of(folder: Folder, random: Callable[[int], bytes] | None = None) -> Identity:
    from filelock import FileLock

    if identity := existing_identity(folder):
        return identity
    path = identity_path(folder)
    files.make_folder(folder.path)
    with files.file_errors(path, "write"), FileLock(path.with_suffix(".lock")):  # two terminals may start at once
        if not path.exists():
            files.replace(path, _new_pem((random or os.urandom)(32)))
    return _load(path)


def existing_identity(folder: Folder) -> Identity | None:
    path = identity_path(folder)
    with files.file_errors(path, "read"):
        return _load(path) if path.exists() else None


def own_seats(folder: Folder, header: Header) -> list[int]:
    """Those that have this folder's key."""
    identity = existing_identity(folder)
    return [seat for seat, player in enumerate(header.players) if identity and player.key == identity.key]


def _load(path: Path) -> Identity:
    pem = files.read(path, _LONGEST)
    try:
        private = serialization.load_pem_private_key(pem, password=None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        private = None
    if not isinstance(private, Ed25519PrivateKey):
        raise BadIdentity(path)
    return Identity(private)


def _new_pem(secret: bytes) -> bytes:
    from cryptography import x509

    private = Ed25519PrivateKey.from_private_bytes(secret)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "p2pspite")])
    # Only the key in it counts, so it says nothing of its owner and never expires.
    dates = datetime.datetime(2000, 1, 1), datetime.datetime(9999, 12, 31)
    certificate = x509.CertificateBuilder(name, name, private.public_key(), 1, *dates).sign(private, None)
    pem = serialization.Encoding.PEM
    key = private.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return key + certificate.public_bytes(pem)
