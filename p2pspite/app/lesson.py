"""A short guided game, told through the same events as a real one so that any interface can show it.

The script names cards and not places. A learner may choose any stack that does the same job, and the lesson follows.
"""

from dataclasses import dataclass

from p2pspite.game import position_text
from p2pspite.game.cards import BY_NAME
from p2pspite.game.errors import NotInLesson
from p2pspite.game.moves import Move
from p2pspite.game.rules import Rules
from p2pspite.game.view import View
from p2pspite.peer.player import Chat, Coaching, Player, Quit, SendChat
from p2pspite.text.language import _

from .practice import BareGame

LEARNER, TUTOR = 0, 1
_RULES = Rules(payoff=5)
_POSITION = """
    payoff: 3H 6S 3D / 8C JD 4C 7S
    hand: AS 2C 4D KS 9H
    stock: 7D 5H 5C JS QC  10C JH QD AH 2S  6D 7C 8H 9C JC  4S 6H 8D 10S 5D 2H 9D 7H 4H 6C 10D 8S
"""


@dataclass(frozen=True, slots=True)
class _Beat:
    card: str
    rank: int | None  # what it is played as; None for a discard
    advice: str = ""  # the tutor's own moves have none. Two lines of a small screen hold it.

    def moves(self, view: View) -> list[Move]:
        return [
            move
            for move in view.legal_moves()
            if view.card_at(move.source) == BY_NAME[self.card]
            and self.rank == (None if move.is_discard else view.needs(move.target.index))
        ]


def script() -> tuple[_Beat, ...]:
    return (
        _Beat(
            "AS",
            1,
            _(
                "You win by emptying your pay-off pile; here only three cards are left. Cards go to "
                "the centre, where every stack starts with an ace. Play your ace."
            ),
        ),
        _Beat(
            "2C",
            2,
            _("A centre stack is built upwards, one rank at a time, and suits do not matter. Play your 2 on it."),
        ),
        _Beat(
            "3H",
            3,
            _("The stack needs a 3, and that is the top card of your pay-off pile. Only those cards count. Play it."),
        ),
        _Beat("4D", 4, _("The next pay-off card is turned up: a 6. To get there you need a 4 and a 5. Play your 4.")),
        _Beat("KS", 5, _("You have no 5, but a king is wild: it stands for any rank. Play it on the 4.")),
        _Beat("6S", 6, _("That was a king well spent. Play the 6 from your pay-off pile.")),
        _Beat(
            "9H",
            None,
            _(
                "Nothing else fits. You end a turn by discarding a hand card on one of your four "
                "side stacks, where it keeps for later. Discard your 9."
            ),
        ),
        _Beat("7D", 7),
        _Beat("8C", 8),
        _Beat("5H", None),
        _Beat(
            "9H",
            9,
            _(
                "The centre is shared, and your 6 helped the tutor to a pay-off card. You have "
                "drawn up to five again. Now play the 9 from your side stack."
            ),
        ),
        _Beat(
            "10C", 10, _("Play as many cards in a turn as you can use, though no play is forced. Go on with your 10.")
        ),
        _Beat(
            "JH", 11, _("Now the jack. In a real game, stop short of the card that your opponent's pay-off pile needs.")
        ),
        _Beat("QD", 12, _("A queen completes a stack. Play yours, and see what happens.")),
        _Beat(
            "AH",
            1,
            _(
                "The stack was shuffled back into the stock. Your last pay-off card is a 3, so "
                "start anew: play the ace."
            ),
        ),
        _Beat("2S", 2, _("If you play your whole hand, you draw five more and go on. Play the 2.")),
        _Beat("3D", 3, _("Five new cards, and it is still your turn. Play your last pay-off card, and win.")),
    )


def _farewell(won: bool) -> str:
    if not won:
        return _("To start again, run: p2pspite learn")
    return _(
        "That is the whole game. A real one has 20 pay-off cards each, and a hint whenever you want one. "
        "To try it, run: p2pspite play --against easy"
    )


async def teach(player: Player, name: str, linger: bool = True) -> bool:
    """Guide a player through the lesson until they quit. Whether they have won it.

    Without `linger` it returns at the last move, and what comes next is for the caller to say.
    """
    table, beats = BareGame(player, position_text.from_text(_POSITION, _RULES), LEARNER), script()
    game = table.game

    def has_won() -> bool:
        return bool(game.outcome and LEARNER in game.outcome.winners)

    def check(move: Move) -> None:
        beat = beats[len(game.moves)]
        if move not in (wanted := beat.moves(table.view(LEARNER))):
            raise NotInLesson(BY_NAME[beat.card], wanted[0])

    def go_on() -> None:
        """Play the tutor's turn if it is due, and then ask for the next move or give the result."""
        if game.turn == TUTOR:
            advice = _("Now the tutor draws five cards and plays by the same rules, on the same centre stacks.")
            player.tell(Coaching(advice, None))
        while game.turn == TUTOR:
            table.play(beats[len(game.moves)].moves(table.view(TUTOR))[0])
        if not game.outcome:
            beat = beats[len(game.moves)]
            player.tell(Coaching(beat.advice, beat.moves(table.view(LEARNER))[0]))
            table.ask()
        elif linger:
            table.tell_result(_farewell(has_won()))

    table.begin((name, _("Tutor")), "learner")
    go_on()
    while (linger or not game.outcome) and not isinstance(command := await player.command(), Quit):
        if isinstance(command, SendChat):
            player.tell(Chat(LEARNER, command.text))
        elif table.obey(command, check):
            go_on()
    return has_won()
