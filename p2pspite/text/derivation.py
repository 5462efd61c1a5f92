"""The way from the seeds to the cards, step by step. The formulas are protocol.md's, and are not translated."""

from collections.abc import Iterable, Iterator, Sequence

from p2pspite.game.cards import Card
from p2pspite.protocol.verdict import Verdict
from p2pspite.review.derivation import Derivation, DerivedDeal

from .language import _, all_of, ngettext, series
from .names import told_apart

COMMITMENT = 'SHA-256("p2pspite/1/commit" || match id || u16 game || u8 seat || seed)'
SORT_KEY = 'key(i) = HMAC-SHA-256(seed, "p2pspite/1/order" || salt || u16 shuffle || u16 i)'
_CARDS_IN_A_ROW = 26
_INDENT = "   "


def story(verdict: Verdict) -> list[str]:
    """How any match is dealt, with this one's names, and then how much of that its record shows."""
    if not verdict.header:
        return []
    names = told_apart(verdict.header.names)
    steps = [
        _(
            "Before the deal, the programs of {names} each pick a secret number, a seed, and hand over a fingerprint "
            "of it. That is like a sealed envelope: it shows nothing, but the seed cannot be swapped later."
        ),
        _(
            "The cards are locked with one lock for each player. Each program in turn, beginning with {first}'s, "
            "shuffles the locked cards as its seed says. One honest shuffle is enough to make the order random."
        ),
        _("Each program proves that it only changed the order, and did not add, drop or swap a card."),
        _(
            "When {first} draws a card, every other lock is taken off it, and only {first} can see it. To play it, "
            "{first} takes off the last lock, and proves that it is that card. It is the same for every player."
        ),
    ]
    if verdict.header.format >= 3:
        mixing = _(
            "After each draw, {first}'s program mixes the hand unseen, and proves that it changed no card. "
            "So nobody can tell when a played card was drawn."
        )
        steps.append(mixing)
    steps.append(_("After the game all seeds are revealed, and anybody can redo every shuffle."))
    told = [step.format(names=all_of(names), first=names[0]) for step in steps]
    numbered = [f"{number}. {step}" for number, step in enumerate(told, 1)]
    return [_("How the cards are dealt"), *numbered, _redone(verdict), ""]


def _redone(verdict: Verdict) -> str:
    count = sum(len(game.opened.shuffles) for game in verdict.games if game.opened)
    if verdict.status != "fair":
        return _("This record does not show all of that. The checks below say how far it goes.")
    if not count:
        return _("This match ended before the deal, so there was no shuffle to redo.")
    return ngettext(
        "That has just been done for this match: its one shuffle came out exactly as it was played.",
        "That has just been done for this match: its {count} shuffles came out exactly as they were played.",
        count,
    ).format(count=count)


def explanation(games: Sequence[Derivation]) -> list[str]:
    return [line for game in games for line in _game(game)]


def _game(game: Derivation) -> Iterator[str]:
    yield ""
    yield _("Game {number} of match {id}").format(number=game.game + 1, id=game.match_id.hex())
    names, pair = told_apart(game.names), len(game.names) == 2
    for seat in game.out:
        message = _("{name} (seat {seat}) withdrew in an earlier game, and has no part in this one.")
        yield message.format(name=names[seat], seat=seat)
    yield _("1. Before the deal, each seat published a commitment to a secret seed.")
    for seat, commitment in game.commitments:
        yield _INDENT + _("seat {seat} commitment {value}").format(seat=seat, value=commitment.hex())
    if not game.seeds:
        yield (
            _("2. The seeds are not both out, so this game's shuffles cannot be redone.")
            if pair
            else _("2. The seeds are not all out, so this game's shuffles cannot be redone.")
        )
        return
    yield _("2. After the game, each revealed its seed. This hash of it must be the commitment:")
    yield _INDENT + COMMITMENT
    yield _INDENT + _("In it, game is the number of earlier games, here {count}.").format(count=game.game)
    for seat, seed, digest in game.seeds:
        yield _INDENT + _("seat {seat} seed       {value}").format(seat=seat, value=seed.hex())
        yield _INDENT + _("       hashes to  {value}").format(value=digest.hex())
    yield (
        _("3. The salt depends on both seeds: SHA-256(commitment of seat 0 || commitment of seat 1).")
        if pair
        else _("3. The salt depends on every seed: it is SHA-256 of the commitments, joined in order of seat.")
    )
    yield _INDENT + _("salt              {value}").format(value=game.salt.hex())
    yield from _deal(game.deal, names) if game.deal else [_("4. The game ended before the deal.")]


def _deal(deal: DerivedDeal, names: Sequence[str]) -> Iterator[str]:
    yield (
        _("4. Seat 0 sorts the fresh deck by its keys, smallest first; then seat 1 sorts the result by its own.")
        if len(names) == 2
        else _("4. The lowest seat sorts the fresh deck by its keys, smallest first; each next one sorts the result.")
    )
    yield _INDENT + SORT_KEY
    for sort in deal.sorts:
        seat = sort.seat
        message = _("seat {seat} key({source}) = {key}... puts the {card} at place {place}")
        for place, (source, key) in enumerate(sort.smallest):
            card = sort.cards[place]
            yield _INDENT + message.format(seat=seat, source=source, key=key.hex()[:16], card=card, place=place)
        yield from _rows(_("and so on. After seat {seat}:").format(seat=seat), sort.cards)
    yield _("5. That is the deal, each pile from the top.")
    for seat, pile in deal.payoffs.items():
        yield from _rows(_("{name}'s pay-off pile:").format(name=names[seat]), pile)
    yield from _rows(_("stock:"), deal.stock)
    if deal.later_shuffles:
        yield _("6. Ties for the start and completed stacks were shuffled in the same way.")
    for number, (seats, cards) in enumerate(deal.later_shuffles, 1):
        by_all = len(seats) == len(deal.sorts)
        title = _("shuffle {number}:") if by_all else _("shuffle {number}, after a withdrawal, by seats {seats}:")
        yield from _rows(title.format(number=number, seats=series([str(seat) for seat in seats])), cards)


def _rows(title: str, cards: Iterable[Card]) -> list[str]:
    names = list(map(str, cards))
    rows = (" ".join(names[at : at + _CARDS_IN_A_ROW]) for at in range(0, len(names), _CARDS_IN_A_ROW))
    return [_INDENT + title, *(f"{_INDENT}  {row}" for row in rows)]
