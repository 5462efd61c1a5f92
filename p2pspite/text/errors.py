"""Any expected error as its cause and the next step."""

import errno

from p2pspite.deck.group import UnsafeLibrary
from p2pspite.game.errors import MoveError
from p2pspite.net.addresses import BadAddress
from p2pspite.net.codes import BadCode
from p2pspite.peer.notices import OpponentCheated
from p2pspite.protocol.errors import Failure, Fork, LinkError, NeedsNewer
from p2pspite.protocol.printable import printable
from p2pspite.review.checks import NothingFinished, Unsound
from p2pspite.review.timeline import NothingDealt
from p2pspite.store.errors import NoHome, PageNotSaved, StoreError
from p2pspite.store.settings import BadSettings

from . import system
from .direction import presentable
from .faults import cheated
from .language import _, clauses
from .move_errors import refusal
from .names import told_apart
from .network import bad_address, bad_code, link_failure
from .settings import bad_settings
from .store import store_failure
from .system import system_reason
from .verdict import summary


def failure(error: Failure | MoveError | UnsafeLibrary) -> str:
    """Safe to show, whatever a peer or a file's name has put in it."""
    return presentable(_failure(error))


def _failure(error: Failure | MoveError | UnsafeLibrary) -> str:
    match error:
        case MoveError():
            return refusal(error)
        case StoreError():
            return store_failure(error)
        case LinkError():
            return link_failure(error)
        case NeedsNewer(rule):
            message = _(
                'This table needs a newer p2pspite, for its house rule "{rule}". Upgrade p2pspite, and try again.'
            )
            return message.format(rule=printable(rule))
        case BadAddress():
            return bad_address(error)
        case BadCode():
            return bad_code(error)
        case BadSettings():
            return bad_settings(error)
        case NoHome():
            return _("This user has no home folder: set P2PSPITE_HOME to a folder for p2pspite's data.")
        case Unsound(record, verdict):
            return f"{record}: {summary(verdict)}"
        case NothingFinished(record, verdict) if verdict.due and not verdict.result:
            message = _(
                "No game in {record} has been played to its end, and a review of one that goes on would show hidden "
                "cards. `p2pspite replay` shows the moves so far."
            )
            return message.format(record=record)
        case NothingFinished(record, verdict):
            message = _("No game in {record} was played out, so there is nothing to review.")
            return f"{message.format(record=record)} {summary(verdict)}"
        case NothingDealt(record):
            return _("No card was dealt in {record}, so there is nothing to replay.").format(record=record)
        case PageNotSaved(path, OSError() as cause):
            message = _("Cannot write the page {path} ({reason}): name another place with `p2pspite share -o FILE`.")
            return message.format(path=path, reason=system_reason(cause))
        case PageNotSaved(path):
            return _(
                "{path} is not a page that p2pspite wrote, so it has been left as it is: "
                "name another file with `p2pspite share -o FILE`."
            ).format(path=path)
        case Fork():
            return _(
                "Your record and your opponent's disagree, so this match cannot go on. Both have been kept as they "
                "are. Was one of them restored from an older copy? Put the newest back and resume, "
                "or start a new match."
            )
        case OpponentCheated(breaches, names, record):
            told = [cheated(one, told_apart(names)[one.seat]) for one in breaches]
            return " ".join([*told, _("The proof is in {record}.").format(record=record)])
        case UnsafeLibrary():
            return _(
                "This libsodium accepts points outside the group, so proofs cannot be trusted. "
                "Reinstall PyNaCl 1.6.2 or later from its wheel, or update the system's libsodium."
            )
        case system.SeveralTables(tables):
            listed = clauses([system.table_line(table) for table in tables])
            return _("Several tables are open. Name one: {tables}.").format(tables=listed)
        case system.OutputStalled():
            return _("Nothing is reading the output, so p2pspite has stopped: p2pspite resume goes on with a match.")
        case system.OutputFailed(cause):
            return _output_failed(cause)
        case system.CannotCover():
            return _("This terminal cannot wipe a hand, so it cannot be shared: use another, or play in the browser.")
        case system.NoWorkingFolder():
            return _("The working folder has been deleted: change to another with cd, and try again.")
        case system.SystemRefused(cause) if cause.filename:
            message = _("Cannot use {path} ({reason}): mend that, and try again.")
            return message.format(path=cause.filename, reason=system_reason(cause))
        case system.SystemRefused(cause):
            message = _("The system has refused something that p2pspite needs ({reason}): mend that, and try again.")
            return message.format(reason=system_reason(cause))
    raise TypeError(error)


def _output_failed(cause: OSError) -> str:
    if isinstance(cause, ConnectionError) or cause.errno == errno.EINVAL:  # which is Windows' word for a broken pipe
        return _("The program that was reading the output has closed it, so the rest was not written.")
    if cause.errno == errno.EBADF:
        return _("Standard output is closed: send it to a terminal, a file or a pipe.")
    return _("Cannot write the output ({reason}): send it somewhere else.").format(reason=system_reason(cause))
