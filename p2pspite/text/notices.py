"""What a seat tells its player beside the game itself."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from p2pspite.net.errors import OtherVersion
from p2pspite.peer import notices
from p2pspite.peer.player import LinkChanged, Seated
from p2pspite.protocol.header import HOST
from p2pspite.protocol.messages import LONGEST_CHAT
from p2pspite.protocol.printable import short

from .errors import failure
from .language import _
from .names import told_apart
from .network import garbled_detail, link_failure, where_from
from .rules import stock_warning


@dataclass(frozen=True)
class OfferedPassword(notices.Notice):
    """The home screen made it up, so the host may not have read it. One that a person chose is never shown."""

    password: str = field(repr=False)


def notice(facts: notices.Notice, names: Sequence[str]) -> str:
    match facts:
        case notices.ChatRefused("empty"):
            return _("There is nothing to say: put your words after it, as in say good luck.")
        case notices.ChatRefused("long"):
            return _("A line of chat holds {count} bytes at most: say it in parts.").format(count=LONGEST_CHAT)
        case notices.ChatRefused("fast"):
            return _("That is too much chat at once: wait a moment, and say it again.")
        case notices.ChatHeld():
            return _("That will be sent when somebody is there to read it.")
        case notices.ChatFlood(seat):
            return _("{name} is sending chat too fast, so some of it is not shown.").format(name=names[seat])
        case notices.ForgedChat(seat):
            message = _("{host}'s program passed on chat in the name of {name}, who did not sign it. It is not shown.")
            return message.format(host=names[HOST], name=names[seat])
        case notices.ResignationSaved(withdraws=True):
            return _("Your resignation is saved. You withdraw when your turn comes, so keep the program open.")
        case notices.ResignationSaved():
            return _("Your resignation is saved, and counts as soon as the game next needs you.")
        case notices.WillResign(seat, withdraws=True):
            return _("{name} has promised to withdraw at their next turn.").format(name=names[seat])
        case notices.WillResign(seat):
            message = _("{name} has promised to resign when the game next needs them.")
            return message.format(name=names[seat])
        case notices.BrokePromise(seat):
            return _("{name} promised to resign, but has played on.").format(name=names[seat])
        case notices.MoveWaits(seat):
            message = _("Your move waits until {name} is connected again. If you quit first, you will be asked again.")
            return message.format(name=names[seat])
        case notices.AuditedLate():
            return _("The last seed has come, and the audit finds the game fair.")
        case notices.LinkClosed(name, error):
            message = _("{name}'s program sent something that makes no sense ({detail}), so that link was closed.")
            return message.format(name=name, detail=garbled_detail(error))
        case notices.NotLetInYet():
            return _("The host has yet to let you in.")
        case OfferedPassword(password):
            return _("The table's password is {password}").format(password=password)
        case notices.NotBegun(True, match_id):
            return _(
                "No card was dealt, and this match may never have reached your guest. If their `p2pspite resume` "
                "finds nothing, quit, run `p2pspite abandon {id}`, and host again."
            ).format(id=short(match_id))
        case notices.NotBegun(False, match_id):
            return _(
                "The host went before the deal, so this match may never have begun. You will be seated if they resume "
                "or host again. To give up, quit and run `p2pspite abandon {id}`."
            ).format(id=short(match_id))
        case notices.AtAnotherMatch(seat, ours):
            message = _(
                "{name} has resumed another match. To play this one, they run `p2pspite resume {id}`. "
                "If they have abandoned it, quit and run `p2pspite abandon {id}`."
            )
            return message.format(name=names[seat], id=short(ours))
        case notices.NoReceipt(match_id):
            return _(
                "Your record is complete, and the match is put away. If somebody still lacks its end, "
                "`p2pspite resume {id}` sends it."
            ).format(id=short(match_id))
        case notices.WatchersNeedPassword():
            return _("Nobody can watch this locked table until you resume it with --password.")
        case notices.RelayTrouble(error, None):
            return _("{trouble} It is being tried again, and no move is lost.").format(trouble=failure(error))
        case notices.RelayTrouble(error, code):
            message = _(
                "{trouble} It is being tried again. On this network the table is open, with the password {code}."
            )
            return message.format(trouble=failure(error), code=code)
        case notices.CodeChanged():
            return _("There have been ten wrong guesses at the code, so it has changed. Pass on the new one.")
        case notices.NotSeated(name, error):
            return _("{name} has no seat. {why}").format(name=name, why=failure(error))
        case notices.CompanionsPlayOn():
            return _("Others still play through this machine, so keep the program open until they have finished.")
        case notices.SmallStock(rules):
            return stock_warning(rules) or ""
        case notices.CheckingRecords():
            return _("Checking the records…")
        case notices.TornEntryDropped(copy):
            return _("A half-written last entry was dropped. The record as it was is in {path}.").format(path=copy)
        case notices.NotAnnounced():
            return _("This table cannot be announced here, so the others have to join by its address.")
        case notices.FarCaller(address):
            return _(
                "Somebody at {address}, outside your own networks, was refused. To let people in from there, "
                "host with --password."
            ).format(address=address)
        case notices.TurnedAway(address, versions):
            why = link_failure(OtherVersion(*versions)) if versions else _("Somebody gave a wrong password.")
            return _("A guest at {address} was turned away. {why}").format(address=where_from(address), why=why)
    raise TypeError(facts)


def link_change(change: LinkChanged) -> str:
    return {
        "dialling": _("Connecting to {address}."),
        "searching": _("Looking for {name} at {address}. They have to resume too."),
        "awaiting": _("Waiting for {name} to choose Resume, or to run: {address}"),
        "connected": _("{name} is connected."),
        "lost": _("The link to {name} is lost. Trying again; no move will be lost."),
        "unseated": _("The link to the table at {address} is lost, before the deal. Trying again for a minute."),
        "quit": _("{name} has quit. Play goes on if they choose Resume, or run p2pspite resume."),
        "stopped": _("{name}'s program had to stop. Play goes on if they choose Resume, or run p2pspite resume."),
        "closed": _("{name} has closed this match for good, so it cannot go on."),
        "gone": _("{name} has left the table."),
    }[change.cause].format(name=change.name, address=change.address)


def new_key_warning(seated: Seated) -> str | None:
    message = _(
        "{name} has come with a new key ({key}). That is another machine, or another person: "
        "compare the check code aloud."
    )
    return (
        " ".join(message.format(name=told_apart(seated.names)[seat], key=key) for seat, key in seated.new_keys) or None
    )
