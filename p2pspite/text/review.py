"""A review: what decided each game, and the turns that cost most."""

from collections.abc import Sequence

from p2pspite.game.cards import Card
from p2pspite.game.moves import Move, PayOff, Side
from p2pspite.game.seats import Team
from p2pspite.review.judgement import GameReview, Review, TurnReview, lean
from p2pspite.review.reasons import Buried, Hasty, HelpedRival, MissedGoal, MissedRefill, OtherDiscard, SpentWild

from .cards import card_count, short_name
from .language import _, all_of, ngettext, series
from .names import told_apart
from .verdict import ending, summary

_POINTS_TOLD = 8


def names_in(review: Review) -> tuple[str, ...]:
    assert review.verdict.header
    return told_apart(review.verdict.header.names)


def review_lines(review: Review) -> list[str]:
    """An empty line stands between the parts."""
    names, lines = names_in(review), []
    for game in review.games:
        heading = [_("Game {number}.").format(number=game.script.number + 1)] * (len(review.verdict.games) > 1)
        lines += [" ".join([*heading, _result(review, game)]), *findings(game, names), ""]
        for turn in game.mistakes:
            first, *rest = mistake(turn, names)
            lines += [first, *(f"  {line}" for line in rest)]
        lines += [""] if game.mistakes else [no_mistakes(), ""] if game.turns else []
    return [*lines, *notes(review)]


def sections(review: Review) -> list[tuple[str, list[str]]]:
    """The same as headings with their paragraphs, for a page."""
    names, parts = names_in(review), []
    for game in review.games:
        heading = _("Game {number}").format(number=game.script.number + 1) * (len(review.verdict.games) > 1)
        parts.append((heading, [_result(review, game), *findings(game, names)]))
        parts += [(first, rest) for first, *rest in (mistake(turn, names) for turn in game.mistakes)]
        parts += [("", [no_mistakes()])] * bool(game.turns and not game.mistakes)
    more = _("The replay has a graph of the chances, and lets you play on from any turn.")
    return [*parts, ("", [*notes(review), *filter(None, [caveat(review)]), more])]


def findings(game: GameReview, names: Sequence[str]) -> list[str]:
    """What decided it, and each team's figures."""
    message = _("{name} gave up with a chance of {chance} left.")
    gave_up = [message.format(name=names[seat], chance=percent(chance)) for seat, chance in game.gave_up]
    if not (game.turns or game.unjudged):
        return [_("No move was made, so there is nothing to judge.")]
    if game.luck is None:
        return [*gave_up, *_unopened(game), *(_figures(game, team, names) for team in game.teams if game.turns)]
    return [_decided_by(game, names), *gave_up, *(_figures(game, team, names) for team in game.teams)]


def notes(review: Review) -> list[str]:
    """How far to trust it."""
    measured = _("The figures are chances of winning, as the computer judges them from what each player could see.")
    over = _("A chance that is won back can be lost again, so a sum may pass 100%.")
    sums = (one for game in review.games for team in game.teams for one in (game.loss(*team), *(game.luck or ())))
    is_rough = any(game.is_rough for game in review.games)
    return [" ".join([measured, *[rough()] * is_rough, *[over] * any(abs(one) > 1 for one in sums)])]


def rough() -> str:
    return _("The figures are rough: they have not been measured under these rules.")


def caveat(review: Review) -> str | None:
    """For a record that is not simply fair."""
    if review.verdict.status == "fair":
        return None
    only = _("The review has only the games that were played to their end.")
    return " ".join([summary(review.verdict, not review.is_claim), only])


def no_mistakes() -> str:
    return _("No turn that was judged gave much away.")


def mistake(turn: TurnReview, names: Sequence[str]) -> list[str]:
    """A heading, the reason, and the better play."""
    assert turn.slip
    heading = _("Turn {number}: {name} had a chance of {chance}, and gave away {loss}.").format(
        number=turn.number + 1, name=names[turn.seat], chance=percent(turn.chance), loss=percent(turn.loss)
    )
    return [heading, reason(turn, names), better(turn)]


