from dataclasses import replace

import pytest

from p2pspite.app.match_model import Model, Phase
from p2pspite.game import position_text
from p2pspite.game.cards import BY_NAME
from p2pspite.game.events import Drew, Outcome, Played, Undone
from p2pspite.game.moves import Centre, Move, Side
from p2pspite.game.rules import Rules
from p2pspite.game.view import TableView
from p2pspite.peer.player import (
    Changed,
    Decided,
    Decision,
    LinkChanged,
    Lobby,
    Occupant,
    Over,
    Position,
    Rematch,
    RematchOffered,
    Seated,
    Started,
    Turn,
)

RULES, ACE = Rules(payoff=5), BY_NAME["AS"]
MINE = position_text.from_text("payoff: 3H 6S / 8C JD\nhand: AS 2C\nstock: 7D 5H 5C JS QC", RULES).view(0)
THEIRS = replace(MINE, turn=1)
PLAY, DISCARD = Move(ACE, Centre(0)), Move(ACE, Side(0))
TURN, WON = Turn(MINE, Position(b"", 7)), Outcome(0, "payoff", 6)
SEATED = Seated(0, ("Ann", "Bob"), RULES, "host")


def after(*steps):
    model = Model()
    for step in steps:
        (model.gave if isinstance(step, Decision | Rematch) else model.hear)(step)
    return model


def played(seat, move):
    return Played(seat, move, ACE, 1)


def test_a_match_passes_through_each_phase():
    steps = [
        (SEATED, Phase.DEALING),
        (Started(0, (), (0, 0)), Phase.DEALING),
        (Changed(MINE, ()), Phase.WAITING),
        (TURN, Phase.ASKED),
        (TURN.answer(PLAY), Phase.SENT),
        (Changed(MINE, (played(0, PLAY),)), Phase.SENT),
        (TURN, Phase.ASKED),
        (TURN.answer(DISCARD), Phase.SENT),
        (Changed(THEIRS, (played(0, DISCARD),)), Phase.WAITING),
        (Decided(WON, (6, 0), False), Phase.DECIDED),
        (Over(WON, (6, 0), False, True, None, False), Phase.BETWEEN_GAMES),
        (Started(1, (), (6, 0)), Phase.DEALING),
        (Over(WON, (12, 0), True, True, None, True), Phase.OVER),
    ]
    told, phases = zip(*steps, strict=True)
    assert [after(*told[:count]).phase for count in range(len(told) + 1)] == [Phase.LOBBY, *phases]


def test_a_stale_decision_leaves_the_turn_wanted():
    assert after(SEATED, TURN, Decision(Position(b"", 6), PLAY)).wanted == TURN


@pytest.mark.parametrize(("role", "remote"), [("host", True), ("guest", True), ("solo", False), ("learner", False)])
def test_the_role_alone_tells_the_mode(role, remote):
    model = after(replace(SEATED, role=role))
    assert (model.is_remote, model.is_lesson) == (remote, role == "learner")


def test_the_turns_of_several_others_are_kept_until_they_play_again():
    theirs = (Drew(1, 5), played(1, PLAY), Undone(1, PLAY, ACE), played(1, DISCARD), Drew(2, 5), played(2, DISCARD))
    model = after(SEATED, Changed(THEIRS, theirs))
    assert model.recent == [played(1, DISCARD), played(2, DISCARD)]
    model.hear(Changed(THEIRS, (played(0, DISCARD),)))
    assert (model.recent, model.last) == ([], list(theirs))
    model.hear(Changed(THEIRS, (Drew(1, 1),)))
    assert model.last == [Drew(1, 1)]


def test_a_table_is_cut_off_while_any_of_its_players_is():
    up, lost = LinkChanged("up", "connected", "Bob", seat=1), LinkChanged("lost", "lost", "Bob", seat=2)
    lobby = (LinkChanged("connecting", "dialling"), LinkChanged("left", "gone", "Di", seat=2), up)
    seated = replace(SEATED, names=("Ann", "Bob", "Bob"))
    assert not after(*lobby, seated).is_cut_off
    assert after(*lobby, seated, lost, up).is_cut_off
    assert not after(*lobby, seated, lost, replace(up, seat=2)).is_cut_off


