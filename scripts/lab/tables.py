"""An installed `p2pspite` at tables of two, three and four processes, which between them use every house rule."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from p2pspite.game.jsonform import rules_object
from p2pspite.game.rules import RULE_KEYS, resolve_rules

from .process import Peer
from .scenes import perform, require
from .stage import (
    BOT,
    HOST,
    Launcher,
    Stage,
    address_of,
    address_on,
    play_a_rematch,
    require_fair_end,
    stage_for,
    type_until,
)

FORMAT = 3
AT_ONCE = 2


def watcher_in_the_lobby(stage: Stage, program: Launcher, address: str, *options: str) -> Peer:
    watcher = stage.start(program, "watcher", "watch", address, *options)
    watcher.next("lobby")
    return watcher


def two(stage: Stage, program: Launcher) -> Any:
    rules = "--payoff 5 --packs 3 --centre-stacks 5 --completed into --no-wild-ace --forced-aces --no-undo".split()
    rules += "--build-to", "king", "--jokers"
    password = "--password", "plum"
    host = stage.start(program, "host", *HOST, *rules, *password, "--watchers", *BOT)
    watcher = watcher_in_the_lobby(stage, program, address := address_of(host), *password)
    guest = stage.start(program, "guest", "join", address, *password, *BOT)
    records = require_fair_end(host, guest, watcher)
    require(host.moves and watcher.moves == host.moves == guest.moves, "the watcher had every move")
    return stage.require_fair(program, records, FORMAT)


def three_and_a_withdrawal(stage: Stage, program: Launcher) -> Any:
    """It takes two wins, so a game is dealt without the seat that has left."""
    rules = "--players 3 --packs 2 --payoffs 5,6,5 --bonus 20 --match-to 40 --stock-out fewest --jokers".split()
    host = stage.start(program, "host", *HOST, *rules, "--centre-stacks", "5", *BOT)
    stayer = stage.start(program, "stayer", "join", address := address_of(host), *BOT)
    leaver = stage.start(program, "leaver", "join", address)
    leaver.send("resign")
    records = require_fair_end(host, stayer)
    facts = stage.require_fair(program, records, FORMAT)
    require(leaver.finish() == 0, "the guest who withdraws exits 0", leaver.errors)
    [seated] = leaver.all("seated")
    left = [one["seat"] for game in facts["games"] for one in game["withdrawn"]]
    is_out = left == [seated["seat"]] and facts["games"][-1]["commitments"][left[0]] is None
    require(is_out, "the others play another game without it", facts)
    code, own = stage.ask(program, "verify", "--json", seated["record"])
    require((code, own["records"][0]["left"]) == (3, seated["seat"]), "its record is sound up to its withdrawal", own)
    return facts


def four_in_partnership(stage: Stage, program: Launcher) -> Any:
    rules = "--partners --packs 2 --payoff 5 --jokers --wild-barred 2,7 --forced-hand-aces --completed aside".split()
    host = stage.start(program, "host", *HOST, *rules, "--watchers", *BOT)
    watcher = watcher_in_the_lobby(stage, program, address := address_of(host))
    guests = [stage.start(program, f"guest {number}", "join", address, *BOT) for number in (1, 2, 3)]
    facts = stage.require_fair(program, require_fair_end(host, *guests, watcher), FORMAT)
    require(host.moves and watcher.moves == host.moves, "the watcher had every move")
    require(facts["winners"] in ([0, 2], [1, 3]) or facts["reason"] == "stock", "partners win together", facts)
    return facts


def computers_and_a_rematch(stage: Stage, program: Launcher) -> None:
    """Each person has a computer for a partner. No game is played out, so this table counts for no rule."""
    table = "--partners", "--packs", "2", "--payoff", "11", "--computer", "easy", "--computer", "normal"
    host = stage.terminal(program, "host", *HOST, *table, "--ui", "plain")
    guest = stage.terminal(program, "guest", "join", address_on(host), "--ui", "plain")
    type_until([host], [], lambda: b"admit 1" in host.output, "the host is asked about the newcomer")
    host.type("admit 1")
    matches = play_a_rematch(stage, program, [host, guest])
    first, second = (stage.require_fair(program, records, FORMAT) for records in matches)
    is_alike = all(first[key] == second[key] for key in ("rules", "players")) and first["id"] != second["id"]
    require(is_alike and first["computers"] == second["computers"] == [2, 3], "the table is the same", [first, second])


def play_at_every_table(program: Path) -> None:
    scenes: list[Callable[[Stage, Launcher], Any]] = [three_and_a_withdrawal, four_in_partnership, two]
    if sys.platform == "win32":
        print("SKIPPED: a rematch, since Windows has no pseudo-terminal to ask for one on.")
    else:
        scenes.append(computers_and_a_rematch)
    changed: set[str] = set()

    def tell(scene: Callable[[Stage, Launcher], Any]) -> None:
        with stage_for(scene.__name__) as stage:
            if verified := scene(stage, lambda _: [str(program)]):
                changed.update(house_rules_in(verified["rules"]))

    perform({scene.__name__: partial(tell, scene) for scene in scenes}, AT_ONCE, named=())
    if unused := set(RULE_KEYS) - changed:
        sys.exit(f"FAILED: these house rules had their usual value at every table: {', '.join(sorted(unused))}")
    print(f"ok: each of the {len(RULE_KEYS)} house rules has another value than the usual in a verified record")


def house_rules_in(rules: dict[str, object]) -> set[str]:
    """Those that are neither the usual for two, nor just what comes with so many seats."""
    for_two, for_these = (rules_object(resolve_rules(given={"players": seats})) for seats in (2, rules["players"]))
    for_these["players"] = 2
    return {key for key, value in rules.items() if value not in (for_two[key], for_these[key])}
