"""A verdict on a record: in a word, in a sentence, and as a checklist."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from p2pspite.game.events import Outcome
from p2pspite.game.rules import MOST_DRAWS
from p2pspite.protocol.header import HOST
from p2pspite.protocol.hidden import Due
from p2pspite.protocol.identity import fingerprint
from p2pspite.protocol.printable import printable, short
from p2pspite.protocol.referee import GameReport
from p2pspite.protocol.verdict import Flaw, Status, Verdict
from p2pspite.review.card_counts import counts_of
from p2pspite.review.checks import breaches_in, checks_of, deciding_breach, ends_unconfirmed, is_claim
from p2pspite.review.conflicts import Conflict, Dispute, Parting

from . import faults, play, rules
from .cards import card_count
from .direction import presentable
from .language import _, all_of, ngettext, pgettext, series
from .names import named, told_apart
from .store import unfit_file


def status_word(status: Status) -> str:
    return {
        "fair": pgettext("a record", "fair"),
        "unfinished": pgettext("a record", "unfinished"),
        "withheld": pgettext("a record", "seed withheld"),
        "cheated": pgettext("a record", "cheated"),
        "damaged": pgettext("a record", "damaged"),
        "unreadable": pgettext("a record", "unreadable"),
    }[status]


def totals(statuses: Sequence[Status]) -> str:
    counts = [_counted(status, count).format(count=count) for status, count in Counter(statuses).items()]
    message = ngettext("{count} record: {verdicts}.", "{count} records: {verdicts}.", len(statuses))
    return message.format(count=len(statuses), verdicts=series(counts))


def summary(verdict: Verdict, trusted: bool = False) -> str:
    """An unconfirmed ending is told as a claim, unless the record is `trusted` for being one's own."""
    claimed = [] if trusted else _claimed(verdict)
    return " ".join([_finding(verdict), *claimed, *_standing(verdict), *_unproven(verdict), *_machines(verdict)])


def ending(outcome: Outcome, names: Sequence[str], claimed: bool) -> str:
    """Of a game in a record."""
    if not (claimed and outcome.winners):
        return play.result(outcome, names, None)
    message = ngettext("{names} claims the win.", "{names} claim the win.", len(outcome.winners))
    return message.format(names=named(outcome.winners, names))


def withdrawals(game: GameReport, number: int, names: Sequence[str]) -> Iterator[str]:
    for one in game.withdrawals:
        message = ngettext(
            "{name} withdrew in game {number}, after {count} move.",
            "{name} withdrew in game {number}, after {count} moves.",
            one.after,
        )
        yield message.format(name=names[one.seat], number=number, count=one.after)


def flaw_detail(flaw: Flaw) -> str:
    return presentable(unfit_file(flaw.cause) or faults.flaw(flaw.cause))


def dispute_lines(disputes: Sequence[Dispute]) -> list[str]:
    """Each place where a match's copies part is told once, and then each conflict."""
    places = {(one.header, one.position): one for one in reversed(disputes) if isinstance(one, Parting)}
    conflicts = (one for one in disputes if isinstance(one, Conflict))
    return [*map(_parted, reversed(places.values())), *map(_signed_twice, conflicts)]


def _parted(parting: Parting) -> str:
    one, other = (printable(str(record)) for record in parting.records)
    message = _(
        "Two copies of match {id} have parted: from entry {position}, {one} and {other} tell different stories."
    )
    told = message.format(id=short(parting.header.match_id), position=parting.position, one=one, other=other)
    if not parting.standing:
        return " ".join([told, _("A player's own record shows what was played at their table.")])
    stands = _("The result in {record} stands, since the players have all signed it.")
    return " ".join([told, stands.format(record=printable(str(parting.standing)))])


def _signed_twice(conflict: Conflict) -> str:
    one, other = (printable(str(record)) for record in conflict.records)
    return _(
        "Conflict in match {id}: {name} (seat {seat}) signed twice at entry {position}, one way in {one} and another "
        "in {other}. An honest program does that only if its whole data folder was put back from an older copy. "
        "Keep both files: together they are the proof."
    ).format(
        id=short(conflict.header.match_id),
        name=told_apart(conflict.header.names)[conflict.seat],
        seat=conflict.seat,
        position=conflict.position,
        one=one,
        other=other,
    )


def _claimed(verdict: Verdict) -> list[str]:
    if not (verdict.header and ends_unconfirmed(verdict) and (outcome := verdict.games[-1].outcome)):
        return []
    return [ending(outcome, told_apart(verdict.header.names), True)] if outcome.winners else []


