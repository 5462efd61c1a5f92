"""The words that the pages of the home screen share. Its advice names a choice there, and never an option."""

import errno

from p2pspite.deck.group import UnsafeLibrary
from p2pspite.game.rules import RANGES, RuleError, Rules
from p2pspite.net import errors
from p2pspite.net.discovery import Announcement
from p2pspite.protocol.errors import Failure, Garbled
from p2pspite.store.errors import BadSeedFile, NoMatch, RecordUnusable

from .direction import presentable
from .errors import failure
from .language import _, ngettext, pgettext, series
from .network import garbled_detail
from .settings import small_stock
from .system import system_reason, usual_errno


def refusal(error: Failure | UnsafeLibrary) -> str:
    return presentable(_without_options(error) or failure(error))


def _without_options(error: Failure | UnsafeLibrary) -> str | None:
    match error:
        case errors.CodeNeeded():
            return _("This table needs its invitation code. Ask the host for it, and type it here.")
        case errors.PasswordNeeded():
            return _("The table is locked. Ask the host for the password, and type it here.")
        case errors.TableNotLocked():
            return _("This table has no password, so it may not be the one you meant. If it is, clear the password.")
        case errors.WatcherRefused("no-watchers"):
            return _("This table cannot be watched. Its host can allow watchers when setting up a table.")
        case errors.TableFull():
            return _("The table is full. If the seat is yours, choose Resume in the menu.")
        case errors.NoMulticast():
            return _(
                "Tables cannot be looked for here, since multicast is blocked or there is no network. "
                "Type the address on the host's screen."
            )
        case errors.NoTables():
            return _(
                "No open table has been found yet. Guest Wi-Fi and VPNs often hide them: "
                "then type the address on the host's screen."
            )
        case errors.NoTablesToWatch():
            return _(
                "No table that allows watchers has been found yet. Guest Wi-Fi and VPNs often hide them: "
                "then type the address on the host's screen."
            )
        case errors.OtherMatch(name):
            return _(
                "{name} is at another match. Ask whether they still have yours. "
                "You can resume it or abandon it under Past matches."
            ).format(name=name)
        case errors.TooFar():
            return _(
                "This table has no password, so it takes nobody from outside its host's own networks. "
                "Ask them to host with a password."
            )
        case errors.WithdrawalUnconfirmed():
            return _(
                "You have withdrawn, but the host cannot be reached to confirm it. The match may be over. If the "
                "others are still waiting for you, resume it; if not, abandon it. Both are under Past matches."
            )
        case errors.OtherTable(address, name):
            return _(
                "Another table is at {address} now. Ask whether {name} still has your match. "
                "Under Past matches you can give their new address, or abandon it."
            ).format(address=address, name=name)
        case errors.CannotListen(cause=OSError() as cause) if usual_errno(cause.errno) == errno.EADDRNOTAVAIL:
            message = _("{bind} is no longer an address of this machine. Give one that is under Past matches.")
            return message.format(bind=error.bind)
        case errors.CannotListen(cause=OSError() as cause):
            message = _("No table can be opened here ({reason}). Check any security software, or let another host.")
            return message.format(reason=system_reason(cause))
        case Garbled():
            return _(
                "The other program sent something that makes no sense ({detail}). Check that you both run an "
                "unchanged p2pspite. A match that has begun can be resumed."
            ).format(detail=garbled_detail(error))
        case NoMatch():
            return _("No match is waiting to be resumed.")
        case RecordUnusable(path, "changed"):
            return _("{path} was changed by another program during play. Choose Resume to go on.").format(path=path)
        case RecordUnusable(_, "over" | "damaged" | "nothing-to-abandon"):
            return _("That match is over or damaged, so it cannot go on. Verify it under Past matches to learn more.")
        case BadSeedFile(path, why) if why != "newer":
            return _(
                "That match cannot go on without {path}, which is missing, damaged or another's. "
                "Put the right file back, or abandon the match under Past matches."
            ).format(path=path)
    return None


def impossible(error: RuleError) -> str:
    """The only set-up that the forms allow and the rules do not is one with too few cards."""
    return small_stock(error, _("Choose {packs} packs, or smaller pay-off piles.").format(packs=error.packs))


def stock_warning(rules: Rules) -> str:
    message = _("The deal leaves only {count} cards in the stock, so it may run out. More packs would leave more.")
    if rules.packs == RANGES["packs"][-1]:
        message = _("The deal leaves only {count} cards in the stock, so it may run out.")
    return message.format(count=rules.stock) if rules.stock_may_run_out else ""


def rule_value(value: str) -> str:
    return {
        "under": _("goes under the stock"),
        "into": _("goes into the stock"),
        "aside": _("is set aside"),
        "queen": pgettext("build up to", "the queen"),
        "king": pgettext("build up to", "the king"),
        "draw": _("it is a draw"),
        "fewest": _("fewest cards win"),
    }[value]


def match_length(points: int) -> str:
    message = ngettext("to {count} point", "to {count} points", points) if points else _("one game")
    return message.format(count=points)


def level_about(level: str) -> str:
    return {
        "easy": _("For a first game."),
        "normal": _("A sound player."),
        "hard": _("Plans ahead and counts cards."),
        "expert": _("The strongest there is here."),
    }[level]


def table_facts(said: Announcement) -> str:
    seats = ngettext("{count} of {players} seats free", "{count} of {players} seats free", said.free)
    every = [
        (bool(said.rules), said.rules),
        (bool(said.tag), _("in play")),
        (said.free > 0, seats.format(count=said.free, players=said.players)),
        (said.locked, pgettext("a table", "locked")),
    ]
    return series([fact for applies, fact in every if applies])
