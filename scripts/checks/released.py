"""Show that what each release has stored still opens and resumes, and that it is told to upgrade at today's table.

The releases are installed from the repository's history under `.venv/`, and kept for the next run. Each makes its own
data, and all are driven by their command lines, over loopback. Sentences may change, so the checks rest on JSON, exit
codes, the bell, and a word or two of a refusal. It needs git, and pseudo-terminals, which Windows lacks. Name scenes to
run only those.
"""

import os
import shutil
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from scripts.lab.process import Event, Peer
from scripts.lab.programs import RELEASES, Program, install_release
from scripts.lab.scenes import perform, require
from scripts.lab.stage import BOT, HOST, Launcher, Stage, address_of, play_a_rematch, require_fair_end, stage_for
from scripts.setup.environment import ROOT

AT_ONCE = 3
FORMAT = 3
# Completed stacks are shuffled in, with proofs. A bonus takes the second release from format 1 to format 2.
FOUR_STACK = ("--rules", "four-stack", "--payoff", "5", "--jokers")
RULES = {1: FOUR_STACK, 2: (*FOUR_STACK, "--bonus", "5")}
THREE_SEATS = ("--players", "3", "--packs", "2", "--payoff", "5", "--jokers")
PASSWORD = ("--password", "plum pudding")
SETTINGS = 'name = "Ann"\n\n[rules]\nset = "quick"\npayoff = 7\njokers = true\n'
DISPLAY = '[display]\nui = "plain"\nbell = true\n'
# The keys whose values are sentences, or figures that docs/scripting.md lets change with the release.
SENTENCES = {"message"}
ESTIMATES = {"chance", "loss", "luck", "best", "reason"}
MOST_MOVES = 3000
UPGRADE_THIS, UPGRADE_THE_HOST = "Upgrade this one", "Upgrade the other"

today = Program(Path(sys.executable), ROOT).command


@dataclass(frozen=True, slots=True)
class Release:
    format: int  # the newest that it knows
    run: Launcher


