"""Every word of the page that `share` writes. Its reader may never have seen p2pspite."""

import re
from collections.abc import Iterator, Sequence

from p2pspite import __version__
from p2pspite.game.cards import FACES, RANK_SIGNS
from p2pspite.game.rules import SIDE_STACKS, Rules
from p2pspite.game.scoreboard import Scoreboard
from p2pspite.protocol.referee import GameReport
from p2pspite.protocol.verdict import Verdict
from p2pspite.review.checks import breaches_in, ends_unconfirmed

from . import play
from .cards import a_rank, card_name
from .language import _, for_html, ngettext, pgettext, series
from .names import named, told_apart
from .review import no_mistakes
from .rules import clauses
from .verdict import ending as game_ending
from .verdict import summary, withdrawals


def names_in(verdict: Verdict) -> tuple[str, ...]:
    """By seat, each isolated, so that a name in another script cannot reorder the sentence around it."""
    assert verdict.header
    return tuple(map(_isolated, told_apart([*map(_translated, verdict.header.names)])))


def _translated(name: str) -> str:
    """A computer's name is signed in English."""
    levels = {
        "easy": pgettext("a computer's level", "easy"),
        "normal": pgettext("a computer's level", "normal"),
        "hard": pgettext("a computer's level", "hard"),
        "expert": pgettext("a computer's level", "expert"),
    }
    if not (found := re.fullmatch(rf"Computer(?: ([0-9]))? \(({'|'.join(levels)})\)", name)):
        return name
    computer = _("Computer {number}").format(number=found[1]) if found[1] else _("Computer")
    return f"{computer} ({levels[found[2]]})"


def caveat(verdict: Verdict) -> str:
    """For whoever has made a page of a record that is not simply fair."""
    return " ".join([summary(verdict), _("The page says so, and shows only what the record bears out.")])


def result(verdict: Verdict) -> list[str]:
    assert verdict.header
    rules, names = verdict.header.rules, names_in(verdict)
    if verdict.result:
        claimed = bool(verdict.unconfirmed and verdict.result.winners)
        of_match = None if claimed else play.match_result(verdict.result, rules, names, None)
        told = of_match or game_ending(verdict.result, names, claimed)
        headline = _doubted(told, verdict.unproven, bool(verdict.unconfirmed))
    elif verdict.flaw:
        headline = _("The sound part of the record has no result.")
    else:
        headline = _("The record ends before the match has a result.")
    return [headline, *_score(verdict.score, verdict)]


def score_after(verdict: Verdict, count: int) -> list[str]:
    """So many games."""
    assert verdict.header
    board = Scoreboard(verdict.header.rules, None)
    for outcome in filter(None, (game.outcome for game in verdict.games[:count])):
        board.add(outcome)
    return _score(board.score, verdict)


def _score(score: Sequence[int], verdict: Verdict) -> list[str]:
    """For each team. Empty unless the match is played to a number of points."""
    assert verdict.header
    rules, names, message = verdict.header.rules, names_in(verdict), _("{names}: {points}")
    teams = rules.seats.teams if rules.match_to else ()
    return [message.format(names=named(team, names), points=play.points(score[team[0]])) for team in teams]


def games(verdict: Verdict) -> Iterator[tuple[int, list[str]]]:
    """Of a match of several, each one's result and the score after it."""
    for number, game in enumerate(verdict.games if verdict.games[1:] else ()):
        if game.shuffles:
            told = _("Game {number}: {result}").format(number=number + 1, result=ending(verdict, number))
            yield number, [told, *score_after(verdict, number + 1) * bool(game.outcome)]


def aim(verdict: Verdict) -> Iterator[str]:
    assert verdict.header
    rules = verdict.header.rules
    race = _(
        "Each player has a pay-off pile, and tries to be the first to play it all onto the centre stacks, which are "
        "built up from the ace. Cards from the hand and from four side stacks fill the gaps."
    )
    yield " ".join([race, *[_("Partners win together, and may play each other's piles.")] * rules.partners])
    points = _("The winner of a game scores a point for each card that is left in the losers' pay-off piles.")
    goal = _("The match is won with {points}.").format(points=play.points(rules.match_to))
    yield " ".join([points, *[goal] * bool(rules.match_to)])


