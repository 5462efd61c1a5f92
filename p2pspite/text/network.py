"""What has gone wrong between two machines, and what to do about it."""

import errno

from p2pspite.net import RELAYED, errors
from p2pspite.net.addresses import Address, AddressKind, BadAddress
from p2pspite.net.codes import DIGITS, BadCode
from p2pspite.protocol.errors import Garbled, LinkError
from p2pspite.protocol.printable import short
from p2pspite.protocol.roster import MOST_REVEALS, OtherSeating, TooManyRosters

from .faults import flaw
from .language import _
from .system import reason_of, system_reason, usual_errno


def link_failure(error: LinkError) -> str:
    match error:
        case errors.LinkDown():
            return _link_down(error)
        case errors.WrongTable():
            return _wrong_table(error)
        case Garbled():
            return _(
                "The other program sent something that makes no sense ({detail}). Check that you both run an unchanged "
                "p2pspite; `p2pspite resume` goes on with a match."
            ).format(detail=garbled_detail(error))
        case errors.CannotListen():
            return _cannot_listen(error)
        case errors.OtherVersion(theirs, ours):
            message = _("The other p2pspite speaks protocol version {theirs}, and this one speaks version {ours}.")
            advice = _("Upgrade this one.") if theirs > ours else _("Upgrade the other.")
            return f"{message.format(theirs=theirs, ours=ours)} {advice}"
        case errors.MatchClosed():
            return _("The host has closed this match for good, so it cannot go on. Ask them to open a new table.")
        case errors.SentAway():
            return _("The host has turned you away. Ask them before you come again.")
        case errors.RulesChanged():
            return _("The table's rules are no longer those that you were shown. Look at it again before you sit down.")
        case errors.TableClosed():
            return _("The host has closed the table, or is out of reach. Ask them to host again, and come back then.")
        case errors.NeverBegan():
            return _("That match never began: the host does not have it, and no card was dealt. Join their next table.")
        case errors.WatcherRefused("no-watchers"):
            return _("This table cannot be watched. Its host allows that with `p2pspite host --watchers`.")
        case errors.WatcherRefused("many-watchers"):
            return _("This table has as many watchers as it takes. Try again when one has left.")
        case errors.WatcherRefused():
            return _("This table is locked, and its host has resumed without the password. Ask them to give it again.")
        case OtherSeating():
            return _(
                "Somebody at this table was shown other players or rules than you were, so no match has begun. "
                "Compare what your screens showed, and start again, with another host if it happens twice."
            )
        case TooManyRosters():
            return _(
                "The table has been seated afresh {count} times, which is also how somebody would try to fake the "
                "check code. Ask the host what is going on before you join again."
            ).format(count=MOST_REVEALS)
        case errors.TooFewSeats(free, needed):
            message = _("You need {needed} seats, and that table has only {free} free. Ask the host for a larger one.")
            return message.format(free=free, needed=needed)
        case errors.TooFar():
            return _(
                "This table has no password, so it takes nobody from outside its host's own networks. "
                "Ask them to host with --password."
            )
        case errors.WithdrawalUnconfirmed(match_id):
            return _(
                "You have withdrawn, but the host cannot be reached to confirm it. The match may be over. If the "
                "others are still waiting for you, run `p2pspite resume {id}`; if not, `p2pspite abandon {id}`."
            ).format(id=short(match_id))
        case errors.HostOutOfReach():
            return _(
                "The host is out of reach, and the match may have gone on or ended. All that you saw was checked. "
                "Watch again later, or ask a player for the record."
            )
        case errors.CodeNeeded():
            return _(
                "This table needs its invitation code: ask the host for it, and join by it or give it as the password."
            )
        case errors.WrongCode(is_impostor=True):
            return _("Whoever answered at the relay does not know this code, so it is not your host: tell them.")
        case errors.WrongCode():
            return _("That code is not the table's, or is no longer: ask the host for the one on their screen now.")
        case errors.NotRelayed():
            return _(
                "This match is not played through a relay: resume it without one, or if its table has a code, "
                "give that as the address."
            )
        case errors.PasswordNeeded():
            return _("The table is locked. Ask the host for the password, and give it with --password.")
        case errors.HostLacksPassword():
            return _("The host does not know this password, so it may not be the table you meant. Ask them.")
        case errors.WrongPassword():
            return _("The password is wrong. Ask the host for it, and join again.")
        case errors.TableNotLocked():
            return _(
                "This table has no password, so it may not be the one you meant. If it is, join without --password."
            )
        case errors.BadCertificate(path):
            return _("The certificate in {path} is damaged. Restore that file, or move it away.").format(path=path)
    raise TypeError(error)


