"""What is wrong with some bytes, or with what a seat signed. Each is a clause, to stand after a colon."""

from p2pspite.deck.group import ProofError
from p2pspite.game.errors import IllegalMove
from p2pspite.protocol.errors import Damage, Malformed, NeedsNewer, NotARecord, Offence, Violation
from p2pspite.protocol.header_formats import RECORD_FORMATS
from p2pspite.protocol.printable import printable

from .language import _
from .move_errors import refusal
from .system import system_reason


def flaw(cause: Damage | NotARecord | Malformed | OSError) -> str:
    match cause:
        case Damage():
            return _damage(cause)
        case Malformed():
            return _malformed(cause)
        case NotARecord(newer=NeedsNewer(rule)):
            message = _('it needs a newer p2pspite, for its house rule "{rule}": upgrade p2pspite')
            return message.format(rule=printable(rule))
        case NotARecord(None):
            return _("it is not a p2pspite record: records are the .spite files in the data folder")
        case NotARecord(theirs):
            message = _("it is a record of format {theirs}, and this p2pspite reads format {ours}: upgrade p2pspite")
            return message.format(theirs=theirs, ours=RECORD_FORMATS[-1])
        case OSError():
            return _("it cannot be read ({reason}): check the path").format(reason=system_reason(cause))


def offence(violation: Violation) -> str:
    match cause := violation.cause:
        case Offence():
            return _offence(cause)
        case ProofError(part="shuffle" | "length") if violation.rule == "mix":
            return _("the proof that it only mixed its own hand, and changed no card, is false")
        case ProofError():
            return _proof(cause)
        case IllegalMove():
            return _("the move is illegal ({reason})").format(reason=refusal(cause))
        case Malformed():
            return _("its entry is malformed: {reason}").format(reason=_malformed(cause))


def cheated(violation: Violation, name: str) -> str:
    message = _("{name}'s program broke the protocol at entry {position}: {offence}.")
    return message.format(name=name, position=violation.position, offence=offence(violation))


def _malformed(error: Malformed) -> str:
    return {
        "array": _("an array is missing"),
        "nesting": _("the nesting is too deep"),
        "type": _("a value is not a valid {wanted}"),
        "padded": _("the bytes are not the shortest encoding of their value"),
        "length": _("a field has the wrong length"),
        "choice": _("a field has none of the values that it may have"),
        "items": _("an array is too long"),
        "fields": _("an array has the wrong number of fields"),
        "key": _("a player's key is not a point of prime order"),
        "kind": _("there is no such kind of entry"),
        "pairs": _("the house rules are not listed in the one way that they may be"),
        "set-up": _("no game can be played with these house rules and seats"),
        "format-1": _("these house rules and seats belong in format 1"),
    }[error.why].format(wanted=error.wanted)


def _damage(error: Damage) -> str:
    return {
        "no-header": _("the header is missing or cut short"),
        "header": _("the header is malformed: {reason}"),
        "other-header": _("the header is not the one that the first entry names"),
        "second-header": _("it is a second header"),
        "frame": _("its frame is damaged"),
        "no-entry": _("it is not an entry"),
        "after-the-end": _("it stands after the end of the match"),
        "too-long": _("the log is longer than the format allows"),
        "signature": _("its signature does not match"),
        "elsewhere": _("it does not follow from what stands before it"),
        "copy": _("it is a copy of entry {original}"),
        "no-evidence": _("it is kept as evidence, but breaks no rule"),
        "out-of-turn": _("it is by a player from whom nothing was due"),
        "twice": _("it is a second entry for position {original}"),
        "gone": _("it is by a player who has withdrawn from the match"),
    }[error.why].format(original=error.original, reason=error.malformed and _malformed(error.malformed))


def _proof(error: ProofError) -> str:
    return {
        "scalar": _("a scalar is zero, or not below the group order"),
        "neutral": _("a point is the neutral point"),
        "point": _("a point is not a canonical member of the group"),
        "opening": _("the shares do not open to a card"),
        "key": _("the key proof is false"),
        "share": _("the share proof is false"),
        "pass": _("the proof for the cards that it passed to the player who drew is false"),
        "shuffle": _("the shuffle proof is false"),
        "length": _("the shuffle or its proof has the wrong number of cards"),
    }[error.part]


def _offence(facts: Offence) -> str:
    return {
        "twice": _("it signed two different entries for this position"),
        "out-of-turn": _("it made an entry out of turn"),
        "not-due": _("it made a {given} entry where a {due} entry was due"),
        "copied-commitment": _("its commitment is a copy of another seat's"),
        "cancelling-key": _("its key cancels those before it"),
        "share-count": _("it gave {given} shares where {due} were due"),
        "slot": _("it holds only {due} cards"),
        "face": _("the card that it showed is not the one that it named"),
        "other-seed": _("its seed is not the one that it committed to"),
        "unseeded-key": _("its game key did not come from its seed"),
        "unseeded-shuffle": _("its shuffle {given} did not follow its seed"),
        "kept-ace": _("it discarded while an ace in its hand could be played"),
    }[facts.what].format(given=facts.given, due=facts.due)
