"""What a page calls the places on the table, such as `side-1-3`, and which of them an event concerns."""

from collections.abc import Sequence

from p2pspite.bots.reasons import cards_of
from p2pspite.game import events
from p2pspite.game.cards import Card
from p2pspite.game.moves import Centre, Move, PayOff, Side, Source, Target
from p2pspite.game.seats import Seats
from p2pspite.game.view import View


def event_object(event: events.GameEvent, seats: Seats) -> dict[str, object]:
    match event:
        case events.TurnedUp(seat):
            return {"kind": "turn-up", "to": f"payoff-{seat}"}
        case events.Tied(tied):
            return {"kind": "tie", "seats": tied}
        case events.Withdrew(seat):
            return {"kind": "withdraw", "seats": [seat]}
        case events.Drew(seat, count):
            return {"kind": "draw", "from": "stock", "to": f"hand-{seat}", "count": count}
        case events.Played(seat, move, card) | events.Undone(seat, move, card):
            ends = [place_of(move.source, seat, seats), place_of(move.target, seat, seats)]
            source, target = ends if isinstance(event, events.Played) else reversed(ends)
            return {"kind": "move", "from": source, "to": target, "card": str(card)}
        case events.SetAside(index):
            return {"kind": "aside", "from": f"centre-{index}", "to": "aside"}
        case events.Returned(index):
            return {"kind": "return", "from": f"centre-{index}", "to": "stock"}
        case events.Restocked():
            return {"kind": "return", "from": "aside", "to": "stock"}


def line_object(view: View, moves: Sequence[Move]) -> list[tuple[str, str, str]]:
    """For each move: from where, to where, and which card."""
    ends = ([place_of(one, view.seat, view.rules.seats) for one in (move.source, move.target)] for move in moves)
    return [(source, target, str(card)) for (source, target), card in zip(ends, cards_of(view, moves), strict=True)]


def place_of(where: Source | Target, seat: int, seats: Seats) -> str:
    match where:
        case Card():
            return f"hand-{seat}"
        case Centre(index):
            return f"centre-{index}"
        case PayOff(partner):
            return f"payoff-{seats.partner(seat) if partner else seat}"
        case Side(index, partner):
            return f"side-{seats.partner(seat) if partner else seat}-{index}"
