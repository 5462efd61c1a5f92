"""What happens in a game and how it ends, told to seat `me`, or to an onlooker if that is None."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from p2pspite.game.cards import JOKER, Card
from p2pspite.game.events import (
    Drew,
    GameEvent,
    Outcome,
    Played,
    Restocked,
    Returned,
    SetAside,
    Tied,
    TurnedUp,
    Undone,
    Withdrew,
)
from p2pspite.game.moves import PayOff, Side
from p2pspite.game.rules import MOST_DRAWS, Rules
from p2pspite.game.seats import Seats, Team
from p2pspite.protocol.printable import short
from p2pspite.review.card_counts import Counts

from .cards import a_rank, card_count, the_card
from .language import _, all_of, isolated, ngettext, series
from .names import named


def happened(event: GameEvent, names: Sequence[str], me: int | None) -> str:
    def told(seat: int, yours: str, theirs: str, **facts: object) -> str:
        return (yours if seat == me else theirs).format(name=names[seat], **facts)

    match event:
        case TurnedUp(seat, card):
            yours = _("You turn up {card} on the pay-off pile.")
            return told(seat, yours, _("{name} turns up {card} on the pay-off pile."), card=the_card(card))
        case Tied() if len(names) == 2:
            return _("That is a tie for the start, so both pay-off piles are shuffled.")
        case Tied(seats):
            message = _("That is a tie for the start, so the pay-off piles of {names} are shuffled.")
            return message.format(names=named(seats, names))
        case Drew(seat, count):
            return told(seat, _("You draw {cards}."), _("{name} draws {cards}."), cards=card_count(count))
        case Played(seat, move, card) if move.is_discard:
            yours = _("You discard {card} on side stack {number}.")
            theirs = _("{name} discards {card} on side stack {number}.")
            return told(seat, yours, theirs, card=the_card(card), number=move.target.index + 1)
        case Played():
            return _centre_play(event, names, me)
        case Undone(seat, move, card):
            yours = _("You take back {card} from centre stack {number}.")
            theirs = _("{name} takes back {card} from centre stack {number}.")
            return told(seat, yours, theirs, card=the_card(card), number=move.target.index + 1)
        case Returned(index):
            return _("Centre stack {number} is complete, and goes back to the stock shuffled.").format(number=index + 1)
        case SetAside(index):
            return _("Centre stack {number} is complete, and is set aside.").format(number=index + 1)
        case Restocked(count):
            return ngettext(
                "The {count} card that was set aside is put under the stock.",
                "The {count} cards that were set aside are shuffled and put under the stock.",
                count,
            ).format(count=count)
        case Withdrew(seat):
            yours = _("You withdraw from the match, and the others play on.")
            return told(seat, yours, _("{name} withdraws from the match. Their cards are out of play."))


def _centre_play(played: Played, names: Sequence[str], me: int | None) -> str:
    source, partner = played.move.source, Seats(len(names), partners=True).partner(played.seat) or 0
    match source:
        case Card() if played.seat == me:
            plain = _("You play {card} from the hand to centre stack {number}.")
            wild = _("You play {card} from the hand to centre stack {number} as {rank}.")
        case Card():
            plain = _("{name} plays {card} from the hand to centre stack {number}.")
            wild = _("{name} plays {card} from the hand to centre stack {number} as {rank}.")
        case PayOff(partner=False) if played.seat == me:
            plain = _("You play {card} from the pay-off pile to centre stack {number}.")
            wild = _("You play {card} from the pay-off pile to centre stack {number} as {rank}.")
        case PayOff(partner=False):
            plain = _("{name} plays {card} from the pay-off pile to centre stack {number}.")
            wild = _("{name} plays {card} from the pay-off pile to centre stack {number} as {rank}.")
        case PayOff() if played.seat == me:
            plain = _("You play {card} from {partner}'s pay-off pile to centre stack {number}.")
            wild = _("You play {card} from {partner}'s pay-off pile to centre stack {number} as {rank}.")
        case PayOff() if partner == me:
            plain = _("{name} plays {card} from your pay-off pile to centre stack {number}.")
            wild = _("{name} plays {card} from your pay-off pile to centre stack {number} as {rank}.")
        case PayOff():
            plain = _("{name} plays {card} from {partner}'s pay-off pile to centre stack {number}.")
            wild = _("{name} plays {card} from {partner}'s pay-off pile to centre stack {number} as {rank}.")
        case Side(partner=False) if played.seat == me:
            plain = _("You play {card} from side stack {side} to centre stack {number}.")
            wild = _("You play {card} from side stack {side} to centre stack {number} as {rank}.")
        case Side(partner=False):
            plain = _("{name} plays {card} from side stack {side} to centre stack {number}.")
            wild = _("{name} plays {card} from side stack {side} to centre stack {number} as {rank}.")
        case Side() if played.seat == me:
            plain = _("You play {card} from {partner}'s side stack {side} to centre stack {number}.")
            wild = _("You play {card} from {partner}'s side stack {side} to centre stack {number} as {rank}.")
        case Side() if partner == me:
            plain = _("{name} plays {card} from your side stack {side} to centre stack {number}.")
            wild = _("{name} plays {card} from your side stack {side} to centre stack {number} as {rank}.")
        case Side():
            plain = _("{name} plays {card} from {partner}'s side stack {side} to centre stack {number}.")
            wild = _("{name} plays {card} from {partner}'s side stack {side} to centre stack {number} as {rank}.")
    is_wild = played.card.rank != played.rank or played.card == JOKER  # at this table
    return (wild if is_wild else plain).format(
        name=names[played.seat],
        partner=names[partner],
        card=the_card(played.card),
        side=source.index + 1 if isinstance(source, Side) else None,
        number=played.move.target.index + 1,
        rank=a_rank(played.rank),
    )


def result(outcome: Outcome, names: Sequence[str], me: int | None) -> str:
    """Of one game: who won, and then how."""
    if not outcome.winners and outcome.reason == "stock":
        return _("The game is a draw: the stock ran out.")
    count = outcome.points
    if not outcome.winners:
        message = _("Nobody wins.")
    elif not outcome.partners and me == outcome.winner:
        message = ngettext("You win, with {count} point.", "You win, with {count} points.", count)
    elif not outcome.partners:
        message = ngettext("{name} wins, with {count} point.", "{name} wins, with {count} points.", count)
    elif me in outcome.winners:
        message = ngettext(
            "You and {name} win, with {count} point each.", "You and {name} win, with {count} points each.", count
        )
    else:
        message = ngettext("{names} win, with {count} point each.", "{names} win, with {count} points each.", count)
    winners = all_of([names[seat] for seat in outcome.winners if seat != me])
    return f"{message.format(name=winners, names=winners, count=count)} {_how(outcome, names, me)}"


def _how(outcome: Outcome, names: Sequence[str], me: int | None) -> str:
    match outcome.reason:
        case "payoff":
            return _("The team's pay-off piles are empty.") if outcome.partners else _("The pay-off pile is empty.")
        case "stock" if len(names) == 2:
            return _("The stock ran out, and the smaller pay-off pile wins.")
        case "stock":
            return _("The stock ran out, and the fewest pay-off cards win.")
        case "resigned":
            yours, theirs = _("You resigned."), _("{name} resigned.")
        case "forfeit":
            yours, theirs = _("You broke the protocol."), _("{name} broke the protocol.")
    losers = [seat for seat in range(len(names)) if seat not in outcome.winners]
    seats = losers if outcome.conceded is None else [outcome.conceded]
    return yours if me in seats else theirs.format(name=named(seats, names))


def match_result(outcome: Outcome, rules: Rules, names: Sequence[str], me: int | None) -> str | None:
    """For the game that has ended a match. None if that game's `result` says it all."""
    if not rules.match_to:
        return None
    if not outcome.winners and outcome.reason == "stock":
        return _("{count} games running have been drawn, so the match is a draw.").format(count=MOST_DRAWS)
    if not outcome.winners:
        return _("The match ends without a winner.")
    if me in outcome.winners:
        message = _("You and {name} win the match.") if outcome.partners else _("You win the match.")
    else:
        message = _("{names} win the match.") if outcome.partners else _("{name} wins the match.")
    winners = all_of([names[seat] for seat in outcome.winners if seat != me])
    return message.format(name=winners, names=winners)


