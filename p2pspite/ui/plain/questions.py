"""What plain mode asks a person at a terminal before it obeys them. Piped input is a script, and is never asked."""

from dataclasses import dataclass

from p2pspite import bots
from p2pspite.app import prompts
from p2pspite.app.model import Model
from p2pspite.game.cards import Card
from p2pspite.game.moves import Move
from p2pspite.game.notation import fold
from p2pspite.game.view import View
from p2pspite.peer.player import Command, Decision, Quit, Resign
from p2pspite.text.cards import the_card
from p2pspite.text.language import _
from p2pspite.ui.keyboards import retyped


@dataclass(frozen=True, slots=True)
class Question:
    command: Command
    lines: list[str]
    also_yes: str = "yes"  # a discard can be typed again

    def is_confirmed_by(self, line: str) -> bool:
        """With another layout switched on it takes the whole word: the y key is Russian's first letter of "no"."""
        return fold(line) in ("yes", "y", self.also_yes) or not {"yes", self.also_yes}.isdisjoint(
            map(fold, retyped(line))
        )


def question_about(command: Command, line: str, model: Model) -> Question | None:
    """`line` is how the command was typed."""
    match command:
        case Resign():
            how = _("Type yes to resign, or anything else to play on.")
            if model.would_withdraw:
                how = _("Type yes to withdraw, or anything else to play on.")
            return Question(command, [prompts.before_resigning(model), how])
        case Quit(for_good=True):
            how = _("Type yes to close it, or anything else to stay.")
            return Question(command, [prompts.before_closing(model), how])
        case Quit() if model.in_match and not model.is_watcher:
            how = _("Type yes to quit, or anything else to play on.")
            if model.is_out or model.awaits_absent:
                how = _("Type yes to quit, or anything else to stay.")
            return Question(command, [prompts.before_quitting(model), how])
        case Decision(choice=Move() as move) if model.wanted:
            return _about_move(command, move, fold(line), model.wanted.view)
    return None


def _about_move(command: Command, move: Move, typed: str, view: View) -> Question | None:
    facts = {"card": the_card(view.require_card(move.source)), "number": move.target.index + 1}
    if prompts.ends_turn_early(move, view) and move != bots.hint(view).move:
        message = _("You could still play. End your turn and discard {card}? Type yes, or another move.")
        return Question(command, [message.format(**facts)], also_yes=typed)
    if isinstance(move.source, Card) and typed.replace(" ", "").isalpha():  # "k", "ah" and "jk" are chat too
        message = _("Play {card} to centre stack {number}? Type yes, or another move. To chat, begin with say.")
        return Question(command, [message.format(**facts)])
    return None