def _standing(verdict: Verdict) -> list[str]:
    """What the result is worth, where a record that is not complete has one."""
    if not verdict.header or verdict.status not in ("withheld", "cheated"):
        return []
    if not verdict.games[-1].outcome:  # the seed that is due is that of a seat which withdraws
        return []
    if not verdict.result:
        return [_("The match has no result yet, and another player's copy would show if this game ended as it says.")]
    if not verdict.unconfirmed:
        stands = verdict.due and not verdict.unproven
        return [_("Whoever did not win has signed this ending, so the result stands.")] if stands else []
    names = told_apart(verdict.header.names)
    silent = [names[seat] for seat in verdict.unconfirmed]
    others = [name for seat, name in enumerate(names) if seat not in verdict.unconfirmed]
    if len(names) == 2:
        message = _(
            "The result is unconfirmed: only {signer} has signed this ending, and could have done so afterwards. "
            "{name}'s copy would settle it: give both files to `p2pspite verify`."
        )
        return [message.format(signer=all_of(others), name=all_of(silent))]
    return [
        ngettext(
            "The result is unconfirmed: {names} has not signed this ending, so it could have been made afterwards. "
            "That player's copy would settle it: give both files to `p2pspite verify`.",
            "The result is unconfirmed: {names} have not signed this ending, so it could have been made afterwards. "
            "Their copies would settle it: give all the files to `p2pspite verify`.",
            len(silent),
        ).format(names=all_of(silent))
    ]


def _unproven(verdict: Verdict) -> list[str]:
    message = _(
        "The last game's result is unproven: keeping a playable ace in the hand forfeits the game under these rules, "
        "and a seed that could rule that out is missing."
    )
    return [message] if verdict.unproven else []


def _machines(verdict: Verdict) -> list[str]:
    """Where one machine holds more than one hand."""
    if not (header := verdict.header):
        return []
    names, lines = told_apart(header.names), []
    for seats in header.shared_machines:
        message = _("{names} have one key, and so play at one machine, which holds their hands.")
        lines.append(message.format(names=named(seats, names)))
    if seats := header.computers:
        message = ngettext(
            "By the host's word, {names} is a computer on {host}'s machine, which therefore holds its hand.",
            "By the host's word, {names} are computers on {host}'s machine, which therefore holds their hands.",
            len(seats),
        )
        lines.append(message.format(names=named(seats, names), host=names[HOST]))
    return lines


def _breaches(verdict: Verdict, names: Sequence[str]) -> list[str]:
    """The one that decided the game comes first."""
    lines, deciding = [], deciding_breach(verdict)
    for cheat in sorted(breaches_in(verdict), key=lambda breach: breach is not deciding):
        message = _('Cheated: {name} (seat {seat}) signed entry {position}, which breaks the rule "{rule}": {offence}.')
        facts = {"seat": cheat.seat, "position": cheat.position, "rule": cheat.rule}
        lines.append(message.format(name=names[cheat.seat], offence=faults.offence(cheat), **facts))
        if verdict.findings and cheat is deciding:
            lines.append(_("That decided the game: {name} forfeits it.").format(name=names[cheat.seat]))
    if verdict.findings and not deciding:
        lines.append(_("That does not change the result of the game."))
    return lines


def _finding(verdict: Verdict) -> str:
    names = told_apart(verdict.header.names) if verdict.header else ()
    if verdict.violation:
        return " ".join(_breaches(verdict, names))
    if verdict.flaw and verdict.status == "unreadable":
        return _("Not checked: {flaw}.").format(flaw=flaw_detail(verdict.flaw))
    if verdict.flaw:
        return _damaged(verdict.flaw, len(names))
    if verdict.due:
        seat, (stop, meaning) = _withdrawing(verdict) or (verdict.due.seat, _stopped(verdict.due))
        torn = [_("Its last entry is half written.")] if verdict.torn else []
        return " ".join([stop.format(name=names[seat]), *torn, meaning])
    if len(names) > 2:
        return _("Fair: no player could choose or foresee a card, and every move was legal.")
    return _("Fair: neither player could choose or foresee a card, and every move was legal.")


def checklist(record: Path, verdict: Verdict) -> list[str]:
    lines, claimed = [], is_claim(record, verdict)
    if header := verdict.header:
        for seat, (name, player) in enumerate(zip(header.names, header.players, strict=True)):
            lines.append(_("Seat {seat}: {name}, key {key}").format(seat=seat, name=name, key=fingerprint(player.key)))
        lines.append(_("Rules: {rules}").format(rules=rules.summary(header.rules)))
        lines += [*_checks(verdict), *_results(verdict, claimed)]
        lines += play.count_lines(counts_of(verdict), told_apart(header.names))
    return [printable(str(record)), *(f"  {line}" for line in [*lines, summary(verdict, not claimed)])]


def _counted(status: Status, count: int) -> str:
    return {
        "fair": ngettext("{count} fair", "{count} fair", count),
        "unfinished": ngettext("{count} unfinished", "{count} unfinished", count),
        "withheld": ngettext("{count} withheld", "{count} withheld", count),
        "cheated": ngettext("{count} cheated", "{count} cheated", count),
        "damaged": ngettext("{count} damaged", "{count} damaged", count),
        "unreadable": ngettext("{count} unreadable", "{count} unreadable", count),
    }[status]


