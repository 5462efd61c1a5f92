"""What reads a record afterwards, at tables of any size and rules."""

import json
import os
import random
import runpy
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest

from p2pspite.game.cards import Card
from p2pspite.game.events import Outcome, Undone, Withdrew
from p2pspite.game.rules import RuleError, Rules
from p2pspite.protocol.entries import ResignEntry, UndoEntry
from p2pspite.protocol.record import Frame, Kind
from p2pspite.protocol.verdict import verdict_of
from p2pspite.review.timeline import StepCollector
from p2pspite.store import records, verdicts
from p2pspite.store.folder import seed_path
from p2pspite.text.verdict import checklist
from scripts.lab.cheats import keep_an_ace
from scripts.lab.duel import Duel
from scripts.lab.folders import folder_of

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
VECTORS = ROOT / "tests" / "vectors"
CHECK_DEAL = runpy.run_path(str(ROOT / "scripts" / "check_deal.py"))["main"]
THREE = Rules(players=3, payoff=5, centre_stacks=4)

needs_pipes = pytest.mark.skipif(os.name == "nt", reason="no named pipes")


@pytest.fixture(scope="module")
def dealt():
    return Duel(THREE).until_due(1, "move")


@pytest.fixture
def check_deal(tmp_path):
    def run(export):
        (path := tmp_path / "export.json").write_text(json.dumps(export))
        return CHECK_DEAL(str(path))

    return run


def finished_in(home, duel, seat):
    seed_path(record := folder_of(duel, seat, home)).unlink()
    return record


def steps_of(record):
    collector = StepCollector()
    verdicts.check(record, [collector.watch])
    return collector.steps


def told(duel, **changes):
    return "\n".join(checklist(Path("a.spite"), replace(verdict_of(duel.referee), **changes)))


def random_rules(chance, players):
    for _ in range(100):
        with suppress(RuleError):
            return Rules(
                players=players,
                partners=players == 4 and chance.random() < 0.5,
                packs=chance.choice([2, 2, 3]),
                payoffs=tuple(chance.randint(5, 9) for _ in range(players)),
                centre_stacks=chance.randint(3, 5),
                completed=chance.choice(["under", "into", "aside"]),
                jokers=chance.random() < 0.5,
                build_to=chance.choice(["queen", "king"]),
                wild_barred=tuple(chance.sample(range(2, 13), 2)),
                forced_hand_aces=chance.random() < 0.5,
                bonus=chance.randint(0, 5),
            )
    raise AssertionError("no rules")


@pytest.mark.parametrize("players", [2, 3, 4])
def test_every_reader_agrees_on_a_game_of_random_rules(cli, home, check_deal, capsys, players):
    rules = random_rules(random.Random(players), players)
    duel = Duel(rules, f"readers {players}").until_due(0, "move").until_due(1, "move").give_up(but=0).finish()
    record, game = finished_in(home, duel, 0), duel.referee.game

    [facts] = json.loads(cli("verify", "--json", "--explain").stdout)["records"]
    assert (facts["verdict"], facts["winners"], facts["confirmed"]) == ("fair", list(rules.seats.team(0)), True)
    assert [luck["dealt"]["cards"] for luck in facts["luck"]] == list(map(rules.pile, rules.seats))
    export = json.loads(cli("export").stdout)
    assert check_deal(export) == 0 and export["games"][0]["winners"] == facts["winners"]
    printed, last = capsys.readouterr().out, steps_of(record)[-1]
    for seat, pile in enumerate(last.open_cards.payoffs):
        assert len(pile) == len(game.engine.payoffs[seat])
        cards = printed.split(f"seat {seat}'s pay-off pile: ")[1].splitlines()[0]
        assert len(cards.split()) == rules.pile(seat) and set(map(str, pile)) <= set(cards.split())
        assert f"{duel.header.names[seat]}'s pay-off pile:\n     {cards}\n" in "\n".join(facts["explanation"])
    past = json.loads(cli("history", "--json").stdout)
    assert [one["won"] for one in past["opponents"]] == [1] * len(rules.seats.opponents(0))