def lost(old: object, new: object, free: Collection[str] = (), path: str = "") -> Iterator[str]:
    """Where the JSON `new` does not say what `old` does. It may have more keys, and any value under a `free` one."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key not in new:
                yield f"{path}.{key} is missing"
            elif key not in free:
                yield from lost(value, new[key], free, f"{path}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for number, pair in enumerate(zip(old, new, strict=True)):
            yield from lost(*pair, free, f"{path}[{number}]")
    elif type(old) is not type(new) or old != new:
        yield f"{path} was {old!r}, and is {new!r}"


def amended(history: Any) -> Any:
    """The second release counts a withdrawal as lost to each opponent, though it is lost to nobody in particular."""
    for match in history["matches"]:
        met = [(player["key"], player["name"]) for player in match["players"] if match.get("withdrew")]
        for opponent in history["opponents"]:
            opponent["lost"] -= (opponent["key"], opponent["name"]) in met
    return history


def require_told(peer: Peer, advice: str, what: str) -> None:
    require(peer.finish() == 1 and advice in peer.errors and not peer.moves, what, [peer.errors, peer.events[-3:]])


def write_settings(stage: Stage, home: str, text: str) -> None:
    (stage.folder / home).mkdir()
    (stage.folder / home / "settings.toml").write_text(text, encoding="utf-8")


def discard(peer: Peer) -> Event:
    """End the turn that was read last, and return the next one."""
    peer.send(peer.all("turn")[-1]["legal"][-1])
    return peer.next("turn")


def to_mid_turn(peer: Peer) -> Event:
    """Discard for two rounds or more, then play a card and stop. Returns the turn that is waiting."""
    peer.next("turn")
    for rounds in range(MOST_MOVES):
        plays = [move for move in discard(peer)["legal"] if " c" in move]
        if rounds and plays:
            peer.send(plays[0])
            return peer.next("turn")
    raise AssertionError("no card can be played")


def play_out(peer: Peer) -> None:
    for _ in range(MOST_MOVES):
        peer.send(peer.all("turn")[-1]["legal"][0])
        if peer.next("turn", "over")["event"] == "over":
            return


def require_same_turn(old: Peer, new: Peer) -> None:
    new.next("turn")
    for kind, what in (("seated", "in the same seat"), ("turn", "at the same turn, with the same cards")):
        differences = list(lost(old.all(kind)[-1], new.all(kind)[-1]))
        require(not differences, f"today's program resumes {what}", differences)


def require_own_format(stage: Stage, release: Release, records: list[Path], format: int, moves: list[str]) -> None:
    """The release is the judge of its own format."""
    stage.require_fair(today, records, format)
    code, export = stage.ask(release.run, "export", records[0])
    is_whole = code == 0 and export["verdict"] == "fair" and export["games"][0]["moves"] == moves
    require(is_whole, "the release finds it fair too, with the moves from before and after", [export, moves])


def records(stage: Stage, release: Release) -> None:
    """One folder has finished matches, a resigned one and an unfinished one."""
    start = partial(stage.start, release.run, "ours")
    tables: list[Sequence[str]] = [(*RULES[1], "--payoff", "10")]
    if release.format > 1:
        tables.append(("--partners", "--packs", "2", "--payoff", "5", "--forced-hand-aces", "--completed", "aside"))
    paths = [require_fair_end(start("play", "--against", "easy", *table, *BOT))[0] for table in tables]
    quitter = start("play", "--against", "easy", *(THREE_SEATS if release.format > 1 else RULES[1]))
    to_mid_turn(quitter)
    quitter.send("resign")  # which among three is a withdrawal
    paths += require_fair_end(quitter)
    to_mid_turn(unfinished := start("play", "--against", "easy", *RULES[release.format]))
    unfinished.kill()
    paths.append(Path(unfinished.all("seated")[0]["record"]))

    questions: list[tuple[Sequence[str | Path], int, set[str]]] = [
        (["verify", "--json", *paths], 3, SENTENCES),
        (["history", "--json"], 0, SENTENCES | {"trend"}),
    ]
    questions += [(["export", str(path)], 0, set()) for path in paths]
    if release.format > 1:
        questions += [(["review", "--json", path], 0, SENTENCES | ESTIMATES) for path in paths[:2]]
    said = [stage.ask(release.run, *question, home="ours") for question, _, _ in questions]  # before we touch anything
    for (question, expected, free), (old_code, old) in zip(questions, said, strict=True):
        code, new = stage.ask(today, *question, home="ours")
        differences = list(lost(amended(old) if question[0] == "history" else old, new, free))
        is_kept = old and old_code == code == expected and not differences
        require(is_kept, f"{question[0]} keeps all that the release said", [old_code, code, *differences[:10]])


def host_and_guest(stage: Stage, release: Release) -> None:
    """The usual table for two, which is format 1 in both releases. The guest upgrades first, and then the host."""
    host = stage.start(release.run, "host", *HOST, *RULES[1], *PASSWORD)
    guest = stage.start(release.run, "guest", "join", address_of(host), *PASSWORD)
    with ThreadPoolExecutor(1) as pool:
        discarding = pool.submit(discard_until_killed, guest)
        try:
            to_mid_turn(host)
        finally:
            guest.kill()
        held = discarding.result()
    shutil.copytree(stage.folder / "guest", stage.folder / "laggard")
    require_told(stage.start(today, "guest", "resume"), UPGRADE_THE_HOST, "today's guest is told that the host must")
    host.kill()

    new_host = stage.start(today, "host", "resume")
    new_host.next("listening")
    require_told(stage.start(release.run, "laggard", "resume"), UPGRADE_THIS, "a released resume is told to upgrade")
    new_guest = stage.start(today, "guest", "resume")
    require_same_turn(host, new_host)
    new_host.send(new_host.all("turn")[-1]["legal"][-1])
    hand = new_guest.next("turn")["view"]["hand"]
    require(held and Counter(hand[: held.total()]) == held, "the guest has the cards that it held", [held, hand])
    new_guest.kill()
    new_guest = stage.start(today, "guest", "resume", *BOT)
    new_host.next("turn")
    play_out(new_host)
    require_own_format(stage, release, require_fair_end(new_host, new_guest), 1, host.moves + new_host.moves)


def discard_until_killed(peer: Peer) -> Counter[str]:
    """Returns the cards that it is left with."""
    held = Counter[str]()
    for _ in range(MOST_MOVES):
        try:
            turn = peer.next("turn")
        except AssertionError:
            break
        peer.send(move := turn["legal"][-1])
        held = Counter(turn["view"]["hand"]) - Counter(move.split()[:1])
    return held


def against_the_computer(stage: Stage, release: Release) -> None:
    to_mid_turn(old := stage.start(release.run, "ours", "play", "--against", "easy", *RULES[release.format]))
    old.kill()
    require_same_turn(old, new := stage.start(today, "ours", "resume"))
    play_out(new)
    require_own_format(stage, release, require_fair_end(new), release.format, old.moves + new.moves)


def three_seats(stage: Stage, release: Release) -> None:
    """It is the guest who is in the middle of a turn here."""
    host = stage.start(release.run, "host", *HOST, *THREE_SEATS, "--computer", "easy", *BOT)
    to_mid_turn(guest := stage.start(release.run, "guest", "join", address_of(host)))
    guest.kill()
    host.kill()
    new_host = stage.start(today, "host", "resume", *BOT)
    require_same_turn(guest, new_guest := stage.start(today, "guest", "resume"))
    play_out(new_guest)
    require_own_format(stage, release, require_fair_end(new_host, new_guest), 2, guest.moves + new_guest.moves)


def rematch(stage: Stage, release: Release) -> None:
    """Only the settings ask for plain mode and the bell."""
    for home in ("host", "guest"):
        write_settings(stage, home, DISPLAY)
    host = stage.start(release.run, "host", *HOST, *RULES[release.format])
    guest = stage.start(release.run, "guest", "join", address_of(host), *BOT)
    host.next("turn")
    guest.kill()
    host.kill()
    terminals = [stage.terminal(today, home, "resume") for home in ("host", "guest")]
    matches = play_a_rematch(stage, today, terminals)
    old, new = map(partial(stage.require_fair, today), matches, (release.format, FORMAT))
    require(all(old[key] == new[key] for key in ("rules", "players")), "it has the same rules and players", [old, new])
    is_plain = all(b"\a" in one.output and b"\x1b[?1049h" not in one.output for one in terminals)
    require(is_plain, "the settings for the display are honoured")


def people(stage: Stage, release: Release) -> None:
    """Identities, known players and settings. A stranger comes before the friend, who would else be known afresh."""

    def meeting(program: Launcher, home: str) -> tuple[Event, Event, Path]:
        host = stage.start(program, "ann", *HOST)
        guest = stage.start(program, home, "join", address_of(host), "--name", "Bob", *BOT)
        host.send("resign")
        record, _ = require_fair_end(host, guest)
        return host.all("seated")[0], host.all("start")[0]["rules"], record

    write_settings(stage, "ann", SETTINGS)
    _, old_rules, old_record = meeting(release.run, "bob")
    stranger, _, _ = meeting(today, "stranger")
    require(stranger["warning"], "a known name with a new key gets a warning", stranger)
    friend, rules, record = meeting(today, "bob")
    require(friend["warning"] is None, "and with the key that the release met, none", friend)
    is_honoured = (friend["names"][0], rules["payoff"], rules["centre_stacks"], rules["jokers"]) == ("Ann", 7, 4, True)
    require(is_honoured and not list(lost(old_rules, rules)), "the settings are honoured", [friend, rules])
    before = stage.ask(release.run, "export", old_record)[1]["players"]
    after = stage.ask(today, "export", record)[1]["players"]
    require(not list(lost(before, after)), "both identities stay", [before, after])


def upgrading(stage: Stage, release: Release) -> None:
    host = stage.start(today, "host", *HOST, *RULES[1], "--watchers")
    address = address_of(host)
    for command in ("join", "watch")[: release.format]:
        require_told(stage.start(release.run, "old", command, address), UPGRADE_THIS, f"its {command} is told to")
    guest = stage.start(today, "guest", "join", address, *BOT)  # the seat is still free
    host.send("resign")
    records = require_fair_end(host, guest)
    stage.require_fair(today, records, FORMAT)
    code, facts = stage.ask(release.run, "verify", "--json", records[0])
    found = [(one["verdict"], "upgrade" in one["message"]) for one in facts.get("records", ())]
    require(code == 1 and found == [("unreadable", True)], "its verify says to upgrade", facts)

    address = address_of(stage.start(release.run, "old", *HOST, *RULES[release.format]))
    for command in ("join", "watch"):
        peer = stage.start(today, "guest", command, address)
        require_told(peer, UPGRADE_THE_HOST, f"at its table, today's {command} is told that the host must")


def main() -> None:
    os.environ.pop("P2PSPITE_PASSWORD", None)
    with ThreadPoolExecutor() as pool:
        programs = pool.map(install_release, RELEASES)
    releases = [Release(number, program.command) for number, program in zip(RELEASES, programs, strict=True)]
    stories = records, three_seats, host_and_guest, rematch, people, against_the_computer, upgrading  # longest first

    def tell(title: str, story: Callable[[Stage, Release], None], release: Release) -> None:
        with stage_for(title) as stage:
            story(stage, release)

    scenes: dict[str, Callable[[], None]] = {}
    for story in stories:
        for release in releases[story is three_seats :]:  # the first has only two
            title = f"{story.__name__}_{release.format}"
            scenes[title] = partial(tell, title, story, release)
    perform(scenes, AT_ONCE)


if __name__ == "__main__":
    main()
