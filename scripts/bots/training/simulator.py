"""Compiles selfplay.c, and calls it."""

import ctypes
import shutil
import struct
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from p2pspite.bots import hard, network, search
from p2pspite.bots.inputs import FIRST, INPUTS
from p2pspite.bots.network import NARROW, ONE, WEIGHTS, WIDE
from p2pspite.bots.ranks import ladder_of
from p2pspite.bots.win_chance import MOST_DISCARDING, MOST_TABLES, SHORTLIST, corrected, view_after
from p2pspite.game.cards import Card
from p2pspite.game.engine import Handle
from p2pspite.game.moves import Move, PayOff, Side
from p2pspite.game.open_game import OpenGame
from p2pspite.game.rules import CHOICES, Rules
from p2pspite.game.view import View

COMPILER = shutil.which("gcc") or shutil.which("clang")
FAST = ("-O3", "-march=native", "-ffast-math")

Floats = NDArray[np.float32]
_weight_named = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_char_p)(lambda name: hard.WEIGHTS.get(name.decode(), 0))


class Simulator:
    def __init__(self, flags: tuple[str, ...] = FAST, quick: bool = False, training: bool = False) -> None:
        """It has the product's weights and search. A `quick` one searches less, and one for `training` has a memory."""
        assert COMPILER, "The simulator needs gcc or clang."
        sizes = {"INPUTS": INPUTS, "WIDE": WIDE, "NARROW": NARROW, "ONE": ONE}
        bounds = {"MOST_TABLES": MOST_TABLES, "MOST_DISCARDING": MOST_DISCARDING, "SHORTLIST": SHORTLIST}
        if quick:
            bounds = {"MOST_TABLES": 200, "MOST_DISCARDING": 20, "SHORTLIST": 1}
        bounds |= {"HARD_TABLES": search.MOST_TABLES, "HARD_DISCARDING": search.MOST_DISCARDING}
        defined = [f"-D{name}={number}" for name, number in (vars(FIRST) | sizes | bounds).items()]
        with tempfile.TemporaryDirectory() as folder:
            source, built = Path(__file__).with_name("selfplay.c"), Path(folder, "selfplay.o")
            library = built.with_suffix(".so")
            # Linked apart, since a library that is linked with -ffast-math changes the arithmetic of the whole process.
            subprocess.run([COMPILER, *flags, *defined, "-w", "-fPIC", "-c", source, "-o", built], check=True)
            subprocess.run([COMPILER, "-shared", built, "-o", library, "-lm"], check=True)
            self.library = ctypes.CDLL(str(library))
        ctypes.c_void_p.in_dll(self.library, "weight_named").value = ctypes.cast(_weight_named, ctypes.c_void_p).value
        self.library.open_school.restype = ctypes.POINTER(ctypes.c_float * WEIGHTS)
        self.library.play_out.restype = ctypes.c_double
        self.player: Floats = np.ctypeslib.as_array(self.library.open_school(training).contents)
        if not training:
            self.load(network.weights() / ONE)

    def load(self, weights: NDArray[Any]) -> None:
        self.player[:] = np.ctypeslib.as_array((ctypes.c_float * WEIGHTS).in_dll(self.library, "learner"))[:] = weights
        self.library.round_weights()

    def seed(self, number: int) -> None:
        self.library.seed(ctypes.c_uint64(number))

    def practise(self, rules: Rules, stray: int, lambda_: float) -> None:
        """Plays one game, and remembers its lessons."""
        self.library.practise(packed(rules), stray, ctypes.c_float(lambda_))

    def study(self, lambda_: float, rate: float, follow: float, replays: float) -> int:
        """Learns from what has been remembered. Returns how many lessons there have been."""
        return int(self.library.study(*map(ctypes.c_float, (lambda_, rate, follow, replays))))

    def contest(self, rules: Rules, team: int) -> int | None:
        """Plays one game. 0 if `expert` wins it as this team, 1 if `hard` does, and None for a draw."""
        winner = self.library.contest(packed(rules), team)
        return None if winner < 0 else int(winner != team)

    def play(self, rules: Rules, stray: int = 0) -> tuple[int | None, list[tuple[float, bool]]]:
        """The team that wins a game of `expert`; and each chance that a mover gave itself, with whether it won."""
        noted = (ctypes.c_double * 2002)()
        winner = self.library.play(packed(rules), stray, noted)
        choices = takewhile(lambda choice: choice[0] >= 0, zip(noted[::2], noted[1::2], strict=True))
        return None if winner < 0 else winner, [(corrected(chance), team == winner) for team, chance in choices]

    def play_out(self, table: OpenGame, line: Sequence[Move], rounds: int, seeds: Iterable[int]) -> NDArray[np.float64]:
        """For each seed, the mover's chance after the line and so many rounds of `expert`, on a deal of that seed."""
        assert table.game.turn is not None
        view, game, found = table.view(table.game.turn), packed_game(table), []
        known = min(view.stock, sum(map(len, view.returned))) * (view.rules.completed != "into")
        plays = bytes(packed_line(view, line))
        for seed in seeds:
            self.seed(seed)
            found.append(self.library.play_out(game, known, plays, len(line), rounds))
        return np.array(found)


