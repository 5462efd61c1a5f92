"""The operating system's errors, and the failures that arise in an interface itself."""

import errno
import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from p2pspite.protocol.errors import Failure

from .language import _

# Winsock's numbers, which `os.strerror` does not know.
_WINSOCK = {
    10013: errno.EACCES,
    10022: errno.EINVAL,
    10024: errno.EMFILE,
    10047: errno.EAFNOSUPPORT,
    10048: errno.EADDRINUSE,
    10049: errno.EADDRNOTAVAIL,
    10050: errno.ENETDOWN,
    10051: errno.ENETUNREACH,
    10052: errno.ECONNRESET,
    10053: errno.ECONNABORTED,
    10054: errno.ECONNRESET,
    10055: errno.ENOBUFS,
    10060: errno.ETIMEDOUT,
    10061: errno.ECONNREFUSED,
    10064: errno.EHOSTDOWN,
    10065: errno.EHOSTUNREACH,
}


def usual_errno(number: int | None) -> int:
    """The same error as `errno` names it on this system."""
    return _WINSOCK.get(number or 0, number or 0)


def reason_of(number: int) -> str:
    """For an error of which only the number is left."""
    words = os.strerror(number)
    unknown = _("Error {number}").format(number=number)
    return system_reason(OSError(number, unknown if words.startswith("Unknown error") else words))


def system_reason(error: OSError) -> str:
    """The usual ones in our own words, since the system speaks English whatever the player does."""
    known = {
        errno.ENOENT: _("No such file or directory"),
        errno.EISDIR: _("Is a directory"),
        errno.ENOTDIR: _("Not a directory"),
        errno.EACCES: _("Permission denied"),
        errno.EPERM: _("Operation not permitted"),
        errno.ENOSPC: _("No space left on device"),
        errno.EROFS: _("Read-only file system"),
        errno.ENETUNREACH: _("Network is unreachable"),
        errno.EHOSTUNREACH: _("No route to host"),
        errno.EHOSTDOWN: _("Host is down"),
        errno.ENETDOWN: _("Network is down"),
        errno.ECONNREFUSED: _("Connection refused"),
        errno.ECONNRESET: _("Connection reset by peer"),
        errno.ECONNABORTED: _("Connection aborted"),
        errno.ETIMEDOUT: _("Connection timed out"),
        errno.EADDRINUSE: _("Address already in use"),
        errno.EADDRNOTAVAIL: _("Address not available"),
        errno.EAFNOSUPPORT: _("This kind of address is not supported"),
        errno.ENOBUFS: _("No buffer space available"),
        errno.EMFILE: _("Too many open files"),
        errno.EINVAL: _("Invalid argument"),
    }
    return known.get(usual_errno(error.errno)) or error.strerror or str(error)


if TYPE_CHECKING:  # `--help` imports this module, and has no use for trio
    from p2pspite.net.discovery import FoundTable


@dataclass(eq=False)
class SeveralTables(Failure):
    """Nobody is there to choose one."""

    tables: Sequence["FoundTable"]


class MachineFailure(Failure):
    """It says nothing about any match or record."""


class OutputStalled(MachineFailure):
    """Too much output is waiting for its reader."""


@dataclass(eq=False)
class OutputFailed(MachineFailure):
    cause: OSError


class CannotCover(Failure):
    """People are to share a terminal that cannot wipe what it has shown."""


class NoWorkingFolder(MachineFailure):
    """It has been deleted."""


@dataclass(eq=False)
class SystemRefused(MachineFailure):
    cause: OSError


def table_line(table: "FoundTable") -> str:
    said = table.announcement
    message = _("{address}, locked: {name}, {rules}") if said.locked else _("{address}, open: {name}, {rules}")
    return message.format(address=table.addresses[0], name=said.name, rules=said.rules)
