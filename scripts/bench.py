"""Measure what docs/performance.md reports. Run it on an otherwise idle machine.

    python scripts/bench.py          `waits`, `two`, `four`, `commands` and `trips`
    python scripts/bench.py waits    launching `join` and `play`, a move, `verify` and --help, by turns with version 2
    python scripts/bench.py trips    one-way trips for the deal and a change of turn: counted, so a miss exits 1
    python scripts/bench.py two      two processes: the deal, a move, a completed stack, memory
    python scripts/bench.py four     the same with four
    python scripts/bench.py commands verify and resume of one game of the usual size
    python scripts/bench.py reviews  `review` of a game of two, and of four
    python scripts/bench.py growth   1 and 10 games, also on the screen and by code with a phone; a long `history`
    python scripts/bench.py phones   a tap in Chromium, the page's size, and a laptop with three phones
    python scripts/bench.py relay    the deal and a change of turn through the real relay, with 50 ms on every leg
    python scripts/bench.py bot      the time that `hard` takes for a turn

A unit is one crypto_scalarmult_ed25519_noclamp, timed beside each measurement.
"""

import compileall
import json
import os
import random
import socket
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import count
from pathlib import Path
from statistics import mean, median

assert sys.platform != "win32"  # it needs wait4 and a pseudo-terminal

from p2pspite import bots
from p2pspite.deck import sums
from p2pspite.deck.seeds import Seed, salt_of
from p2pspite.game.cards import Card
from p2pspite.game.open_game import OpenGame
from p2pspite.game.rules import RULE_SETS, Rules, resolve_rules
from p2pspite.peer.runtime import Runtime
from p2pspite.peer.start import resume_signer
from p2pspite.protocol.entries import ResignEntry
from p2pspite.protocol.verdict import verdict_of
from p2pspite.store import seed_file, verdicts
from p2pspite.store.folder import Folder
from scripts.lab import stopwatch
from scripts.lab.console import Console
from scripts.lab.duel import Duel
from scripts.lab.folders import folder_of
from scripts.lab.process import Event, Peer, finish, seeded_command
from scripts.lab.relays import match_with_a_phone, time_from_afar
from scripts.lab.stopwatch import Span, Times, span, unit
from scripts.lab.taps import peak_with_three_phones, time_taps
from scripts.lab.trips import count_trips
from scripts.lab.waits import Waits
from scripts.setup.environment import ROOT

RELEASE = "341dca4"  # version 2
GAMES = 8  # under each rule set
REPEATS = range(9)
MOST_DEALS = 60  # in which every seat has to have started
DEAL_TRIPS = {2: 16 - 2, 4: 30 - 2}  # the targets, by the number of seats, less the two of TCP's own handshake
TURN_TRIPS = {2: 1, 4: 4.5}
MIB = 2**20 if sys.platform == "darwin" else 2**10  # in the units of ru_maxrss
# Run in the program first. zeroconf is loaded as a host's is, and the end of each game adds a line to the file `rows`.
_ROWS = f"""{stopwatch.PEAK}
import json, time, zeroconf
from p2pspite.app.run_context import Seat
from p2pspite.peer.player import Over
real_tell = Seat.tell
def tell(self, event):
    real_tell(self, event)
    if isinstance(event, Over):
        row = dict(cpu=time.process_time(), peak=peak(), bytes=self.model.seated.record.stat().st_size)
        with open("rows", "a") as rows:
            print(json.dumps(row), file=rows)
Seat.tell = tell
"""


def show(what: str, spans: Sequence[Span], share: float = 0.5, target: int | None = None) -> float:
    """Print the span that `share` of them do not exceed, and return its units."""
    units, seconds = (sorted(part)[min(len(spans) - 1, int(share * len(spans)))] for part in zip(*spans, strict=True))
    verdict = "" if target is None else f"  target {target:,}: {'met' if units <= target else 'MISSED'}"
    which = {0.5: "median", 0.9: "p90", 0.95: "p95", 1: "slowest"}[share]
    print(f"{f'{what}, {which} of {len(spans)}':66} {seconds * 1000:9.1f} ms {units:9,.0f} units{verdict}", flush=True)
    return float(units)


def show_memory(what: str, peak: int, target: int | None = None) -> None:
    verdict = "" if target is None else f"  target {target}: {'met' if peak / MIB <= target else 'MISSED'}"
    print(f"{what:66} {peak / MIB:9.1f} MiB{verdict}", flush=True)