def after_withdrawing(is_host: bool) -> str:
    if is_host:
        return _("The others play through your machine, so keep the program open until the match is over.")
    return _("You have withdrawn, and the others play on without you.")


def points(count: int) -> str:
    return ngettext("{count} point", "{count} points", count).format(count=count)


def scores(score: Sequence[int], names: Sequence[str]) -> str:
    return series([f"{isolated(name)} {isolated(count)}" for name, count in zip(names, score, strict=True)])


def score_line(score: Sequence[int], names: Sequence[str]) -> str:
    return _("Score: {scores}.").format(scores=scores(score, names))


def line_up(names: Sequence[str], partners: bool = False) -> str:
    first = Seats(len(names), partners).team(0)
    ours = all_of([name for seat, name in enumerate(names) if seat in first])
    others = all_of([name for seat, name in enumerate(names) if seat not in first])
    return _("{name} against {others}").format(name=ours, others=others)


def audit(fair: bool | None, rules: Rules) -> str:
    """Whether a result stands without the audit depends on who has signed it, which is for `verify` to say."""
    if fair is None and rules.forced_hand_aces:
        return _("A seed has not come. Only the audit can show that nobody kept an ace, so the result is unproven.")
    if fair is None:
        return _("A seed has not come, so there has been no audit. Every shuffle and card was proven.")
    if fair:
        return _("The game was fair: every shuffle and every card has been checked.")
    return _("The game was not fair. The record holds the proof.")


