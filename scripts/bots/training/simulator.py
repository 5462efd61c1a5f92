"""Compiles selfplay.c, and calls it."""

import ctypes
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from p2pspite.bots import hard, network, search
from p2pspite.bots.inputs import FIRST, INPUTS
from p2pspite.bots.line_endings import OPTIMISM, SLOPE
from p2pspite.bots.network import NARROW, WEIGHTS, WIDE
from p2pspite.bots.ranks import ladder_of
from p2pspite.bots.win_chance import MOST_DISCARDING, MOST_TABLES, SHORTLIST
from p2pspite.game.rules import CHOICES, Rules

COMPILER = shutil.which("gcc") or shutil.which("clang")
FAST = ("-O3", "-march=native", "-ffast-math")

Floats = NDArray[np.float32]
_weight_named = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_char_p)(lambda name: hard.WEIGHTS.get(name.decode(), 0))


class Simulator:
    def __init__(self, folder: Path, flags: tuple[str, ...] = FAST, training: bool = False) -> None:
        """It has the product's weights and search. For `training` it has no weights yet, and searches less."""
        assert COMPILER, "The simulator needs gcc or clang."
        sizes = {"INPUTS": INPUTS, "WIDE": WIDE, "NARROW": NARROW, "SLOPE": SLOPE, "OPTIMISM": OPTIMISM}
        bounds = {"MOST_TABLES": MOST_TABLES, "MOST_DISCARDING": MOST_DISCARDING, "SHORTLIST": SHORTLIST}
        if training:
            bounds = {"MOST_TABLES": 300, "MOST_DISCARDING": 30, "SHORTLIST": 1}
        bounds |= {"HARD_TABLES": search.MOST_TABLES, "HARD_DISCARDING": search.MOST_DISCARDING}
        defined = [f"-D{name}={number}" for name, number in (vars(FIRST) | sizes | bounds).items()]
        source, built = Path(__file__).with_name("selfplay.c"), folder / "selfplay.o"
        library = built.with_suffix(".so")
        # Linked apart, since a library that is linked with -ffast-math changes the arithmetic of the whole process.
        subprocess.run([COMPILER, *flags, *defined, "-w", "-fPIC", "-c", source, "-o", built], check=True)
        subprocess.run([COMPILER, "-shared", built, "-o", library, "-lm"], check=True)
        self.library = ctypes.CDLL(str(library))
        ctypes.c_void_p.in_dll(self.library, "weight_named").value = ctypes.cast(_weight_named, ctypes.c_void_p).value
        self.player, self.learner = self._weights("player"), self._weights("learner")
        self.player[:] = 0 if training else network.weights() / network.ONE

    def seed(self, number: int) -> None:
        self.library.seed(ctypes.c_uint64(number))

    def train(self, rules: Rules, stray: int, lambda_: float, rate: float, follow: float, replays: float) -> bool:
        """Plays one game and learns from it. Returns whether it was decided."""
        settings = map(ctypes.c_float, (lambda_, rate, follow, replays))
        return bool(self.library.train(packed(rules), stray, *settings) >= 0)

    def contest(self, rules: Rules, team: int) -> int | None:
        """Plays one game. 0 if `expert` wins it as this team, 1 if `hard` does, and None for a draw."""
        winner = self.library.contest(packed(rules), team)
        return None if winner < 0 else int(winner != team)

    def predictions(self, rules: Rules, games: int) -> NDArray[np.float64]:
        """For each tenth of the movers' chances in these games: how many there were, their sum, and how many won."""
        tenths = np.zeros((10, 3))
        for _ in range(games):
            self.library.predict(packed(rules), ctypes.c_void_p(tenths.ctypes.data))
        return tenths

    def _weights(self, name: str) -> Floats:
        return np.ctypeslib.as_array((ctypes.c_float * WEIGHTS).in_dll(self.library, name))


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
