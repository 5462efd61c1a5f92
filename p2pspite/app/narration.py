"""A match told as it goes, to seat `me` or to an onlooker: the same sentences in play and in a replay."""

from collections.abc import Sequence

from p2pspite.game.events import Drew, GameEvent, Outcome, Withdrew
from p2pspite.game.view import TableView
from p2pspite.peer.player import (
    Changed,
    Chat,
    Cheated,
    Coaching,
    Decided,
    Event,
    Listening,
    Over,
    RematchOffered,
    Seated,
    Shuffling,
    Started,
)
from p2pspite.protocol.errors import Violation
from p2pspite.protocol.header import HOST
from p2pspite.review.luck import edge_in
from p2pspite.text import closing, lobby, play, spoken
from p2pspite.text.cards import as_typed, hand_names
from p2pspite.text.faults import cheated
from p2pspite.text.language import _, all_of
from p2pspite.text.names import told_apart
from p2pspite.text.network import address_label
from p2pspite.text.notices import new_key_warning
from p2pspite.text.rules import summary

_BARE = ("learner", "practice")  # they have no seeds, and no audit


def narrate(event: Event, seated: Seated) -> list[str]:
    """An empty line stands before a new part. Chat, notices, refusals and the link are told elsewhere."""
    names, me = told_apart(seated.names), seated.seat
    match event:
        case Seated():
            return _welcome(event)
        case Started(game, score=score) if seated.role not in _BARE:
            scores = [play.score_line(score, names)] if game else []
            return ["", _("Game {number}.").format(number=game + 1), *scores]
        case Shuffling(number=0, done=0):
            return [_("Shuffling, with a proof from each player.")]
        case Changed(view, late=True):
            return [_("The game is under way."), *spoken.table(view, names)]
        case Changed(view, events):
            carries_others = me == HOST and Withdrew(HOST) in events and set(view.seats) - set(seated.computers)
            return [*changes(view, events, names), *([play.after_withdrawing(is_host=True)] if carries_others else [])]
        case Coaching(message, move):
            return [_("{advice} Type: {move}").format(advice=message, move=as_typed(move)) if move else message]
        case Decided(outcome, score):
            return ["", *ending(outcome, score if seated.rules.match_to else None, names, me)]
        case Cheated():
            return ["", *breaches(event, names)]
        case Over(outcome, match_over=match_over, fair=fair, opened=opened) if seated.role not in _BARE:
            forfeit = ending(outcome, None, names, me) if outcome.reason == "forfeit" else []
            last = play.match_result(outcome, seated.rules, names, me) if match_over else None
            luck = closing.better_cards(edge_in(opened, seated.rules.seats), names, me)
            return [*forfeit, *filter(None, (last, play.audit(fair, seated.rules), luck))]
        case RematchOffered(seat):
            return [_("{name} asks for a rematch.").format(name=names[seat])]
    return []


def said(chat: Chat, names: Sequence[str], me: int | None) -> str:
    message = _("You say: {text}") if chat.seat == me else _("{name} says: {text}")
    return message.format(name=names[chat.seat], text=chat.text)


def breaches(proven: Cheated, names: Sequence[str]) -> list[str]:
    return [cheated(breach, names[breach.seat]) for breach in breaches_in(proven)]


def breaches_in(proven: Cheated) -> tuple[Violation, ...]:
    """The one that is blamed comes first."""
    return proven.findings.breaches if proven.findings else (proven.violation,)


def sealed(started: Started, names: Sequence[str]) -> list[str]:
    message = _("{name}'s seed is sealed: {commitment}.")
    seats = zip(names, started.commitments, strict=False)  # a lesson has no commitments
    return [message.format(name=name, commitment=one.hex()[:16]) for name, one in seats if one]


def changes(view: TableView, events: Sequence[GameEvent], names: Sequence[str]) -> list[str]:
    """What led to this view. Its own seat is told which cards it has drawn."""
    return [
        _("You draw: {cards}.").format(cards=hand_names(view.hand[-event.count :]))
        if isinstance(event, Drew) and event.seat == view.seat
        else play.happened(event, names, view.seat)
        for event in events
    ]


def ending(outcome: Outcome, score: Sequence[int] | None, names: Sequence[str], me: int | None) -> list[str]:
    return [play.result(outcome, names, me), *([play.score_line(score, names)] if score else [])]


def invitation(listening: Listening) -> list[str]:
    lines = [_("Your table is open. Ask whoever is to play with you to use the menu, or to run:")]
    for index, one in enumerate(listening.invitations):
        if label := address_label(one.kind):  # on a line of its own, so that the command can be pasted whole
            lines.append(_("or ({where})").format(where=label) if index else f"({label})")
        elif index:
            lines.append(_("or"))
        lines.append(f"  {one.command}")
    return [*lines, *([_("The table is locked, so tell them the password too.")] if listening.locked else [])]


def _welcome(seated: Seated) -> list[str]:
    if seated.role == "learner":
        return [_("A short lesson. Type quit to leave it.")]
    names = told_apart(seated.names)
    if seated.role == "practice" and seated.seat is not None:
        message = _("You play on as {name}. This is practice, and is not recorded. Type quit to go back to the replay.")
        return [message.format(name=names[seated.seat])]
    warning = new_key_warning(seated)
    lines = [
        _introduction(seated, names),
        *lobby.machines(seated, names),
        seated.check_code and lobby.check_code(seated.check_code, seated.rules),
        warning and _("Warning: {warning}").format(warning=warning),
        None if seated.seat is None else _("Type help to see the moves and commands."),
    ]
    return list(filter(None, lines))


def _introduction(seated: Seated, names: Sequence[str]) -> str:
    rules, me = seated.rules, seated.seat
    if me is None:
        message = _("You are watching {players}. Rules: {rules}.")
        return message.format(players=play.line_up(names, rules.partners), rules=summary(rules))
    facts = {"name": names[me], "opponents": all_of([names[seat] for seat in rules.seats.opponents(me)])}
    if (partner := rules.seats.partner(me)) is None:
        return _("You are {name}, against {opponents}. Rules: {rules}.").format(**facts, rules=summary(rules))
    message = _("You are {name}, and your partner is {partner}, against {opponents}. Rules: {rules}.")
    return message.format(**facts, partner=names[partner], rules=summary(rules))
