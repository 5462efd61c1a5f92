"""What a person is told of leaving, giving up and playing again, on the screen and in plain mode alike."""

from p2pspite.game.moves import Move
from p2pspite.game.view import View
from p2pspite.protocol.header import HOST
from p2pspite.text.language import _, all_of, ngettext

from .model import Model, Phase


def ends_turn_early(move: Move, view: View) -> bool:
    """A discard, while a card could still go to the centre."""
    return move.is_discard and not view.legal_moves()[0].is_discard


def before_quitting(model: Model) -> str:
    if model.is_lesson:
        return _("To take the lesson again, choose it in the menu, or run: {command}").format(command="p2pspite learn")
    if model.is_practice:
        return _("This is practice, so nothing is kept. You go back to the replay.")
    if model.is_watcher:
        return _("The players go on without you.") if model.in_match else _("You stop watching.")
    if model.in_match and model.closed_link:
        return _("The match cannot go on. To put it away, abandon it under Past matches, or run: {command}").format(
            command="p2pspite abandon"
        )
    if model.awaits_absent:
        return _("The match is kept. It can go on only if every player chooses Resume, or runs: {command}").format(
            command="p2pspite resume"
        )
    if model.in_match and model.is_out and model.me == HOST:
        message = _("The others play through your machine, so they wait until you choose Resume, or run: {command}")
        return message.format(command="p2pspite resume")
    if model.in_match and len(model.others) > 1 and model.is_remote:
        message = _("The match is kept, and the others wait for you. To go on, choose Resume, or run: {command}")
        return message.format(command="p2pspite resume")
    if model.in_match:
        return _("The match is kept. To go on with it later, choose Resume, or run: {command}").format(
            command="p2pspite resume"
        )
    return _("The match is over, and its record is kept.") if model.seated else _("No match has begun yet.")


def before_closing(model: Model) -> str:
    if model.me == HOST:
        return _("This closes the match for everybody, with no winner. It can never be resumed.")
    return _("You can never resume the match, so nobody can finish it. It has no winner.")


def why_no_rematch(model: Model) -> str | None:
    """None if there can be one, or if nobody would expect one."""
    if model.phase is not Phase.OVER or model.can_rematch or model.is_bare or model.me not in model.rematch_seats:
        return None
    if model.cheated:
        return _("There is no rematch after cheating.")
    if names := [link.name for link in model.leavers]:
        message = ngettext(
            "{names} has left, so there can be no rematch.",
            "{names} have left, so there can be no rematch.",
            len(names),
        )
        return message.format(names=all_of(names))
    return _("There can be no rematch until everybody has the end of this match.")


def before_resigning(model: Model) -> str:
    seats, me = model.still_in, model.me or 0
    if model.is_practice:
        return _("This ends the practice.")
    if model.would_withdraw:
        return _what_withdrawing_means(model)
    opponents = all_of([model.names[seat] for seat in seats.opponents(me)])
    if (partner := seats.partner(me)) is not None:
        message = _("This gives up for {partner} too. It gives the match to {names}, and cannot be taken back.")
        return message.format(partner=model.names[partner], names=opponents)
    return _("This gives the match to {names}, and cannot be taken back.").format(names=opponents)


def _what_withdrawing_means(model: Model) -> str:
    computers = model.seated.computers if model.seated else ()
    if all(seat in computers for seat in model.others):
        return _("You withdraw at your turn and lose, and the computers finish at once. This cannot be taken back.")
    if model.me == HOST:
        return _(
            "You withdraw at your turn, your hand is shown, and the others play on through your machine, so keep "
            "the program open. This cannot be taken back."
        )
    return _("You withdraw at your turn, your hand is shown, and the others play on. This cannot be taken back.")
