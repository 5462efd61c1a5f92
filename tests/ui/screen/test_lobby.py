import pytest

from p2pspite.game.rules import Rules
from p2pspite.peer.notices import ChatFlood, NotLetInYet, SmallStock

LAN, VPN = ("192.168.1.5", "lan"), ("10.8.0.2", "vpn")


async def test_a_host_sees_the_commands_to_pass_on_and_can_select_or_copy_the_first(lobby):
    await lobby.listen(LAN, VPN)
    assert "p2pspite join 192.168.1.5:4000" in lobby.text and "or p2pspite join 10.8.0.2:4000   # VPN" in lobby.text
    assert not lobby.takes_mouse and "password" not in lobby.text
    await lobby.press("c 0")
    assert lobby.clipboard == "p2pspite join 192.168.1.5:4000" and "Copied" in lobby.text


async def test_a_locked_table_without_an_address_says_what_the_guest_needs(lobby):
    await lobby.listen(locked=True)
    await lobby.press("c 0")
    assert "p2pspite join ADDRESS:4000" in lobby.text and "password" in lobby.text
    assert lobby.clipboard is None and "copy" not in lobby.keys


async def test_a_long_wait_brings_advice_on_firewalls(lobby):
    await lobby.listen(LAN)
    await lobby.wait(19)
    assert "firewall" not in lobby.text
    await lobby.wait(2)
    assert all(word in lobby.text for word in ("TCP port 4000", "Windows", "macOS", "Linux", "p2pspite join"))


async def test_a_guest_sees_what_is_being_tried_and_can_quit(lobby):
    assert "Setting the table" in lobby.text
    await lobby.link("connecting")
    assert "Connecting to 127.0.0.1:4000." in lobby.text and "connecting" in lobby.status
    await lobby.press("tab r a 1 esc q 0")
    assert lobby.sent() == ["quit"]


async def test_a_guests_arrival_rings_and_shows_the_code_and_the_shuffle_with_the_commitments_one_key_away(lobby):
    await lobby.listen(LAN)
    await lobby.sit()
    assert lobby.rings == 1 and lobby.takes_mouse and "p2pspite join" not in lobby.text
    assert all(part in lobby.text for part in ("Ann against Bob", "Check code 123 456", "getting ready"))
    await lobby.start()
    await lobby.shuffle(done=1)
    assert "shuffled by 1 of 2" in lobby.text and "shuffling" in lobby.status and "proven" not in lobby.status
    await lobby.deal()
    await lobby.press("l")
    assert not any("aaaa" in line or "seed" in line for line in lobby.shown)
    await lobby.press("? end")
    assert "aa" * 32 in lobby.sheet and "bb" * 32 in lobby.sheet


async def test_the_warning_of_a_new_key_stays_through_the_deal(lobby):
    await lobby.sit(new_key=True)
    assert "Bob has come with a new key" in lobby.text
    await lobby.deal()
    assert "Bob has come with a new key" in lobby.text


async def test_a_guest_sees_who_has_sat_down_and_cannot_arrange_them(lobby):
    await lobby.gather("Ann", "Bob", None, "Hal", seat=1, computers=(3,), partners=True)
    shown = " ".join(lobby.text.split())
    assert "Seat 1 Bob you · partner of Hal Seat 2 empty partner of Ann Seat 3 Hal Ann's computer" in shown
    assert "Waiting for 1 more player." in shown and "Rules:" in shown
    await lobby.press("2 a 0 esc h 0")
    assert lobby.sent() == []


async def test_a_host_arranges_the_seats_by_key(lobby):
    await lobby.listen(LAN)
    await lobby.gather("Ann", "Bob", "Cy", None)
    await lobby.press("h 0 3 d 0 1 down esc 1 x n x")
    assert "Turn Bob away?" in lobby.sheet
    await lobby.press("0")
    assert lobby.sent() == ["Hold True", "SeatComputer 3 hard", "SwapSeats 1 2", "TurnAway 1"]