def finding(verdict: Verdict) -> list[str]:
    """The verdict in plain words, and then as `verify` gives it."""
    if verdict.violation:
        message = _("{name} broke the rules of fair play, and the record proves it.")
        cheats = dict.fromkeys(names_in(verdict)[breach.seat] for breach in breaches_in(verdict))
        plain = " ".join(message.format(name=name) for name in cheats)
    else:
        plain = {
            "fair": _("p2pspite checked the whole record, and found no cheating."),
            "unfinished": _("This match is not finished, so it could be checked only as far as it goes."),
            "withheld": _("A player's secret seed is missing, so the last check could not be made."),
            "damaged": _("The record is damaged. This page shows only the part before the damage."),
        }[verdict.status]
    return [plain, summary(verdict)]


def ending(verdict: Verdict, number: int) -> str:
    """What is said at a game's last step."""
    game, last = verdict.games[number], number == len(verdict.games) - 1
    if not game.outcome:
        return _("The sound part of the record ends here.") if verdict.flaw else _("The record ends here.")
    told = game_ending(game.outcome, names_in(verdict), last and ends_unconfirmed(verdict))
    if not (verdict.result or game.unproven or _all_seeds_out(game)):
        return _("Unaudited result: {result}").format(result=told)
    return _doubted(told, game.unproven, last and bool(verdict.unconfirmed))


def facts(verdict: Verdict) -> Iterator[str]:
    assert verdict.header
    rules, names = verdict.header.rules, names_in(verdict)
    yield _("Rules: {rules}").format(rules=series(clauses(rules)))
    for number, game in enumerate(verdict.games, 1):
        yield from withdrawals(game, number, names)


def limits() -> list[str]:
    return [
        _(
            "It does not check the signatures, that the moves were legal, or that the commitments were made before "
            "the deal. The verdict at the top covers those, and is the word of the program that wrote this page."
        ),
        _(
            "It does not show who played, since anybody can type any name, or that nobody had help. "
            "And whoever sent this page could have changed it, this check included."
        ),
        _(
            "If you played, compare the commitments below with those that your program had before the deal. "
            "To rely on nobody, ask for the match's record, and check it with your own copy of p2pspite."
        ),
    ]


def labels(verdict: Verdict, dealt: bool) -> dict[str, str]:
    """By their names in page.html."""
    assert verdict.header
    no_script = _("This viewer does not run the page's script. To see the replay, open the file in a web browser.")
    return {
        **for_html(),
        "game_name": _("Spite and Malice"),
        "line_up": play.line_up(names_in(verdict), verdict.header.rules.partners),
        "no_replay": no_script if dealt else _("No card was turned up, so there is nothing to replay."),
        "replay": pgettext("a heading", "Replay"),
        "closed": _("This game has not passed its audit, so only the cards that everybody saw are shown."),
        "slider": _("Place in the game"),
        "keys": _("The left and right arrow keys go by move, and with Shift by turn."),
        "every_card": _("Every pile at this step, top card first"),
        "chances": _("Was it the cards or the play?"),
        "not_judged": _("Only a game that was played to a result is judged, so this one has no chances or mistakes."),
        "graph": _("A graph of the chances of winning, turn by turn. The list after it has the same figures."),
        "about_chances": _(
            "The taller a side's band, the better its chance, as the player to move could see it. The marks below "
            "are mistakes. Choose any point to see it in the replay."
        ),
        "as_list": _("The chances as a list"),
        "mistakes": _("The mistakes that cost most"),
        "no_mistakes": no_mistakes(),
        "check_title": _("Was the shuffle fair?"),
        "about_check": _(
            "Before the deal, each player picked a secret number, the seed, and published its fingerprint, the "
            "commitment. The seeds together decide every shuffle, and are shown after the game. Your browser redoes "
            "it all from them, and sends nothing anywhere."
        ),
        "proves_title": _("What a pass proves"),
        "proves": _(
            "Each seed fits its commitment, and every card at every step of the replay is the one that those seeds "
            "give. So if the commitments came before the deal, no player could have chosen the cards."
        ),
        "limits_title": _("What it does not prove"),
        "about_match": _("About this match"),
        "values_title": _("Keys, commitments and seeds"),
        "made_by": _("Made by p2pspite {version}.").format(version=__version__),
    }


