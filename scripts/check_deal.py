#!/usr/bin/env python3
"""Redo every shuffle of a p2pspite match from its seeds, trusting nothing but Python's standard library.

    p2pspite export RECORD > game.json
    python3 check_deal.py game.json

Exit code: 0 if all matches, 1 on a mismatch or a file that is no export, 3 if a game's seeds are not both out.
"""

import hashlib
import hmac
import json
import sys
from pathlib import Path
from typing import Any

PACK = [rank + suit for suit in "SHDC" for rank in "A 2 3 4 5 6 7 8 9 10 J Q K".split()]


def require(truth: bool, otherwise: str) -> None:
    if not truth:
        sys.exit(f"MISMATCH: {otherwise}")


def shuffle(cards: list[str], seed: bytes, salt: bytes, number: int) -> list[str]:
    def key(i: int) -> bytes:
        return hmac.digest(
            seed, b"p2pspite/1/order" + salt + number.to_bytes(2, "big") + i.to_bytes(2, "big"), "sha256"
        )

    return [cards[i] for i in sorted(range(len(cards)), key=key)]


def check(match: dict[str, Any], number: int, game: dict[str, Any]) -> None:
    seeds, commitments = ([bytes.fromhex(game[part][seat]) for seat in (0, 1)] for part in ("seeds", "commitments"))
    for seat in (0, 1):
        hashed = b"p2pspite/1/commit" + bytes.fromhex(match["id"]) + number.to_bytes(2, "big") + bytes([seat])
        require(
            hashlib.sha256(hashed + seeds[seat]).digest() == commitments[seat], f"seat {seat}'s seed is not its own"
        )
    salt = hashlib.sha256(commitments[0] + commitments[1]).digest()

    results: list[list[str]] = []
    for index, given in enumerate(game["shuffles"]):
        # A card goes in face up, by name, or face down, as a place in the result of an earlier shuffle.
        cards = [card if isinstance(card, str) else results[card[0]][card[1]] for card in given]
        require(index > 0 or cards == PACK * 2 + ["JK"] * 4 * match["rules"]["jokers"], "the deck was not a fresh one")
        results.append(shuffle(shuffle(cards, seeds[0], salt, index), seeds[1], salt, index))
    for deck in results[:1]:
        size = match["rules"]["payoff"]
        print("  seat 0's pay-off pile:", *deck[:size])
        print("  seat 1's pay-off pile:", *deck[size : 2 * size])
        print("  stock:", *deck[2 * size :])
    for shown in game["shown"]:
        card = results[shown["shuffle"]][shown["position"]]
        require(card == shown["card"], f"{shown!a} was shown where the seeds put {card!a}")
    print(f"  Both seeds match, and so do all {len(game['shown'])} cards shown, from {len(results)} shuffles.")


def main(path: str) -> int:
    match = json.loads(Path(path).read_bytes())
    for number, game in enumerate(match["games"]):
        print(f"Game {number}:")
        if None in game["seeds"]:
            print("  Its seeds are not both out, so it cannot be checked.")
        else:
            check(match, number, game)
    return 0 if match["games"] and all(None not in game["seeds"] for game in match["games"]) else 3


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
    except (OSError, ValueError, LookupError, TypeError, RecursionError) as error:
        sys.exit(
            f"That file cannot be read as an export ({error!a}). Make one with: p2pspite export RECORD > game.json"
        )