def test_offers_of_a_rematch_last_until_the_next_match():
    model = after(SEATED, RematchOffered(1), Rematch())
    assert (model.rematch_offers, model.rematch_offered_by) == ({0, 1}, (1,))
    assert not after(SEATED, RematchOffered(1), SEATED).rematch_offers


THREE = Seated(0, ("Ann", "Bob", "Cy"), Rules(players=3, packs=3), "host")
WITHOUT_BOB = Started(1, (b"a", None, b"c"), (0, 0, 0))


def test_a_guest_who_has_withdrawn_is_not_missed_but_a_host_is():
    left = LinkChanged("left", "quit", "Bob", seat=1)
    assert after(THREE, left).is_cut_off and after(THREE).would_withdraw
    model = after(THREE, left, WITHOUT_BOB)
    assert (model.is_cut_off, model.would_withdraw, model.others) == (False, False, (2,))
    without_ann = Started(1, (None, b"b", b"c"), (0, 0, 0))
    assert after(replace(THREE, seat=2), without_ann, LinkChanged("lost", "lost", "Ann", seat=0)).is_cut_off
    assert after(THREE, without_ann).is_out and not after(THREE, without_ann).can_resign


def test_links_follow_their_players_when_a_rematch_closes_up_the_seats():
    links = LinkChanged("left", "quit", "Bob", seat=1), LinkChanged("up", "connected", "Bob", seat=2)
    model = after(replace(THREE, names=("Ann", "Bob", "Bob")), *links, WITHOUT_BOB, SEATED)
    assert (model.links, model.out) == ({1: replace(links[1], seat=1)}, set())


def test_a_host_who_withdrew_keeps_its_seat_its_link_and_its_wins_in_the_rematch():
    four = Seated(3, ("Ann", "Ann", "Bob", "Cy"), Rules(players=4, packs=4), "guest")
    links = [LinkChanged("up", "connected", four.names[seat], seat=seat) for seat in range(3)]
    first, second = (Over(Outcome(seat, "payoff", 1), (), True, True, None, True) for seat in (0, 3))
    model = after(four, *links, first, four, Started(1, (None, None, b"c", b"d"), (0,) * 4), second, RematchOffered(0))
    assert (model.can_rematch, model.rematch_offered_by, model.rematch_others) == (True, (0,), [0, 2])
    model.hear(Seated(2, ("Ann", "Bob", "Cy"), THREE.rules, "guest"))
    assert {seat: link.name for seat, link in model.links.items()} == {0: "Ann", 1: "Bob"}
    assert model.wins == [("Ann", 1), ("Bob", 0), ("Cy", 1)]


def test_a_guest_whose_match_never_began_is_back_in_the_lobby():
    lobby = Lobby(THREE.rules, (Occupant("Ann"), Occupant("Bob"), None), 1)
    assert after(lobby, THREE).lobby is None
    model = after(lobby, THREE, LinkChanged("lost", "unseated"), lobby)
    assert (model.phase, model.lobby, model.in_match, model.is_cut_off) == (Phase.LOBBY, lobby, False, False)


def test_a_watcher_has_a_table_and_no_view_of_its_own():
    table = TableView(RULES, None, 0, (), MINE.stock, MINE.centre, MINE.players)
    model = after(replace(SEATED, seat=None, role="watcher"), Changed(table, ()))
    assert (model.view, model.own_view, model.is_onlooker, model.phase) == (table, None, True, Phase.WAITING)


def test_wins_follow_people_over_rematches_though_seats_close_up_and_an_ending_is_told_twice():
    def won(seat):
        outcome = Outcome(seat, "payoff", 1)
        return [Decided(outcome, (), True), *[Over(outcome, (), True, fair, None, True) for fair in (None, True)]]

    four, three = Seated(0, ("Ann", "Bob", "Bob", "Cy"), Rules(players=4, packs=3), "host"), ("Ann", "Bob", "Cy")
    first_bob_is_out = Started(1, (b"a", None, b"b", b"c"), (0,) * 4)
    model = after(four, *won(1), four, *won(2), four, first_bob_is_out, *won(2))
    model.hear(Seated(0, three, Rules(players=3, packs=3), "host"))
    assert (model.matches_played, model.wins) == (3, [("Ann", 0), ("Bob", 2), ("Cy", 0), ("Bob (guest 1)", 1)])