def bad_address(error: BadAddress) -> str:
    if error.part == "port":
        message = _("{text} does not end in a port: that is a number from 1 to 65535, as in 192.168.1.5:21104.")
    else:
        message = _(
            "{text} is not an address. Give the one that the host's screen shows, "
            "such as 192.168.1.5, laptop.local or [fe80::1%eth0]:21104."
        )
    return message.format(text=repr(error.text))


def address_label(kind: AddressKind) -> str:
    """Empty for an ordinary LAN address."""
    return {
        "lan": "",
        "container": _("container"),
        "virtual-machine": _("virtual machine"),
        "vpn": _("VPN"),
        "wsl": _("inside WSL 2, which other machines cannot reach: host from Windows itself, or let them host"),
        "gone": _("this machine has lost that address"),
        "loopback": _("this machine only"),
        "no-network": _("this machine only: it has no network"),
    }[kind]


def where_from(origin: str) -> str:
    return _("the relay") if origin == RELAYED else origin


def firewall(port: int) -> list[str]:
    """What to try when nobody gets through to a host."""
    return [
        _("If they cannot get in, allow TCP port {port} in this machine's firewall:").format(port=port),
        _("Windows: Windows Security, Firewall, Allow an app: tick Python, Private."),
        _("macOS: System Settings, Network, Firewall, Options: allow Python."),
        _("Linux: sudo ufw allow {port}/tcp, or sudo firewall-cmd --add-port={port}/tcp").format(port=port),
    ]


def _link_down(error: errors.LinkDown) -> str:
    match error:
        case errors.Closed():
            return _(
                "The other side closed the connection. Check that p2pspite, and not another program, is on that port."
            )
        case errors.UnknownHost(host):
            message = _("No machine called {host} is known here. Check the spelling, or use the host's IP address.")
            return message.format(host=host)
        case errors.DialFailed(address, number):
            cause = {
                errno.ETIMEDOUT: _("The connection to {address} timed out."),
                errno.ECONNREFUSED: _("The connection to {address} was refused."),
            }.get(usual_errno(number or errno.ETIMEDOUT), _("The connection to {address} failed ({reason})."))
            advice = _(
                "Check that the host is running, that the address is right, "
                "and that the host's firewall allows TCP port {port}."
            )
            reason = number and reason_of(number)
            return f"{cause.format(address=address, reason=reason)} {advice.format(port=address.port)}"
        case errors.NoAnswer(address):
            return _(
                "Something at {address} took the call but does not answer, perhaps another program. "
                "Check the address and the port."
            ).format(address=address)
        case errors.RelayFailed():
            return _relay_failed(error)
        case errors.NobodyThere(address):
            message = _(
                "No host is waiting for you at the relay {relay}: ask them to open the table, and check the code."
            )
            return message.format(relay=address.with_port)
        case errors.NoMulticast():
            return _(
                "Tables cannot be looked for here, since multicast is blocked or there is no network. "
                "Join by the address on the host's screen: p2pspite join ADDRESS"
            )
        case errors.NoTablesToWatch():
            return _(
                "No table was found that can be watched. Its host has to give --watchers, and guest Wi-Fi and VPNs "
                "often block the search. Watch by the address on the host's screen: p2pspite watch ADDRESS"
            )
        case errors.NoTables():
            return _(
                "No table was found. Either none is open, or it is full and so is not listed, or this network blocks "
                "multicast, as guest Wi-Fi and VPNs often do. If you have a seat there, run `p2pspite resume`. "
                "Otherwise join by the address on the host's screen: p2pspite join ADDRESS"
            )
    raise TypeError(error)