@pytest.mark.parametrize("name", ["aside", "partners", "three-seats", "withdrawal"])
def test_check_deal_redoes_a_vector_and_catches_a_changed_seed_card_or_mixer(cli, check_deal, name):
    text = cli("export", VECTORS / "format-2" / f"{name}.spite").stdout
    assert check_deal(json.loads(text)) == 0
    for change in (
        lambda game: game["seeds"].__setitem__(-1, "00" * 32),
        lambda game: game["shown"][-1].update(card="AS" if game["shown"][-1]["card"] != "AS" else "2S"),
        lambda game: game["mixers"][0].pop(),
    ):
        export = json.loads(text)
        change(export["games"][0])
        with pytest.raises(SystemExit, match="MISMATCH"):
            check_deal(export)


def test_a_seat_that_withdrew_has_no_part_in_later_games(cli):
    record = VECTORS / "format-2" / "withdrawal.spite"
    [facts] = json.loads(cli("verify", "--json", "--explain", record).stdout)["records"]
    first, second, *_ = facts["games"]
    seat = first["withdrawn"][0]["seat"]
    assert first["seeds"][seat] and (second["seeds"][seat], second["commitments"][seat]) == (None, None)
    assert f"(seat {seat}) withdrew in an earlier game" in "".join(facts["explanation"])
    assert "cannot be redone" not in "".join(facts["explanation"])
    assert cli("verify", record).stdout.count("[ok]") == 4


def test_a_withdrawn_guest_has_lost_to_nobody_and_its_short_record_says_why_it_cannot_go_on(
    cli, home, dealt, check_deal
):
    record = finished_in(home, duel := dealt.fork().withdraw(1), 1)
    verified = cli("verify")
    assert verified.exit_code == 3 and "Bob withdrew, and the record stops at" in verified.stdout
    export = json.loads(cli("export").stdout)
    assert export["games"][0]["withdrawn"] == [{"seat": 1, "after": len(duel.referee.game.engine.moves)}]
    assert check_deal(export) == 3
    past = json.loads(cli("history", "--json").stdout)
    assert [(one["seat"], one["result"], one["withdrew"]) for one in past["matches"]] == [(1, "lost", True)]
    assert [one["lost"] for one in past["opponents"]] == [0, 0]
    listed = cli("history").stdout.splitlines()[0]
    assert listed.split()[3:5] == ["withdrew", "against"]
    for command in ("resume", "abandon"):
        assert "no unfinished match" in cli(command).stderr
        assert "You withdrew" in cli(command, record).stderr
    last = steps_of(record)[-1]
    assert last.events == (Withdrew(1),) and len(last.table.players[1].shown) == 5


def test_a_withdrawn_host_has_lost_whoever_wins(cli, home, dealt):
    finished_in(home, dealt.fork().withdraw(0).give_up(but=2).finish(), 0)
    [match] = json.loads(cli("history", "--json").stdout)["matches"]
    assert (match["verdict"], match["winners"], match["result"]) == ("fair", [2], "lost")
    assert "Against Bob: 0 won, 0 lost" in cli("history").stdout


def test_of_seats_with_one_key_ours_is_the_one_whose_record_is_here(cli, home, monkeypatch):
    monkeypatch.setattr(Duel, "private_key", staticmethod(lambda _seat: bytes(32)))
    finished_in(home, Duel(THREE, names=("pi",) * 3).until_due(0, "shuffle"), 2)
    past = json.loads(cli("history", "--json").stdout)
    assert [one["seat"] for one in past["matches"]] == [2] and len(past["opponents"]) == 1


def test_a_withdrawal_without_its_seed_is_no_ending(dealt):
    (duel := dealt.fork()).add(ResignEntry())
    assert "Seed withheld: Bob withdrew" in told(duel) and "ended" not in told(duel) and "[ok]" not in told(duel)


@pytest.mark.parametrize(("seat", "result"), [(1, "lost"), (2, "drawn")])
def test_a_cheat_among_three_loses_and_nobody_wins(cli, home, dealt, seat, result):
    record = finished_in(home, dealt, seat)
    record.write_bytes(record.read_bytes() + bytes(Frame(Kind.EVIDENCE, dealt.sign(UndoEntry()))))
    verified = cli("verify")
    assert verified.exit_code == 1 and "Nobody wins. Bob broke" in verified.stdout
    [match] = json.loads(cli("history", "--json").stdout)["matches"]
    assert (match["winner"], match["winners"], match["result"]) == (None, [], result)