def counts(of: Counts) -> str:
    """To stand after a name and a colon."""
    message = _(
        "wild cards {wild_dealt} dealt and {wild_drawn} drawn (usually about {wild_dealt_expected} and "
        "{wild_drawn_expected}); aces {aces_dealt} and {aces_drawn} ({aces_dealt_expected} and {aces_drawn_expected})."
    )
    facts: dict[str, object] = {}
    for how, count in (("dealt", of.dealt), ("drawn", of.drawn)):
        facts |= {f"wild_{how}": count.wild, f"wild_{how}_expected": round(count.wild_expected)}
        facts |= {f"aces_{how}": count.aces, f"aces_{how}_expected": round(count.aces_expected)}
    return message.format(**facts)


def count_lines(found: Sequence[Counts], names: Sequence[str]) -> list[str]:
    """A seat that had withdrawn was dealt nothing, and has no line."""
    message, seats = _("Cards of {name}: {counts}"), zip(found, names, strict=False)
    return [message.format(name=name, counts=counts(one)) for one, name in seats if one.dealt.cards]


def tally(wins: Sequence[tuple[str, int]], matches: int, after_one: bool = False) -> str | None:
    """None until a rematch has ended, since the result says it all; `after_one` is for asking during the rematch."""
    if matches < (1 if after_one else 2):
        return None
    message = ngettext("Wins after {count} match: {wins}.", "Wins after {count} matches: {wins}.", matches)
    return message.format(count=matches, wins=scores([won for _name, won in wins], [name for name, _won in wins]))


def luck(found: Mapping[Team, float], names: Sequence[str]) -> str:
    """The one verdict on a game's cards."""
    from p2pspite.review.luck import leaders  # `verify` has no use for the bots

    if not (team := leaders(found)):
        return _("The luck of the cards was about even.")
    return _("The luck of the cards was with {names}.").format(names=named(team, names))


def what_to_type(can_rematch: bool) -> str:
    if not can_rematch:
        return _("Type review, score or log to look back, share for a web page, or quit.")
    return _("Type rematch to play again, review, score or log to look back, share for a web page, or quit.")


def short_id(record: Path) -> str | None:
    """What commands take in place of the path. None for a record that its owner has renamed."""
    match_id = record.name.partition("-")[0]
    return short(bytes.fromhex(match_id)) if len(match_id) == 64 and not match_id.strip("0123456789abcdef") else None