def briefly(turn: TurnReview, names: Sequence[str]) -> list[str]:
    """A mistake, for a few rows beside its table."""
    assert turn.slip
    cost = _("{name} gave away {loss}.").format(name=names[turn.seat], loss=percent(turn.loss))
    return [
        f"{cost} {reason(turn, names)}",
        _("Better: {better}.").format(better=_typed(turn.slip.moves, turn.slip.cards)),
    ]


def better(turn: TurnReview) -> str:
    """It is set against the moves that were made from the same point."""
    assert turn.slip
    played = turn.moves[turn.slip.after - turn.after :][: len(turn.slip.instead)]
    message = _("Better: {better}. Played: {played}.")
    if turn.slip.after > turn.after:
        message = _("Better, later in the turn: {better}. Played: {played}.")
    return message.format(better=_typed(turn.slip.moves, turn.slip.cards), played=_typed(played, turn.slip.instead))


def reason(turn: TurnReview, names: Sequence[str]) -> str:
    if not turn.slip:
        return _("No better play was found.")
    match turn.slip.reason:
        case MissedGoal((), goal, wins):
            message = (
                _("The pay-off {goal} could have been played, and would have won the game.")
                if wins
                else _("The pay-off {goal} could have been played at once.")
            )
            return message.format(goal=short_name(goal))
        case MissedGoal(chain, goal, wins):
            message = (
                _("Playing {cards} would have reached the pay-off {goal}, and won the game.")
                if wins
                else _("Playing {cards} would have reached the pay-off {goal}.")
            )
            return message.format(cards=all_of([_the(card) for card in chain]), goal=short_name(goal))
        case MissedRefill():
            return _("The whole hand could have been played, for five new cards.")
        case HelpedRival(seat, goal, ended_turn=False):
            message = _("This brought a centre stack nearer to {name}'s pay-off {goal}.")
            return message.format(name=names[seat], goal=short_name(goal))
        case HelpedRival(seat, goal, 0):
            message = _("This left a centre stack ready for {name}'s pay-off {goal}.")
            return message.format(name=names[seat], goal=short_name(goal))
        case HelpedRival(seat, goal, gap, better_gap):
            message = _("This left a centre stack {gap} short of {name}'s pay-off {goal}, instead of {better}.")
            return message.format(gap=card_count(gap), name=names[seat], goal=short_name(goal), better=better_gap)
        case SpentWild(card):
            return _("This used up a {card}, which is wild and was worth keeping.").format(card=short_name(card))
        case Buried(card, under):
            return _("This buried the {card} under the {discard}.").format(
                card=short_name(card), discard=short_name(under)
            )
        case Hasty(cards):
            message = _("Playing {cards} could have waited until the next pay-off card had been seen.")
            return message.format(cards=all_of([_the(card) for card in cards]))
        case OtherDiscard():
            return _with_loss(_("Another discard was better, by {loss}."), turn.slip.loss, turn.loss)
        case None:
            return _with_loss(_("Another play was better, by {loss}."), turn.slip.loss, turn.loss)


def _with_loss(message: str, loss: float, in_all: float) -> str:
    """The heading gives the whole turn's loss, of which this may be only the largest part."""
    rest = [_("The rest was lost elsewhere in the turn.")] * (percent(loss) != percent(in_all))
    return " ".join([message.format(loss=percent(loss)), *rest])


def chance_at(turn: TurnReview, names: Sequence[str]) -> str:
    message = _("Turn {number}: {name} has a chance of {chance}.")
    return message.format(number=turn.number + 1, name=names[turn.seat], chance=percent(turn.chance))


def curve(game: GameReview, team: Team, names: Sequence[str]) -> list[str]:
    """A graph in words."""
    if not (turns := [turn for turn in game.turns if turn.seat in team]):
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
    return [message.format(names=team_name(team, names), chances=chances, **ends)]


def unfinished() -> str:
    return _("This game was not played to its end, so it is not judged.")