def script_words(rules: Rules, names: Sequence[str]) -> dict[str, object]:
    """The script fills in the placeholders. It knows no grammar, so whatever has a plural is listed by count."""
    face_down = (
        ngettext("{count} card face down", "{count} cards face down", count).format(count=count)
        for count in range(1, len(rules.deck) + 1)
    )
    return {
        "cards": {str(card): card_name(card) for card in FACES},
        "ranks": {sign: a_rank(rank) for rank, sign in RANK_SIGNS.items()},
        "face_down": ["", *face_down],
        "places": dict(places(rules, names)),
        "comma": series(["", ""]),
        "empty": _("empty"),
        "pile": _("{place}: {cards}"),
        "stands_for": _("{card}, as {rank}"),
        "withdrawn": pgettext("a short label on the table", "withdrawn"),
        "partner": pgettext("after a name", "partner"),
        "tools": {
            "previous-turn": _("Previous turn"),
            "previous": _("Back"),
            "next": _("Next"),
            "next-turn": _("Next turn"),
        },
        "turn": _("Turn {number}"),
        "mistakes": _("{name}, the worst first"),
        "step": _("Step {number} of {last}."),
        "id": _("The match's id"),
        "key": _("{name}'s key"),
        "commitment": _("Game {game}: {name}'s commitment"),
        "seed": _("Game {game}: {name}'s seed"),
        "checking": _("Redoing the shuffles..."),
        "found": {
            "passed": _("Passed: the cards in the replay are the ones that the seeds give."),
            "partly": _("Only some of the games could be checked. In those, the cards follow from the seeds."),
            "failed": _(
                "Failed: this page does not agree with its seeds. It has been changed or damaged, so do not rely on it."
            ),
            "impossible": _("Nothing has been checked."),
        },
        "game_matches": _(
            "Game {game} matches. Commitments checked: {seeds}. Shuffles redone: {shuffles}. Steps compared: {steps}."
        ),
        "face_up_only": _("Game {game} shows only its face-up cards, so only those were compared."),
        "wrong_seed": _("Game {game}: {name}'s seed does not fit the commitment."),
        "wrong_card": _("Game {game}, step {step}: these cards are not the ones that the seeds give: {place}."),
        "broken": _("Game {game}: the page's data is damaged, so the check could not be finished."),
        "no_seeds": _("Game {game} cannot be checked, because not all of its seeds are in the record."),
        "how_to_check": _(
            "This viewer withholds the browser's cryptography (WebCrypto), as browsers do at a plain http address. "
            "Save the file and open it in a web browser, or open it at an https address."
        ),
    }


def game_title(number: int) -> str:
    return _("Game {number}").format(number=number + 1)


def places(rules: Rules, names: Sequence[str]) -> Iterator[tuple[str, str]]:
    yield "stock", _("The stock")
    yield "aside", _("The cards set aside")
    for index in range(rules.centre_stacks):
        yield f"centre-{index}", _("Centre stack {number}").format(number=index + 1)
    for seat, name in enumerate(names):
        yield f"payoff-{seat}", _("{name}'s pay-off pile").format(name=name)
        yield f"hand-{seat}", _("{name}'s hand").format(name=name)
        for index in range(SIDE_STACKS):
            yield f"side-{seat}-{index}", _("{name}'s side stack {number}").format(name=name, number=index + 1)


def _doubted(told: str, unproven: bool, unconfirmed: bool) -> str:
    if unproven and unconfirmed:
        return _("Unproven and unconfirmed result: {result}").format(result=told)
    if unproven:
        return _("Unproven result: {result}").format(result=told)
    return _("Unconfirmed result: {result}").format(result=told) if unconfirmed else told


def _all_seeds_out(game: GameReport) -> bool:
    return game.seeds.count(None) == len(game.out)


def _isolated(text: str) -> str:
    """`printable` has taken any such marks out of a name, so it cannot close these. No line breaks inside it."""
    return f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}".replace(" ", "\N{NO-BREAK SPACE}")
