"""A review: what decided each game, and the turns that cost most."""

from collections.abc import Sequence

from p2pspite.bots.reasons import cards_of
from p2pspite.game.cards import Card
from p2pspite.game.moves import Move, PayOff, Side
from p2pspite.game.seats import Team
from p2pspite.game.view import View
from p2pspite.review.judgement import GameReview, Review, TurnReview
from p2pspite.review.luck import leaders

from . import play
from .cards import short_name
from .language import _, fine_percent, ngettext, series
from .names import named, told_apart
from .reasons import why
from .verdict import ending, summary

_POINTS_TOLD = 8


def names_in(review: Review) -> tuple[str, ...]:
    assert review.verdict.header
    return told_apart(review.verdict.header.names)


def review_lines(review: Review) -> list[str]:
    """An empty line stands between the parts."""
    names, lines = names_in(review), []
    for game in review.games:
        lines += [result(review, game), *findings(game, names), ""]
        for turn in game.mistakes(review.reader):
            first, *rest = mistake(turn, names)
            lines += [first, *(f"  {line}" for line in rest)]
        lines += [""] if game.mistakes() else [no_mistakes(), ""] if game.turns else []
    return [*lines, notes(review)]


def result(review: Review, game: GameReview) -> str:
    is_last = game.script.number == len(review.verdict.games) - 1
    heading = [_("Game {number}.").format(number=game.script.number + 1)] * (len(review.verdict.games) > 1)
    return " ".join([*heading, ending(game.script.outcome, names_in(review), review.is_claim and is_last)])


def findings(game: GameReview, names: Sequence[str]) -> list[str]:
    """What decided it, and each team's figures."""
    message = _("{name} gave up with a chance of {chance} left.")
    gave_up = [message.format(name=names[seat], chance=percent(chance)) for seat, chance in game.gave_up]
    if not game.script.moves:
        return [_("No move was made, so there is nothing to judge.")]
    figures = [_figures(game, team, names) for team in game.script.teams if game.turns_of(team)]
    if game.luck is None:
        return [*gave_up, *_unopened(game), *figures]
    return [" ".join([play.luck(game.luck, names), *_decided_by(game, names)]), *gave_up, *figures]


def notes(review: Review) -> str:
    """How far to trust it."""
    measured = _("The figures are chances of winning, as the computer judges them from what each player could see.")
    return " ".join([measured, *[rough()] * any(game.is_rough for game in review.games)])


def judging(game: int, done: float) -> str:
    """It goes by tenths, since it may be read aloud."""
    return _("Judging game {number}… {done}").format(number=game + 1, done=percent(int(10 * done) / 10))


def rough() -> str:
    return _("The figures are rough: they have not been measured under these rules.")


def caveat(review: Review) -> str | None:
    """For a record that is not simply fair."""
    if review.verdict.status == "fair":
        return None
    only = _("The review has only the games that were played to their end.")
    return " ".join([summary(review.verdict, not review.is_claim), only])


def no_mistakes() -> str:
    return _("No clear mistake was found.")


def mistake(turn: TurnReview, names: Sequence[str]) -> list[str]:
    """What it cost, the moves from the point where it was made, and the better ones with the reason."""
    assert turn.slip
    played = _("Played: {moves}.").format(moves=_typed(turn.slip.view, turn.slip.played))
    better = _("Better: {moves}.").format(moves=_typed(turn.slip.view, turn.slip.better))
    return [cost(turn, names), played, f"{better} {reason(turn)}"]


def advice(turn: TurnReview, names: Sequence[str], room: int = 170) -> str:
    """To follow its `cost`, beside a table on which the better play is drawn: as much as fits in so many letters."""
    _cost, played, better = mistake(turn, names)
    drawn = " ".join([_("The better play is numbered on the table."), reason(turn)])
    return next((one for one in (f"{played} {better}", f"{played} {drawn}") if len(one) <= room), drawn)


def cost(turn: TurnReview, names: Sequence[str]) -> str:
    return _("Turn {number}: {name}'s chance fell from {before} to {after}.").format(
        number=turn.number + 1,
        name=names[turn.seat],
        before=percent(turn.chance),
        after=percent(turn.chance - turn.loss),
    )


def reason(turn: TurnReview) -> str:
    if not turn.slip:
        return _("No better play was found.")
    return why(turn.slip.reason)


def chance_at(turn: TurnReview, names: Sequence[str]) -> str:
    message = _("{name}: {chance}")
    chances = [message.format(name=named(team, names), chance=told) for team, told in shares(turn).items()]
    return _("Turn {number}. The chances are {chances}.").format(number=turn.number + 1, chances=series(chances))


