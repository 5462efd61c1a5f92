"""One's matches, a line each, and then the standings and how one plays."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean

from p2pspite.bots.win_chance import is_calibrated
from p2pspite.protocol.printable import printable, short
from p2pspite.review.history import History, Item, Standing
from p2pspite.review.trend import FEWEST, Trend

from . import play, rules
from .language import _, all_of, fine_percent, isolated, joined, ngettext, pgettext
from .names import opponents_of, told_apart
from .reasons import habit
from .review import rough
from .verdict import dispute_lines, ending, status_word


def history_lines(history: History) -> list[str]:
    if not history.items:
        return [_("You have not played yet. Try: p2pspite play")]
    lines = [_line(item) for item in reversed(history.items)]  # the newest last, next to the prompt
    return [*lines, *[""] * bool(history.standings), *overall(history)]


def opponent(one: Standing, among: Sequence[Standing]) -> str:
    """With a key only if somebody else has a name that could be taken for this one."""
    pairs = ((one.name, other.name) for other in among if other.key != one.key)
    if all(told_apart(pair) == pair for pair in pairs):
        return one.name
    return _("{name} (key {key})").format(name=one.name, key=one.fingerprint[:9])


def standing(one: Standing, among: Sequence[Standing]) -> str:
    message = _("Against {name}: {won} won, {lost} lost, {drawn} drawn; {points} to {against}.")
    counts = {"won": one.won, "lost": one.lost, "drawn": one.drawn, "against": one.points_against}
    return message.format(name=opponent(one, among), points=play.points(one.points_for), **counts)


def overall(history: History) -> list[str]:
    lines = [standing(one, history.standings) for one in history.standings]
    if count := sum(bool(item.result and item.verdict.unconfirmed) and not item.withdrew for item in history.items):
        message = ngettext(
            "{count} result is counted but unconfirmed: `p2pspite verify` with its id says what would settle it.",
            "{count} results are counted but unconfirmed: `p2pspite verify` with an id says what would settle it.",
            count,
        )
        lines.append(message.format(count=count))
    if history.counts.dealt.cards:
        lines += ["", _("Your cards: {counts}").format(counts=play.counts(history.counts))]
        lines += [_("Your opponents' cards: {counts}").format(counts=play.counts(history.opponents_counts))]
    return [*lines, *(line for told in dispute_lines(history.disputes) for line in ("", told))]


def trend_lines(trend: Trend | None) -> list[str]:
    if not trend:
        return []
    waiting = ngettext(
        "{count} more game is still to be judged: `p2pspite history` does a few each time.",
        "{count} more games are still to be judged: `p2pspite history` does a few each time.",
        trend.waiting,
    )
    is_rough = bool(trend.costs) and not is_calibrated(trend.rules)
    lines = [*_trend(trend), *[rough()] * is_rough, *[waiting.format(count=trend.waiting)] * bool(trend.waiting)]
    return [" ".join(lines), *_lessons(trend)]


def _lessons(trend: Trend) -> Iterator[str]:
    if trend.luck:
        message = _(
            "Games in which the luck of the cards was with you: {us}; with an opponent: {them}; about even: {nobody}."
        )
        yield message.format(**{who: trend.luck.count(who) for who in ("us", "them", "nobody")})
    for words, count in Counter(map(habit, trend.kinds)).most_common(1):
        message = _("The mistake that you make most: {habit} ({count} of {total}).")
        yield message.format(habit=words, count=count, total=len(trend.kinds))


def _trend(trend: Trend) -> list[str]:
    def cost(games: tuple[float, ...]) -> str:
        return fine_percent(fmean(games))

    if not trend.costs:
        return []
    if not trend.direction:
        message = ngettext(
            "Your play ({rules}): in {count} game, a turn gave away {cost} of a win on average.",
            "Your play ({rules}): in {count} games, a turn gave away {cost} of a win on average.",
            len(trend.costs),
        )
        told = message.format(rules=rules.title(trend.rules), count=len(trend.costs), cost=cost(trend.costs))
        return [told, _("It takes at least {count} games to tell whether you are getting better.").format(count=FEWEST)]
    earlier, later = trend.halves
    figures = _(
        "Your play ({rules}): a turn gave away {now} of a win on average in your last {count} games, "
        "and {then} in the {before} before."
    ).format(rules=rules.title(trend.rules), now=cost(later), count=len(later), then=cost(earlier), before=len(earlier))
    meaning = {
        "better": _("You are getting better: chance alone seldom makes such a difference."),
        "worse": _("You have played less well lately: chance alone seldom makes such a difference."),
        "unclear": _("That is no clear change: chance alone could make such a difference."),
    }
    return [figures, meaning[trend.direction]]


def status(item: Item) -> str:
    """The one word that matters most."""
    verdict = item.verdict
    if item.disputes:
        return pgettext("a record", "conflict") if item.culprits else pgettext("a record", "parted")
    if item.withdrew and verdict.status in ("fair", "unfinished", "withheld"):
        return pgettext("a record", "withdrew")
    if verdict.status == "withheld" and verdict.unproven:
        return pgettext("a record", "unproven")
    if verdict.status == "withheld" and (verdict.unconfirmed or item.is_claim):
        return pgettext("a record", "unconfirmed")
    if item.abandoned and verdict.status in ("unfinished", "withheld"):
        return pgettext("a record", "abandoned")
    return status_word(verdict.status)


def paused(item: Item) -> str:
    """Of one's own match, which can be resumed."""
    header, due = item.verdict.header, item.verdict.due
    if item.verdict.status == "withheld":
        return _("Play stopped before the last game could be checked. Resume may finish that.")
    if not (header and due and due.duty in ("mix", "move")):
        return _("This match is not finished.")
    if due.seat == item.seat:
        return _("This match is not finished. It is your turn.")
    return _("This match is not finished. It is {name}'s turn.").format(name=told_apart(header.names)[due.seat])