async def test_a_host_arranges_the_seats_by_mouse_or_frees_it_to_select_the_command(lobby):
    await lobby.listen(LAN)
    await lobby.gather("Ann", "Bob", "Cy", None, held=True)
    for words in ("empty", "easy", "Cy", "move up", "[h] start"):
        await lobby.click(lobby.find(words))
    assert lobby.sent() == ["SeatComputer 3 easy", "SwapSeats 2 1", "Hold False"] and lobby.takes_mouse
    await lobby.press("m")
    assert not lobby.takes_mouse


async def test_nobody_is_turned_away_in_place_of_the_guest_who_was_asked_about(lobby):
    await lobby.gather("Ann", "Bob", None)
    await lobby.press("1 x")
    await lobby.gather("Ann", "Cy", None)
    await lobby.press("0")
    assert lobby.sent() == []


async def test_the_table_for_two_is_held_and_given_to_the_computer_and_every_key_is_named_in_full(lobby):
    await lobby.listen(LAN)
    await lobby.gather("Ann", None)
    assert "[h] hold the start" in lobby.keys and "[Tab] chat" in lobby.keys and "…" not in lobby.keys
    await lobby.press("h 0")
    await lobby.press("1 a 0")
    assert lobby.sent() == ["Hold True", "SeatComputer 1 easy"]


@pytest.mark.parametrize(("seat", "sent"), [(0, ["say hi 1 x"]), (1, ["say hi 1 x"]), (None, [])])
async def test_whoever_has_a_seat_in_the_lobby_can_chat(lobby, seat, sent):
    await lobby.gather("Ann", "Bob", None, seat=seat)
    assert ("[Tab] chat" in lobby.keys) == bool(sent)
    await lobby.type("\thi 1 x\n")
    assert lobby.sent() == sent


async def test_a_line_keeps_its_author_however_closely_it_follows_a_change_of_seats(lobby):
    await lobby.gather("Ann", "Bob", None, None, seat=1)
    await lobby.gather("Ann", "Bob", "Cy", None, seat=1, says=(2, "first"))
    await lobby.gather("Ann", "Cy", "Bob", None, seat=2, says=(2, "second"))
    assert "Cy: first" in lobby.text and "Bob: second" in lobby.text and lobby.rings == 1
    await lobby.notice(ChatFlood(1))
    assert "Cy is sending chat too fast" in lobby.text
    await lobby.sit(names=("Ann", "Bob", "Di", "Cy"), players=4, packs=4)
    await lobby.press("l")
    assert "Cy: first Bob: second" in lobby.sheet


async def test_a_line_from_a_seat_without_a_name_goes_by_its_number(lobby):
    await lobby.chat("early", seat=3)
    await lobby.gather("Ann", None, says=(1, "gone"))
    assert "Seat 3: early" in lobby.text and "Seat 1: gone" in lobby.text


async def test_a_guest_at_the_door_is_told_so_until_it_is_let_in(lobby):
    await lobby.link("connecting")
    await lobby.notice(NotLetInYet())
    assert "yet to let you in" in lobby.text
    await lobby.gather("Ann", "Bob", None, seat=1)
    assert "let you in" not in lobby.text


async def test_the_warning_of_a_small_stock_stays_while_the_seats_fill(lobby):
    await lobby.notice(SmallStock(Rules(30)))
    await lobby.gather("Ann", None, payoff=30)
    assert lobby.text.count("only 44 cards") == 1


async def test_seats_on_one_machine_are_named_in_the_lobby_at_the_deal_and_on_the_table(lobby):
    words = "Bob and Cy play on one machine, which holds their hands."
    await lobby.gather("Ann", "Bob", "Cy", None, shared=((1, 2),))
    assert words in lobby.text
    await lobby.sit(players=4, packs=4, shared=((1, 2),))
    assert words in lobby.text
    await lobby.deal()
    assert lobby.text.count("shared machine") == 2
    await lobby.press("? end")
    assert words in lobby.sheet


@pytest.mark.parametrize("remote", [True, False])
async def test_whose_machine_runs_the_computer_is_said_unless_one_plays_it_alone(lobby, remote):
    await lobby.sit(remote=remote, computers=(1,))
    assert ("Your machine runs Bob" in lobby.text) == remote
    await lobby.deal()
    assert ("Ann's computer" in lobby.text) == remote