def whole_process(home: Path, *arguments: str | Path, expected: int = 0) -> tuple[Span, int]:
    """Time and peak memory. A small process starts it, since a child's peak is never below its parent's size."""
    measure = (
        "import os, sys, time; began = time.monotonic(); pid = os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]);"
        "_, status, used = os.wait4(pid, 0);"
        "print(time.monotonic() - began, used.ru_maxrss, os.waitstatus_to_exitcode(status))"
    )
    command: list[str | Path] = [sys.executable, "-c", measure, sys.executable, "-m", "p2pspite", *arguments]
    before = unit()
    output = subprocess.check_output(command, env=os.environ | {"P2PSPITE_HOME": str(home)}, text=True)
    seconds, peak, code = output.split()[-3:]
    assert int(code) == expected, output
    return span(float(seconds), before, unit()), int(peak)


def timed(work: Callable[[Path], object], record: Path) -> Span:
    sums.forget()  # this process made the record, and must have no short cut for it
    before = unit()
    return span(timeit.timeit(partial(work, record), number=1), before, unit())


def live_games(home: Path, name: str, players: int = 2) -> Times:
    times, rules = Times(), resolve_rules(name, given={"players": players})
    hosting = ("host", "--bind", "127.0.0.1", "--port", "0", "--rules", name, "--players", str(players))
    for seed in range(GAMES):
        with ExitStack() as running:
            peers = [running.enter_context(stopwatch.start(home / "0", seed, *hosting))]
            address = f"127.0.0.1:{peers[0].next('listening')['port']}"
            for seat in range(1, players):
                before = unit()
                peers.append(running.enter_context(stopwatch.start(home / str(seat), seed, "join", address)))
                dialled = peers[seat].next("link")
                while seat < players - 1 and not peers[0].next("lobby")["seats"][seat]:
                    pass  # the seats go in order of arrival
            seated = [peer.next("seated") for peer in peers]
            begun = [peer.next("start") for peer in peers]
            starter, tied = opening(home, seated[0], begun[0]["commitments"], rules)
            first = peers[starter].next("turn")
            time.sleep(0.2)  # for the others to finish
            beside = (before, unit())
            stopwatch.play(peers, starter, times)
            assert finish(*peers) == [0] * players
            if players > 2 or not tied:
                times.deals.append(span(first["at"] - dialled["at"], *beside))
                dealt = [next(one for one in peer.events if one["event"] in ("turn", "move")) for peer in peers]
                work = max(end["cpu"] - begin["cpu"] for begin, end in zip(seated, dealt, strict=True))
                times.deal_work.append(span(work, *beside))
    return times


def opening(home: Path, seated: Event, commitments: list[str], rules: Rules) -> tuple[int, bool]:
    """Who will start, and whether after a tie. The benchmark owns the folders, so it can read the seeds."""
    paths = [next(home.rglob(f"{Path(seated['record']).name[:64]}-{seat}.seed")) for seat in rules.seats]
    seeds = [Seed(seed_file.load(path).seed) for path in paths]
    salt, numbers = salt_of(list(map(bytes.fromhex, commitments))), count()

    def shuffle(cards: list[Card]) -> None:
        number = next(numbers)
        for seed in seeds:
            cards[:] = [cards[place] for place in seed.order(salt, number, len(cards))]

    open_game = OpenGame(rules, shuffle)
    open_game.settle()
    assert open_game.game.turn is not None
    return open_game.game.turn, open_game.game.shuffles > 1


def resume(record: Path) -> None:
    resume_signer(Runtime(Folder(record.parent)), record).close()


def usual_duel(rules: Rules = RULE_SETS["standard"]) -> Duel:
    """Its first game is of the usual size, which is about 175 moves and 9 completed stacks."""
    return Duel(rules, "bench 5", choose=partial(bots.choose, "normal"))


def on_the_screen(home: Path, level: str, games: int) -> list[dict[str, int]]:
    """The heaviest way to play: four seats and four bots in one process. A row for the end of each game."""
    home.mkdir()
    (rows := home / "rows").touch()
    arguments = ("play", "--players", "4", "--match-to", "1000", "--against", level, "--bot", level, "--pace", "0")

    def has_ended(game: int) -> bool:
        return rows.read_text().count("\n") >= game

    with Console(home, *arguments, prelude=_ROWS) as table:
        for game in range(1, games + 1):  # one at a time, since each wait is bounded
            table.wait_until(partial(has_ended, game))
    return [json.loads(line) for line in rows.read_text().splitlines()]


def trips(home: Path) -> None:
    is_met = []
    for players in DEAL_TRIPS:
        rules = resolve_rules(given={"players": players, "packs": 2, "payoff": 5})  # fewer cards take as many trips
        deals: dict[int, int] = {}  # by the seat that starts
        changes: list[int] = []
        for seed in range(MOST_DEALS):
            counted = count_trips(home / f"{players}-{seed}", rules, seed)
            changes += counted.changes.values()
            if not counted.tied:
                deals[counted.starter] = max(counted.deal, deals.get(counted.starter, 0))
            if len(deals) == players:
                break
        by_seat = [deals[seat] for seat in rules.seats]
        for what, figure, target in (
            (f"dialling until the first turn, worst of {by_seat}", max(by_seat), DEAL_TRIPS[players]),
            (f"a change of turn, mean of {len(changes)}", mean(changes), TURN_TRIPS[players]),
        ):
            is_met.append(figure <= target)
            verdict = f"target {target}: {'met' if is_met[-1] else 'MISSED'}"
            print(f"{f'{players} seats: {what}':66} {figure:9g} one-way trips  {verdict}", flush=True)
    if not all(is_met):
        sys.exit("FAILED: a target for trips is missed.")


