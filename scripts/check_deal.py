#!/usr/bin/env python3
"""Redo every shuffle of a p2pspite match from its seeds, trusting nothing but Python's standard library.

    p2pspite export RECORD > game.json
    python3 check_deal.py game.json

It follows the moves, so it finds for itself what went into each shuffle. Whether they were legal is not its business.

Exit code: 0 if all matches, 1 on a mismatch or a file that is no export, 3 if a game's seeds are not all out.
"""

import hashlib
import hmac
import json
import os
import sys
from collections import defaultdict
from contextlib import suppress
from typing import Any, NoReturn

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
PACK = [rank + suit for suit in "SHDC" for rank in RANKS]
LONGEST = 256 * 2**20


def require(truth: bool, otherwise: str) -> None:
    if not truth:
        sys.exit(f"MISMATCH: {otherwise}")


def shuffle(cards: list[str], seed: bytes, salt: bytes, number: int) -> list[str]:
    def key(i: int) -> bytes:
        return hmac.digest(
            seed, b"p2pspite/1/order" + salt + number.to_bytes(2, "big") + i.to_bytes(2, "big"), "sha256"
        )

    return [cards[i] for i in sorted(range(len(cards)), key=key)]


def check_seeds(match_id: str, number: int, game: dict[str, Any], seats: list[int]) -> dict[int, bytes]:
    """Those that are out, by seat."""
    seeds = {seat: bytes.fromhex(seed) for seat, seed in enumerate(game["seeds"]) if seed is not None}
    for seat, seed in seeds.items():
        require(seat in seats, f"seat {seat} has a seed, but no part in this game")
        hashed = b"p2pspite/1/commit" + bytes.fromhex(match_id) + number.to_bytes(2, "big") + bytes([seat]) + seed
        require(hashlib.sha256(hashed).hexdigest() == game["commitments"][seat], f"seat {seat}'s seed is not its own")
    return seeds


class Over(Exception):
    """The game cannot have gone on from here."""


class Table:
    """One game with all its cards face up. The stock and the pay-off piles are listed top first."""

    def __init__(self, rules: dict[str, Any], game: dict[str, Any], seeds: dict[int, bytes]) -> None:
        self.rules, self.game, self.seeds = rules, game, seeds
        self.seats = list(seeds)  # those still in
        self.salt = hashlib.sha256(b"".join(bytes.fromhex(game["commitments"][seat]) for seat in seeds)).digest()
        self.results: list[list[str]] = []
        self.piles: dict[tuple[int | None, str], list[str]] = defaultdict(list)  # by owner and name, as in a move
        self.stock: list[str] = []
        self.aside: list[str] = []

    def shuffled(self, cards: list[str]) -> list[str]:
        number = len(self.results)
        if number == len(self.game["shuffles"]):  # as when a player resigns in the middle of it
            raise Over
        # In the export a card goes in face up, by name, or face down, as a place in the result of an earlier shuffle.
        given = [one if isinstance(one, str) else self.results[one[0]][one[1]] for one in self.game["shuffles"][number]]
        require(given == cards, f"other cards went into shuffle {number} than the rules and the moves send there")
        makers = self.game["mixers"][number] if "mixers" in self.game else self.seats
        require(makers == self.seats, f"shuffle {number} was not made by the seats still in")
        for seat in self.seats:
            cards = shuffle(cards, self.seeds[seat], self.salt, number)
        self.results.append(cards)
        return list(cards)

    def deal(self) -> int:
        """Gives the seat that starts."""
        packs = self.rules.get("packs", 2)  # the first release's exports lack some keys
        require(packs in (2, 3, 4), "no deck has that many packs")
        self.stock = self.shuffled(PACK * packs + ["JK"] * (2 * packs if self.rules["jokers"] else 0))
        for seat in self.seats:
            size = self.rules["payoffs"][seat] if self.rules.get("payoffs") else self.rules["payoff"]
            self.piles[seat, "p"], self.stock = self.stock[:size], self.stock[size:]
            print(f"  seat {seat}'s pay-off pile:", *self.piles[seat, "p"])
        print("  stock:", *self.stock)
        best = self.highest(self.seats)
        while best[1:]:
            for seat in best:
                self.piles[seat, "p"] = self.shuffled(self.piles[seat, "p"])
            best = self.highest(best)
        return best[0]

    def highest(self, seats: list[int]) -> list[int]:
        tops = {seat: self.piles[seat, "p"][0] for seat in seats}
        ranks = {seat: RANKS.index("K" if top == "JK" else top[:-1]) for seat, top in tops.items()}
        return [seat for seat in seats if ranks[seat] == max(ranks.values())]

    def draw(self, seat: int) -> None:
        missing = 5 - len(self.piles[seat, "hand"])
        if len(self.stock) < missing and self.aside:
            self.stock, self.aside = self.stock + self.shuffled(self.aside), []
        if len(self.stock) < missing:
            raise Over
        self.piles[seat, "hand"] += self.stock[:missing]
        del self.stock[:missing]

    def take(self, seat: int, source: str) -> str:
        if source in (*PACK, "JK"):
            require(source in self.piles[seat, "hand"], f"seat {seat} played {source}, which the seeds do not give it")
            self.piles[seat, "hand"].remove(source)
            return source
        if source.startswith(("pp", "ps")):
            seat, source = (seat + 2) % 4, source[1:]
        require(bool(self.piles[seat, source]), f"a card was taken from seat {seat}'s {source!a:.20}, which is empty")
        return self.piles[seat, source].pop(0 if source == "p" else -1)

    def build(self, name: str, card: str) -> None:
        self.piles[None, name].append(card)
        if len(self.piles[None, name]) == (13 if self.rules.get("build_to") == "king" else 12):
            stack = self.piles.pop((None, name))
            if self.rules["completed"] == "aside":
                self.aside += stack
            elif self.rules["completed"] == "into":
                self.stock = self.shuffled(self.stock + stack)
            else:
                self.stock += self.shuffled(stack)

    def follow(self) -> None:
        steps = list(self.game["moves"])
        for withdrawal in reversed(self.game.get("withdrawn", [])):
            steps.insert(withdrawal["after"], withdrawal)
        steps.reverse()
        with suppress(Over):
            self.draw(seat := self.deal())
            while steps:
                if isinstance(step := steps.pop(), dict):
                    require(step["seat"] == seat, "a seat withdrew when it was not its turn")
                    self.seats.remove(seat)
                else:
                    source, target = step.split()
                    card = self.take(seat, source)
                    if target.startswith("c"):
                        self.build(target, card)
                        if not self.piles[seat, "hand"]:
                            self.draw(seat)
                        continue
                    self.piles[seat, target].append(card)
                self.draw(seat := next((later for later in self.seats if later > seat), self.seats[0]))
        require(not steps, "the moves go on without the cards for them")
        require(len(self.results) == len(self.game["shuffles"]), "there is a shuffle that no move calls for")