def when(item: Item) -> str:
    return f"{item.when:%Y-%m-%d %H:%M}"


def who(item: Item) -> str:
    """The file's name, if it is no record."""
    if not (header := item.verdict.header):
        return printable(item.record.name)
    names = told_apart(header.names)
    if item.seat is None:
        first, *rest = ([names[seat] for seat in team] for team in header.rules.seats.teams)
        return play.line_up([all_of(first), *(name for team in rest for name in team)])
    opponents = opponents_of(item.seat, header)
    if (partner := header.rules.seats.partner(item.seat)) is not None:
        return _("with {partner} against {names}").format(partner=names[partner], names=opponents)
    return _("against {names}").format(names=opponents)


def score(item: Item) -> str:
    """One's own points first. Empty where it would tell of a result that is not known."""
    if item.withdrew or item.is_claim:
        return ""
    teams = item.verdict.header.rules.seats.teams if item.verdict.header else ()
    return "-".join(str(item.verdict.score[team[0]]) for team in sorted(teams, key=lambda team: item.seat not in team))


def claim(item: Item) -> str:
    """Who claims the win, if anybody does."""
    header, games = item.verdict.header, item.verdict.games
    if not (header and item.is_claim and (outcome := games[-1].outcome) and outcome.winners):
        return ""
    return ending(outcome, told_apart(header.names), claimed=True)


def result(item: Item) -> str:
    if item.withdrew:
        withdrew = pgettext("a record", "withdrew")
        return "" if status(item) == withdrew else withdrew
    return {
        "won": pgettext("a match", "won"),
        "lost": pgettext("a match", "lost"),
        "drawn": pgettext("a match", "drawn"),
        None: "",
    }[item.result]


def _result_width() -> int:
    return max(map(len, (pgettext("a match", "won"), pgettext("a match", "lost"), pgettext("a match", "drawn"))))


def _line(item: Item) -> str:
    if not (header := item.verdict.header):
        return joined("  ", [when(item), " " * 8, f"{status(item):10}", who(item)])
    about = _("{players}, {rules}").format(players=who(item), rules=rules.title(header.rules))
    outcome = f"{result(item):{_result_width()}} " + isolated(f"{score(item):>7}")
    columns = [when(item), short(header.match_id), outcome, f"{status(item):13}", about, *filter(None, [claim(item)])]
    return joined("  ", columns)