def _relay_failed(error: errors.RelayFailed) -> str:
    messages = {
        "unknown": _("The relay {relay} cannot be found: check that you are on the internet, and its spelling."),
        "unreachable": _("The relay {relay} cannot be reached ({reason}): check that you are on the internet."),
        "down": _("The relay {relay} is not running: try again later, or agree on another with --relay."),
        "silent": _("The relay {relay} has stalled or is out of reach: check your internet, or agree on another."),
        "no-relay": _("What answers at {relay} is another program, and no relay: check the address and the port."),
        "mispaired": _("The relay {relay} has put you through to something else: try again, or agree on another."),
    }
    why = "down" if usual_errno(error.errno) == errno.ECONNREFUSED else error.why
    return messages[why].format(relay=error.address.with_port, reason=reason_of(error.errno or errno.EIO))


def bad_code(error: BadCode) -> str:
    if error.digits == DIGITS:
        return _("That code has a wrong digit, or two that are swapped: ask the host to read it out again.")
    message = _("A code has 16 digits, and that has {count}: ask the host to read it out again.")
    return message.format(count=error.digits)


def _wrong_table(error: errors.WrongTable) -> str:
    match error:
        case errors.OtherHost():
            return _("Somebody else, and not your host, is waiting at the relay: ask your host to open their table.")
        case errors.OtherProgram():
            return _("Another program, not p2pspite, answers there. Check the address and the port.")
        case errors.TableFull():
            return _("The table is full. If the seat is yours, run `p2pspite resume`.")
        case errors.UnknownMatch():
            return _("The host has opened another table there.")
        case errors.OtherMatch(name, match_id):
            return _(
                "{name} is at another match. If they still have yours, you can both run `p2pspite resume {id}`. "
                "To give it up, run `p2pspite abandon {id}`."
            ).format(name=name, id=short(match_id))
        case errors.OtherTable(address, name):
            return _(
                "Another table is at {address} now. If {name} still has your match, you can both run `p2pspite "
                "resume`, you with --address if theirs has changed. To give it up, run `p2pspite abandon`."
            ).format(address=address, name=name)
    raise TypeError(error)


def garbled_detail(error: Garbled) -> str:
    return {
        "size": _("a message of {which} bytes, which is over the limit"),
        "message": "{cause}",
        "untimely": _("an untimely {which} message"),
        "entry": _("entry {which}: {cause}"),
        "first-entry": _("a bad first entry"),
        "header": _("a header that is not the one agreed"),
        "roster": _("a roster that is not the one agreed"),
        "nonce": _("a nonce that is not the one pledged"),
        "chat": _("chat that its author did not sign"),
        "hello": _("a key without its signature"),
        "spake": _("a bad password exchange"),
        "certificate": _("a certificate without a sound Ed25519 key"),
    }[error.what].format(which=error.which, cause=error.cause and flaw(error.cause))


def _cannot_listen(error: errors.CannotListen) -> str:
    if not (cause := error.cause):
        message = _("Cannot listen on {bind}: it is not an address. Leave out --bind to use them all.")
        return message.format(bind=repr(error.bind))
    number = usual_errno(cause.errno)
    if number == errno.EADDRNOTAVAIL:
        message = _(
            "{bind} is not an address of this machine. Name one that is with --bind, "
            "or for a table that you resume with --address."
        )
        return message.format(bind=error.bind)
    if number == errno.EADDRINUSE:
        what = _("Port {port} is already in use, perhaps by another table that you could close.")
    elif number in (errno.EACCES, errno.EPERM):
        what = _("Cannot listen on port {port}: the system has reserved it, or forbids it to this program.")
    else:
        what = _("Cannot listen on port {port}: {reason}.")
    what = what.format(port=error.port, reason=system_reason(cause))
    if not error.free_port:
        advice = _("No other port works either. Check --bind and any security software, or let another player host.")
        return f"{what} {advice}"
    advice = _("Port {port} is free: use `host --port {port}`, or `resume --address {address}` for a match.")
    address = Address(error.bind or "0.0.0.0", error.free_port)
    return f"{what} {advice.format(port=error.free_port, address=address.quoted)}"