def test_a_match_with_no_winner_says_why_and_computers_are_put_on_the_hosts_machine():
    duel = Duel(replace(THREE, match_to=50), computers=(1, 2)).until_due(0, "shuffle")
    assert "20 games running were drawn" in told(duel, result=Outcome(None, "stock", 0))
    assert "Nobody wins the match" in told(duel, result=Outcome(None, "forfeit", 0, conceded=1))
    assert "Bob and Cy are computers on Ann's machine" in told(duel)


def test_a_result_is_unproven_until_the_audit_and_replay_ends_with_the_forfeit_that_it_finds(home):
    duel = Duel(Rules(payoff=5, forced_hand_aces=True), "aces 1")
    keep_an_ace(duel, 0)
    duel.give_up(but=0)
    assert "Unproven result: Ann wins" in told(duel) and "result stands" not in told(duel)
    assert "[so far] Moves" in told(duel)
    assert "[FAILED] Moves" in told(duel.finish()) and "nproven" not in told(duel)
    assert steps_of(finished_in(home, duel, 0))[-1].outcome.winner == 1


def test_without_every_seed_an_export_shows_only_pay_off_cards_and_with_them_hand_cards_too(cli, home, finished):
    whole = json.loads(cli("export", record := finished_in(home, finished, 0)).stdout)["games"][0]
    record.write_bytes(record.read_bytes()[:-1])
    cut = json.loads(cli("export", record).stdout)["games"][0]
    from_hand = [move.split()[0] for move in whole["moves"] if move[0] not in "ps"]
    assert sorted(one["card"] for one in whole["shown"] if one not in cut["shown"]) == sorted(from_hand)
    assert cut["shown"] and all(one in whole["shown"] for one in cut["shown"])


def test_every_reader_follows_an_undo_a_withdrawal_and_a_resignation_in_place_of_a_mix(cli, home, dealt, check_deal):
    duel = dealt.fork()
    engine = duel.referee.game.engine
    duel.until(lambda: engine.view(engine.turn, {}).can_undo and isinstance(engine.moves[-1].source, Card))
    duel.add(UndoEntry())
    for seat in (1, 2):
        duel.until_due(seat, "mix").add(ResignEntry())
    record = finished_in(home, duel.finish(), 0)
    assert cli("verify", "--explain").exit_code == check_deal(json.loads(cli("export").stdout)) == 0
    steps = steps_of(record)
    for step in steps:
        assert [*map(len, step.open_cards.hands)] == [piles.hand for piles in step.table.players]
    [at] = (at for at, step in enumerate(steps) for event in step.events if isinstance(event, Undone))
    assert steps[at].open_cards.hands == steps[at - 2].open_cards.hands != steps[at - 1].open_cards.hands
    assert sorted(map(str, steps[-1].open_cards.hands[1])) == sorted(map(str, steps[-1].table.players[1].shown))
    told = cli("review").stdout
    assert "Bob gave up with a chance" in told and "Cy gave up with a chance" in told
    assert cli("share", "-o", "-").exit_code == 0


def fed(path, data):
    """A named pipe that has its writer already."""
    os.mkfifo(path)
    keeper, writer = os.open(path, os.O_RDONLY | os.O_NONBLOCK), path.open("wb")

    def feed():
        with writer, suppress(BrokenPipeError):
            writer.write(data)

    threading.Thread(target=feed, daemon=True).start()
    return os.fdopen(keeper, "rb")


@needs_pipes
@pytest.mark.parametrize("command", ["verify", "export"])
def test_a_pipe_that_is_named_is_read(cli, tmp_path, command):
    with fed(tmp_path / "pipe", (VECTORS / "resigned.spite").read_bytes()):
        assert cli(command, tmp_path / "pipe").exit_code == 0


@needs_pipes
def test_a_piped_record_is_compared_with_the_others(cli, tmp_path):
    endings = ROOT / "tests" / "fixtures" / "two-endings"
    with fed(tmp_path / "pipe", (endings / "rewritten.spite").read_bytes()):
        assert json.loads(cli("verify", "--json", endings / "true.spite", tmp_path / "pipe").stdout)["conflicts"]


@needs_pipes
def test_a_pipe_is_refused_if_a_search_meets_it_or_it_is_over_the_limit(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(records, "LONGEST_RECORD", 1024)
    with fed(tmp_path / "pipe.spite", bytes(1025)):
        for search in (tmp_path, tmp_path / "*.spite"):
            assert "a pipe or a device" in cli("verify", search).stdout
        assert "larger than 1 KiB" in cli("verify", tmp_path / "pipe.spite").stdout
