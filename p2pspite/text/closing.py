"""What a player is told after a game, besides its result and audit, which are in `play`."""

from collections.abc import Sequence
from pathlib import Path

from p2pspite.protocol.printable import short
from p2pspite.review.luck import ONE_IN, Edge

from .language import _, all_of, ngettext
from .play import scores


def tally(wins: Sequence[tuple[str, int]], matches: int, after_one: bool = False) -> str | None:
    """None until a rematch has ended, since the result says it all; `after_one` is for asking during the rematch."""
    if matches < (1 if after_one else 2):
        return None
    message = ngettext("Wins after {count} match: {wins}.", "Wins after {count} matches: {wins}.", matches)
    return message.format(count=matches, wins=scores([won for _name, won in wins], [name for name, _won in wins]))


def better_cards(edge: Edge | None, names: Sequence[str], me: int | None) -> str | None:
    """Of one game. None if its cards do not lie open."""
    if edge is None:
        return None
    if not edge.seats:
        return _("Going by wild cards and aces, the cards were about even.")
    others = [names[seat] for seat in edge.seats if seat != me]
    if not others:
        who = _("Going by wild cards and aces, you had the better cards.")
    elif me in edge.seats:
        who = _("Going by wild cards and aces, you and {names} had the better cards.")
    elif others[1:]:
        who = _("Going by wild cards and aces, {names} had the better cards.")
    else:
        who = _("Going by wild cards and aces, {name} had the better cards.")
    how = _("The gap was ordinary.")
    if not edge.ordinary:
        how = _("The gap was unusual: fair shuffles give one like it in up to 1 game in {count}.").format(count=ONE_IN)
    return f"{who.format(name=all_of(others), names=all_of(others))} {how}"


def what_to_type(can_rematch: bool) -> str:
    if not can_rematch:
        return _("Type review, score or log to look back, share for a web page, or quit.")
    return _("Type rematch to play again, review, score or log to look back, share for a web page, or quit.")


def short_id(record: Path) -> str | None:
    """What commands take in place of the path. None for a record that its owner has renamed."""
    match_id = record.name.partition("-")[0]
    return short(bytes.fromhex(match_id)) if len(match_id) == 64 and not match_id.strip("0123456789abcdef") else None