def _damaged(flaw: Flaw, players: int) -> str:
    if flaw.position is None:
        where = _("Altered or damaged at the header (byte {offset}): {flaw}.")
    else:
        where = _("Altered or damaged at entry {position} (byte {offset}): {flaw}.")
    where = where.format(position=flaw.position, offset=flaw.offset, flaw=faults.flaw(flaw.cause))
    if players > 2:
        return " ".join([where, _("That says nothing against any player; try another player's copy.")])
    return " ".join([where, _("That says nothing against either player; try the other player's copy.")])


def _withdrawing(verdict: Verdict) -> tuple[int, tuple[str, str]] | None:
    """If the record stops at a withdrawal: whose, and then as `_stopped`."""
    if verdict.left is not None:
        return verdict.left, (
            _("Unfinished, and sound as far as it goes: {name} withdrew, and the record stops at that player's seed."),
            _("A guest who withdraws keeps no more than this. The record of a player who stayed has the rest."),
        )
    if verdict.withdrawn != verdict.gone:
        return verdict.withdrawn[-1], (
            _("Seed withheld: {name} withdrew, and the record ends before the seed that the others need to go on."),
            _("A record cannot show who stopped; `p2pspite resume` may still fetch it."),
        )
    return None


def _stopped(due: Due) -> tuple[str, str]:
    """Where the record stops, and what that means."""
    if due.duty == "seed":
        return _("Seed withheld: the record ends before {name}'s seed."), _(
            "Every shuffle and card is proven without it. "
            "A record cannot show who stopped; `p2pspite resume` may still fetch it."
        )
    if due.duty in ("mix", "move"):
        stop = _("Unfinished, and sound as far as it goes: it was {name}'s turn.")
    else:
        stop = _("Unfinished, and sound as far as it goes: it stopped while waiting for {name}.")
    return stop, _("That accuses nobody, since anybody can cut a record short.")


def _checks(verdict: Verdict) -> list[str]:
    assert verdict.header
    found, pair = checks_of(verdict), len(verdict.header.players) == 2
    committed = (
        _("Both seeds were committed before the deal") if pair else _("All seeds were committed before the deal")
    )
    shuffles = ngettext("{count} shuffle", "{count} shuffles", found.shuffles).format(count=found.shuffles)
    lines = {
        "commitments": committed,
        "proofs": _("Shuffles and cards are proven: {shuffles}, {cards} shown").format(
            shuffles=shuffles, cards=card_count(found.cards_shown)
        ),
        "moves": ngettext(
            "Moves are signed and legal: {count} move", "Moves are signed and legal: {count} moves", found.moves
        ).format(count=found.moves),
        "seeds": _("Seeds match their commitments and the shuffles: {count} of {total} revealed").format(
            count=found.seeds, total=found.seeds_due
        ),
    }
    marks = {
        "passed": pgettext("a check", "ok"),
        "so-far": pgettext("a check", "so far"),
        "open": pgettext("a check", "open"),
        "failed": pgettext("a check", "FAILED"),
    }
    return [f"[{marks[mark]}] {lines[check]}" for check, mark in found.marks.items()]


def _results(verdict: Verdict, claimed: bool) -> list[str]:
    assert verdict.header
    names, is_match = told_apart(verdict.header.names), verdict.header.rules.match_to
    lines: list[str] = []
    for number, game in enumerate(verdict.games, 1):
        lines += withdrawals(game, number, names)
        if not game.outcome:
            continue
        if is_match:
            message = _("Game {number}, unproven: {result}") if game.unproven else _("Game {number}: {result}")
        elif game.unproven:
            message = _("Unproven result: {result}")
        else:
            message = _("Unconfirmed result: {result}") if verdict.unconfirmed else _("Result: {result}")
        told = ending(game.outcome, names, claimed and number == len(verdict.games))
        lines.append(message.format(number=number, result=told))
    if is_match:
        lines.append(" ".join([play.score_line(verdict.score, names), *_match_result(verdict, names, claimed)]))
    return lines


def _match_result(verdict: Verdict, names: Sequence[str], claimed: bool) -> list[str]:
    if not verdict.result:
        return []
    if not (winners := [names[seat] for seat in verdict.result.winners]):
        if verdict.result.reason == "forfeit":
            return [_("Nobody wins the match.")]
        message = ngettext(
            "The match is a draw: {count} game running was drawn.",
            "The match is a draw: {count} games running were drawn.",
            MOST_DRAWS,
        )
        return [message.format(count=MOST_DRAWS)]
    if claimed and verdict.unconfirmed:
        return [ending(verdict.result, names, claimed)]
    if verdict.unproven:
        message = ngettext("{names} wins the match, unproven.", "{names} win the match, unproven.", len(winners))
    elif verdict.unconfirmed:
        message = ngettext("{names} wins the match, unconfirmed.", "{names} win the match, unconfirmed.", len(winners))
    else:
        message = ngettext("{names} wins the match.", "{names} win the match.", len(winners))
    return [message.format(names=all_of(winners))]
