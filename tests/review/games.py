"""Games for the review's tests, which know the judge's shape but not its weights."""

import io
import random
from functools import cache

from p2pspite.bots.win_chance import Analysis
from p2pspite.game.open_game import OpenGame
from p2pspite.game.script import Script
from p2pspite.protocol.scripts import ScriptCollector
from p2pspite.protocol.verdict import check_record
from p2pspite.review import replies
from scripts.lab.duel import Duel, eager


def played(rules, seed, choose=eager):
    """The script of a game on the bare engine."""
    table = OpenGame(rules, random.Random(seed).shuffle)
    table.settle()
    while not table.game.outcome:
        table.play(choose(table.view(table.game.turn)))
        table.settle()
    return Script(0, rules, (), table.faces, True, tuple(table.game.moves), (), False, table.game.outcome)


def scripts_of(record):
    collector = ScriptCollector()
    check_record(io.BytesIO(record).read, [collector.watch])
    return collector.scripts


@cache
def brief_record():
    """Four turns, and then a resignation."""
    duel = Duel()
    return duel.until(lambda: len(duel.referee.game.engine.discards) == 4).give_up().finish().record()


def make_every_turn_a_mistake(monkeypatch):
    monkeypatch.setattr(Analysis, "chance_after", lambda choice, moves: choice.chance - 0.1)
    monkeypatch.setattr(replies, "confirm", lambda view, played, better, believed: replies.Estimate(0.1, 0))
