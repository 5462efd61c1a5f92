"""From a bare stream to an encrypted one: the exchange of versions, the host's challenge, and then TLS 1.3.

No authority vouches for a player, so certificates are not checked against one. TLS still proves that the host holds
the key in its certificate, and that key is what the guest goes by.
"""

import ssl
from dataclasses import dataclass
from pathlib import Path

import trio
from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from p2pspite.protocol.errors import Garbled
from p2pspite.protocol.header import Nonce
from p2pspite.protocol.header_formats import LINK_VERSION
from p2pspite.protocol.identity import PublicKey, is_sound

from .channel import Channel, as_link_down, receive_exactly
from .errors import BadCertificate, OtherProgram, OtherVersion

_NAME = b"p2pspite"
GREETING = _NAME + 2 * LINK_VERSION.to_bytes(2) + b"\r\n"  # the line ending makes a web or mail server answer at once
_CHALLENGE_LENGTH = 32


@dataclass(frozen=True, slots=True)
class Tunnel:
    channel: Channel
    host_key: PublicKey
    opening: bytes  # both greetings and the host's challenge. They went in the clear, so the guest signs them.


def host_context(identity_file: Path) -> ssl.SSLContext:
    context = _context(ssl.PROTOCOL_TLS_SERVER)
    context.num_tickets = 0
    try:
        context.load_cert_chain(identity_file)
    except OSError:
        raise BadCertificate(identity_file) from None
    return context


async def greet_guest(stream: trio.abc.Stream, challenge: Nonce) -> bytes:
    """Returns the opening. With the challenge in it, the guest can prove its key as soon as it has the host's."""
    theirs = await _read_greeting(stream)
    with as_link_down():
        await stream.send_all(GREETING + (challenge if LINK_VERSION in _versions_in(theirs) else b""))
    _require_our_version(theirs)
    return theirs + GREETING + challenge


async def as_host(stream: trio.abc.Stream, context: ssl.SSLContext, key: PublicKey, opening: bytes) -> Tunnel:
    secure = trio.SSLStream(stream, context, server_side=True, https_compatible=True)
    with as_link_down():
        await secure.do_handshake()
    return Tunnel(Channel(secure), key, opening)


async def as_guest(stream: trio.abc.Stream) -> Tunnel:
    with as_link_down():
        await stream.send_all(GREETING)
    _require_our_version(theirs := await _read_greeting(stream))
    opening = GREETING + theirs + await receive_exactly(stream, _CHALLENGE_LENGTH)
    secure = trio.SSLStream(stream, _context(ssl.PROTOCOL_TLS_CLIENT), https_compatible=True)
    with as_link_down():
        await secure.do_handshake()
    return Tunnel(Channel(secure), _key_in(secure.getpeercert(binary_form=True)), opening)


def _context(side: ssl._SSLMethod) -> ssl.SSLContext:
    context = ssl.SSLContext(side)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context


async def _read_greeting(stream: trio.abc.Stream) -> bytes:
    greeting = b""
    while len(greeting) < len(GREETING):  # by the byte, so that a stranger's short first line is not waited out
        greeting += await receive_exactly(stream, 1)
        if not _NAME.startswith(greeting[: len(_NAME)]):
            raise OtherProgram
    return greeting


def _versions_in(greeting: bytes) -> range:
    return range(int.from_bytes(greeting[8:10]), int.from_bytes(greeting[10:12]) + 1)


def _require_our_version(greeting: bytes) -> None:
    if LINK_VERSION not in (offered := _versions_in(greeting)):
        raise OtherVersion(offered.start if offered.start > LINK_VERSION else offered.stop - 1, LINK_VERSION)


def _key_in(certificate: bytes | None) -> PublicKey:
    try:
        key = x509.load_der_x509_certificate(certificate or b"").public_key()
    except (ValueError, UnsupportedAlgorithm, x509.InvalidVersion):
        raise Garbled("certificate") from None
    if not isinstance(key, Ed25519PublicKey) or not is_sound(key.public_bytes_raw()):
        raise Garbled("certificate")
    return key.public_bytes_raw()