def waits(home: Path) -> None:
    (source := home / "source").mkdir(parents=True)
    archive = subprocess.check_output(["git", "archive", RELEASE, "p2pspite"], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=source, check=True)
    compileall.compile_dir(source, quiet=1)
    ours, theirs = Waits(ROOT, home / "ours"), Waits(source, home / "theirs")
    for seed in REPEATS:
        for version in (ours, theirs):
            version.game_of_two(seed)
            version.command("verify")
            version.deal_of_four(seed)
            version.command("--help")
    for key, what, share, target in (
        ("join", "two seats: launching join until the first turn", 0.5, 6000),
        ("move", "two seats: a move until the next prompt", 0.9, 130),
        ("play", "play --players 4: launching it until the first turn", 0.5, 7500),
        ("verify", "verify of a game of two", 0.5, 6000),
        ("--help", "--help", 0.5, 1000),
    ):
        show(what, ours.spans[key], share, target)
        show("  version 2", theirs.spans[key], share)


def two_seats(home: Path) -> None:
    standard, four = (live_games(home / rules, rules) for rules in ("standard", "four-stack"))
    show("two seats: dialling until the first turn, with no tie", standard.deals + four.deals)
    show("two seats: a typed move until the next prompt", standard.moves + four.moves, 0.9)
    show("  until the other seat shows it, fsync aside", standard.arrivals + four.arrivals, 0.95, target=60)
    for rules, times, target in (("standard", standard, 500), ("four-stack", four, 1400)):
        show(f"two seats: a completed stack under {rules}", times.stacks, target=target)
        show("  the same", times.stacks, 1)
    show_memory("two seats: a playing peer", max(standard.peak, four.peak), 80)


def four_seats(home: Path) -> None:
    times = live_games(home / "live", "standard", players=4)
    show("four seats: the last guest's dialling until the first turn", times.deals)
    show("four seats: one peer's CPU time for the deal", times.deal_work)
    show("four seats: a typed move until the next prompt", times.moves, 0.9, target=400)
    show("four seats: a completed stack", times.stacks)
    show_memory("four seats: a playing peer", times.peak, 80)
    for level, target in (("hard", 80), ("expert", 120)):
        [game] = on_the_screen(home / level, level, games=1)
        show_memory(f"  on the screen, with all four seats played by {level}", game["peak"], target)


def commands(home: Path) -> None:
    duel = usual_duel()
    record = folder_of(duel.until(lambda: duel.due.duty == "seed"), 0, home / "resumed")
    whole, game = folder_of(duel.finish(), 0, home / "whole"), duel.referee.game.engine
    print(f"A usual game of two seats, of {len(game.moves)} moves and {len(game.returned)} completed stacks:")
    show("verify, the whole process", [whole_process(home, "verify", whole)[0] for _ in REPEATS], target=6000)
    verifying = show("verify without its seeds, start-up aside", [timed(verdicts.check, record) for _ in REPEATS])
    show("resume of the same", [timed(resume, record) for _ in REPEATS], target=round(verifying / 3))


def reviews(home: Path) -> None:
    """Of games between `normal` players, who leave it the most mistakes that it will try."""
    for seats, target in ((2, 5), (4, 12)):
        seconds = []
        for seed in range(5):
            options = "play", "--players", str(seats), "--bot", "normal", "--against", "normal"
            with Peer(seeded_command(seed), place := home / f"review {seats} {seed}", *options) as peer:
                peer.finish()
            seconds.append(whole_process(place, "review")[0][1])
        verdict = f"target {target}: {'met' if median(seconds) < target else 'MISSED'}"
        print(f"review of a game of {seats}: median {median(seconds):.1f} s, slowest {max(seconds):.1f} s; {verdict}")


def phones(home: Path) -> None:
    own, others, size = time_taps(home / "taps", moves=100)
    for what, seconds, target in (("its own screen", own, 1 / 30), ("the other screen", others, 0.1)):
        p90 = sorted(seconds)[int(0.9 * len(seconds))]
        verdict = f"target {1000 * target:.0f}: {'met' if p90 <= target else 'MISSED'}"
        print(f"{f'a tap until it is on {what}, p90 of {len(seconds)}':66} {1000 * p90:9.1f} ms  {verdict}", flush=True)
    print(
        f"{'the page, as it is loaded':66} {size / 1000:9.1f} kB  target 200: {'met' if size < 200_000 else 'MISSED'}"
    )
    show_memory("a laptop with three phones", peak_with_three_phones(home / "three"), 120)