def check_cards(rules: dict[str, Any], game: dict[str, Any], seeds: dict[int, bytes]) -> None:
    table = Table(rules, game, seeds)
    table.follow()
    results = table.results
    for shown in game["shown"]:
        card = results[shown["shuffle"]][shown["position"]]
        require(card == shown["card"], f"{shown['card']!a:.20} was shown where the seeds put {card!a:.20}")
    which = "Both" if len(seeds) == 2 else f"All {len(seeds)}"
    print(f"  {which} seeds match, and so do all {len(game['shown'])} cards shown, from {len(results)} shuffles.")


def read(path: str) -> Any:
    """A pipe will do, but one that nobody writes to is not waited for."""
    with open(path, "rb", opener=lambda name, flags: os.open(name, flags | getattr(os, "O_NONBLOCK", 0))) as file:
        if sys.platform != "win32":
            os.set_blocking(file.fileno(), True)
        if file.isatty() or os.fstat(file.fileno()).st_size > LONGEST or len(data := file.read(LONGEST + 1)) > LONGEST:
            refuse("That is not a file of at most 256 MiB, so it is no export")
    if data.startswith(b"\x89p2pspite"):
        refuse("That is a record, and this script reads a record's export")
    return json.loads(data)


def refuse(cause: str) -> NoReturn:
    sys.exit(f"{cause}; make one with: p2pspite export RECORD > game.json")


def main(path: str) -> int:
    match = read(path)
    if not match["games"]:
        print("No game has begun, so there is nothing to check.")
    seats, checked = list(range(len(match["players"]))), 0
    for number, game in enumerate(match["games"]):
        print(f"Game {number + 1}:")
        seeds = check_seeds(match["id"], number, game, seats)
        leavers = [withdrawal["seat"] for withdrawal in game.get("withdrawn", [])]
        if len(seeds) < len(seats):
            print(f"  Its seeds are not {'both' if len(seats) == 2 else 'all'} out, so it cannot be checked.")
        else:
            check_cards(match["rules"], game, seeds)
            checked += 1
        seats = [seat for seat in seats if seat not in leavers]
    return 0 if 0 < checked == len(match["games"]) else 3


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
    except OSError as error:
        refuse(f"The export cannot be read ({error.strerror})")
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        refuse("That file is not an export, or not a whole one")