def no_practice() -> str:
    return _("To play on, choose a turn of a game whose cards all lie open.")


def team_name(team: Team, names: Sequence[str]) -> str:
    return all_of([names[seat] for seat in team])


def percent(share: float) -> str:
    """Only what is nothing, or certain, reads so."""
    if 0 < share < 0.005:
        return _("under 1%")
    return _("over 99%") if 0.995 <= share < 1 else _("{number}%").format(number=round(100 * share))


def _result(review: Review, game: GameReview) -> str:
    is_last = game.script.number == len(review.verdict.games) - 1
    return ending(game.script.outcome, names_in(review), review.is_claim and is_last)


def _decided_by(game: GameReview, names: Sequence[str]) -> str:
    if not (winners := game.script.outcome.winners) or game.was_cut_short:
        luckiest, best = (max(game.teams, key=lambda team: game.edges(team)[which]) for which in (0, 1))
        luck, skill = lean(game.edges(luckiest)[0]), lean(game.edges(best)[1])
        cards = _("The cards were kindest to {names}.") if luck == "for" else _("The cards were about even.")
        played = _("The best play came from {names}.") if skill == "for" else _("The play was about even.")
        return f"{cards.format(names=team_name(luckiest, names))} {played.format(names=team_name(best, names))}"
    lucky, skilful = game.edges(winners)
    match lean(lucky), lean(skilful):
        case "for", "for" if lucky > 2 * skilful:
            message = _("It was mostly the cards: {names} had more luck, and also played better.")
        case "for", "for" if skilful > 2 * lucky:
            message = _("It was mostly the play: {names} played better, and also had more luck.")
        case "for", "for":
            message = _("It was both: {names} had more luck, and played better.")
        case "for", "even":
            message = _("It was the cards: {names} had more luck, and the play was about even.")
        case "for", "against":
            message = _("It was the cards: {names} played worse, but had more luck.")
        case "even", "for":
            message = _("It was the play: {names} played better, and the luck was about even.")
        case "against", "for":
            message = _("It was the play: {names} had less luck, but played better.")
        case _:
            message = _("Neither the cards nor the play explain it: {names} had no clear lead in either.")
    return message.format(names=team_name(winners, names))


def _figures(game: GameReview, team: Team, names: Sequence[str]) -> str:
    facts = {"names": team_name(team, names), "loss": percent(game.loss(*team))}
    if game.luck is None:
        return _("{names}: the turns that were judged gave away {loss} in all.").format(**facts)
    if (luck := game.luck[team[0]]) >= 0:
        return _("{names}: the cards gave {luck}, and mistakes cost {loss}.").format(**facts, luck=percent(luck))
    return _("{names}: the cards took {luck}, and mistakes cost {loss}.").format(**facts, luck=percent(-luck))


def _unopened(game: GameReview) -> list[str]:
    left_out = ngettext(
        "{count} turn is left out, since its hand is not known.",
        "{count} turns are left out, since their hands are not known.",
        game.unjudged,
    )
    unmeasured = _("The seeds have not laid this game open, so its luck cannot be measured.")
    return [unmeasured, *[left_out.format(count=game.unjudged)] * bool(game.unjudged)]


def _the(card: Card) -> str:
    return _("the {card}").format(card=short_name(card))


def _typed(moves: Sequence[Move], cards: Sequence[Card]) -> str:
    return series([_step(move, card) for move, card in zip(moves, cards, strict=True)])


def _step(move: Move, card: Card) -> str:
    if move.is_discard:
        message = _("{card} to side {number}")
    elif isinstance(move.source, PayOff):
        message = _("pay-off {card} to centre {number}")
    elif isinstance(move.source, Side):
        message = _("{card} from side {side} to centre {number}")
        if move.source.partner:
            message = _("{card} from the partner's side {side} to centre {number}")
        return message.format(card=short_name(card), side=move.source.index + 1, number=move.target.index + 1)
    else:
        message = _("{card} to centre {number}")
    return message.format(card=short_name(card), number=move.target.index + 1)