def relay(home: Path) -> None:
    for players in (2, 4):
        tables = [time_from_afar(home / f"{players}-{seed}", players, seed, 0.05, turns=8) for seed in range(5)]
        deals, changes = [deal for deal, _ in tables], [change for _, turns in tables for change in turns]
        for what, seconds in (("dialling until the first turn", deals), ("a change of turn", changes)):
            print(f"{f'{players} seats: {what}, median of {len(seconds)}':66} {1000 * median(seconds):9.0f} ms")


def everything(home: Path) -> None:
    for part in (waits, two_seats, four_seats, commands, trips):
        part(home / part.__name__)


def long_match(home: Path, players: int) -> None:
    duel = usual_duel(resolve_rules(given={"players": players, "match_to": 1000}))
    for games in (1, 10):
        while duel.referee.game.number < games or duel.due.duty != "move":
            duel.add()
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        homes = [home / f"{games}-{seat}" for seat in range(players)]
        record, *_ = (folder_of(duel, seat, path, port) for seat, path in enumerate(homes))
        size = record.stat().st_size / 2**20
        print(f"{players} seats, after {games} games and a deal: {len(duel.log):,} entries, {size:.2f} MiB")
        verifying, peak = whole_process(home, "verify", record, expected=3)
        show("  verify, the whole process", [verifying])
        show_memory("    its memory", peak)
        show("  resume, start-up aside", [timed(resume, record)])
        times = Times()
        with ExitStack() as running:
            peers = [running.enter_context(stopwatch.start(path, 0, "resume")) for path in homes]
            peers[duel.due.seat].next("turn")
            stopwatch.play(peers, duel.due.seat, times, most_moves=100)
        show("  a typed move until the next prompt", times.moves, 0.5)
        show_memory("    the memory of a resumed peer", times.peak)


def growth(home: Path) -> None:
    for players in (2, 4):
        long_match(home / str(players), players)
    rows = on_the_screen(home / "screen", "normal", games=10)
    for games in (1, 10):
        row = rows[games - 1]
        print(f"On the screen, 4 seats, after {games} games: {row['bytes'] / 2**20:.2f} MiB, {row['cpu']:.1f} s of CPU")
        show_memory("  its memory", row["peak"])

    for games, over in enumerate(match_with_a_phone(home / "far", games=10), 1):
        if games in (1, 10):
            size = Path(over["record"]).stat().st_size / 2**20
            print(
                f"With a phone and the relay, 3 seats, after {games} games: {size:.2f} MiB, {over['cpu']:.1f} s of CPU"
            )
            show_memory("  its memory", over["peak"])

    shelf = Folder(home / "shelf")
    for number in range(1000):
        short = Duel(label=str(number)).until_due(0, "shares")
        short.add(ResignEntry())
        record = folder_of(short.finish(), 0, shelf.path)
        verdicts.remember(shelf, record, verdict_of(short.referee))  # as a seat does when it leaves
    show("history of 1,000 records, the whole process", [whole_process(shelf.path, "history")[0] for _ in REPEATS])


def bot_turns(_: Path) -> None:
    for name in ("standard", "four-stack"):
        turns = []
        for seed in range(200):
            open_game, spent = OpenGame(RULE_SETS[name], random.Random(f"bench {seed}").shuffle), 0.0
            open_game.settle()
            while not open_game.game.outcome and open_game.game.turn is not None:
                view, began = open_game.view(open_game.game.turn), time.perf_counter()
                move = bots.choose("hard", view)
                spent += time.perf_counter() - began
                open_game.play(move)
                open_game.settle()
                if move.is_discard or open_game.game.outcome:
                    turns.append(spent)
                    spent = 0.0
        print(f"{name}: {len(turns):,} turns, mean {mean(turns) * 1000:.1f} ms, slowest {max(turns) * 1000:.0f} ms")


if __name__ == "__main__":
    parts = {
        "": everything,
        "waits": waits,
        "trips": trips,
        "two": two_seats,
        "four": four_seats,
        "commands": commands,
        "growth": growth,
        "reviews": reviews,
        "phones": phones,
        "relay": relay,
        "bot": bot_turns,
    }
    if (part := " ".join(sys.argv[1:])) not in parts:
        sys.exit(__doc__)
    compileall.compile_dir(ROOT / "p2pspite", quiet=1)  # as installing does
    print(f"One unit is about {unit() * 1e6:.0f} microseconds, on {os.cpu_count()} cores.")
    with tempfile.TemporaryDirectory() as scratch:
        parts[part](Path(scratch))