def shares(turn: TurnReview) -> dict[Team, str]:
    """Rounded so that they add up: the likeliest of the other teams makes up the difference."""
    whole = {team: round(100 * chance) for team, chance in sorted(turn.chances.items())}
    likeliest = max((team for team in whole if turn.seat not in team), key=lambda team: whole[team])
    whole[likeliest] += 100 - sum(whole.values())
    return {team: percent(share / 100 if 0 < share < 100 else turn.chances[team]) for team, share in whole.items()}


def curve(game: GameReview, team: Team, names: Sequence[str]) -> list[str]:
    """A graph in words."""
    if not (turns := game.turns_of(team)):
        return []
    count = min(len(turns), _POINTS_TOLD)
    told = [turns[round(at * (len(turns) - 1) / max(count - 1, 1))] for at in range(count)]
    low, high = (pick(turns, key=lambda turn: turn.chance) for pick in (min, max))
    message = _(
        "The chance of {names}, from first to last: {chances}. "
        "It was highest in turn {high_turn}, at {high}, and lowest in turn {low_turn}, at {low}."
    )
    chances = series([percent(turn.chance) for turn in told])
    ends = {"high": percent(high.chance), "low": percent(low.chance)}
    ends |= {"high_turn": str(high.number + 1), "low_turn": str(low.number + 1)}
    return [message.format(names=named(team, names), chances=chances, **ends)]


def unfinished() -> str:
    return _("This game was not played to its end, so it is not judged.")


def no_practice() -> str:
    return _("To play on, choose a turn of a game whose cards all lie open.")


def percent(share: float) -> str:
    """Only what is nothing, or certain, reads so."""
    if 0 < share < 0.005:
        return _("under 1%")
    return _("over 99%") if 0.995 <= share < 1 else _("{number}%").format(number=round(100 * share))


def _decided_by(game: GameReview, names: Sequence[str]) -> list[str]:
    """Who played best; and what the result came of, if the game was played out and either explains it."""
    assert game.luck is not None
    luckiest, best, winners = leaders(game.luck), leaders(game.play), game.script.outcome.winners
    played = _("The best play came from {names}.") if best else _("The play was about even.")
    causes = {
        (True, True): [_("Both the cards and the play decided it.")],
        (True, False): [_("The cards decided it.")],
        (False, True): [_("The play decided it.")],
    }
    is_played_out = winners and not game.was_cut_short
    cause = causes.get((set(winners) <= set(luckiest), set(winners) <= set(best)), []) if is_played_out else []
    return [played.format(names=named(best, names)), *cause]


def _figures(game: GameReview, team: Team, names: Sequence[str]) -> str:
    """For an average turn. Over a game a chance can be won and lost many times, so a sum would mean little."""
    facts = {"names": named(team, names), "loss": fine_percent(game.loss_per_turn(team))}
    if game.luck is None:
        return _("{names}, in an average turn: the play gave away {loss}.").format(**facts)
    if (luck := game.luck[team] * len(game.luck) / len(game.turns)) >= 0:
        message = _("{names}, in an average turn: the cards gave {luck}, and the play gave away {loss}.")
    else:
        message = _("{names}, in an average turn: the cards took {luck}, and the play gave away {loss}.")
    return message.format(**facts, luck=fine_percent(min(abs(luck), 1)))


def _unopened(game: GameReview) -> list[str]:
    left_out = ngettext(
        "{count} turn is left out, since its hand is not known.",
        "{count} turns are left out, since their hands are not known.",
        game.unjudged,
    )
    unmeasured = _("The seeds have not laid this game open, so its luck cannot be measured.")
    return [unmeasured, *[left_out.format(count=game.unjudged)] * bool(game.unjudged)]


def _typed(view: View, moves: Sequence[Move]) -> str:
    return series([_step(move, card) for move, card in zip(moves, cards_of(view, moves), strict=True)])


def _step(move: Move, card: Card) -> str:
    match move.source:
        case Card():
            message = _("{card} to side {number}") if move.is_discard else _("{card} to centre {number}")
        case PayOff(partner=False):
            message = _("pay-off {card} to centre {number}")
        case PayOff():
            message = _("the partner's pay-off {card} to centre {number}")
        case Side(partner=False):
            message = _("{card} from side {side} to centre {number}")
        case Side():
            message = _("{card} from the partner's side {side} to centre {number}")
    side = move.source.index + 1 if isinstance(move.source, Side) else None
    return message.format(card=short_name(card), side=side, number=move.target.index + 1)