def packed(rules: Rules) -> bytes:
    """As the `Rules` of game.h."""
    deck = Counter(ladder_of(rules).ranks(rules.deck))
    numbers = [
        *(rules.players, rules.partners, rules.centre_stacks, CHOICES["completed"].index(rules.completed)),
        *(rules.stock_out == "fewest", rules.top_rank, rules.forced_aces, rules.forced_hand_aces, rules.jokers),
        sum(1 << height for height in range(rules.top_rank) if not rules.wild_may_be(height + 1)),
        *(rules.pile(seat % rules.players) for seat in range(4)),
        *(deck[rank] for rank in range(15)),
    ]
    return np.array(numbers, np.intc).tobytes()


def packed_game(table: OpenGame) -> bytes:
    """As the `Game` of game.h."""
    game, ladder, turn = table.game, ladder_of(table.game.rules), table.game.turn or 0

    def piles(stacks: Sequence[Sequence[Card | Handle]], count: int) -> bytes:
        faces = ([table.faces[one] if isinstance(one, Handle) else one for one in stack] for stack in stacks)
        ranks = [*(bytes(ladder.ranks(stack)) for stack in faces), *[b""] * (count - len(stacks))]
        return b"".join(struct.pack("i224s", len(one), one) for one in ranks)

    def tally(cards: Iterable[Card]) -> bytes:
        return bytes(map(ladder.ranks(cards).count, range(15)))

    restocked = table.view(turn).restocked
    returned = game.returned if game.rules.completed == "under" else ()
    laid_out = [
        *(packed(game.rules), piles([pile[::-1] for pile in game.payoffs], 4), piles(game.hands, 4)),
        *(piles([stack for sides in game.sides for stack in sides], 16), piles(game.centre, 5)),
        piles([game.stock[::-1], [card for stack in game.aside for card in stack]], 2),
        b"".join(map(tally, returned)).ljust(512 * 15, b"\0"),
    ]
    again = tally(card for stack in game.returned[len(game.returned) - restocked :] for card in stack)
    return b"".join(laid_out) + struct.pack("15s4i", again, len(returned), bool(restocked), turn, -2)


def packed_line(view: View, line: Sequence[Move]) -> Iterator[int]:
    """As a `Play` of game.h for each move."""
    for move in line:
        match move.source:
            case Card() as card:
                yield ladder_of(view.rules).rank(card)
            case Side(index, partner):
                yield 16 + 4 * partner + index
            case PayOff(partner):
                yield 24 + partner
        yield 16 + move.target.index if move.is_discard else len(view.centre[move.target.index])
        view = view_after(view, move)
