"""The course of a match: its pace, its link, its results and what follows them."""

import re

import pytest

from tests.ui.screen.harness import ME, OPPONENT

LAST_CARD = "payoff: AH / QD QC; hand: 9D"


async def win(table):
    await table.deal(LAST_CARD)
    await table.move("p 1")
    assert table.sent() == ["p c1"]


@pytest.fixture
async def paced(open_table):
    """A second to the move. Bob has played a whole turn, and none of it is shown yet."""
    table = await open_table(pace=1)
    await table.sit()
    await table.deal()
    await table.move("g 6")
    await table.play("AH c1", "2H c1", "10C s2")
    return table


async def test_the_opponents_moves_are_shown_one_to_the_pace_and_then_summed_up(paced):
    for card in (None, "A♥", "2♥"):
        await paced.wait(0.5)
        assert paced.card("1") == card and paced.prompt == "Bob is playing…"
        await paced.wait(0.55)
    await paced.wait(1)
    assert "◆ Bob played A♥ 2♥ and discarded 10♣." in paced.text and "Play a marked card" in paced.prompt


async def test_the_opponents_card_flies_to_its_stack(paced):
    await paced.wait(1.06)  # his draw takes 0.3, and the flight is the last quarter of the next second
    start = paced.find("A♥")
    await paced.wait(0.3)
    assert paced.find("A♥")[1] > start[1] and paced.card("1") == "A♥"


async def test_a_key_skips_the_pauses_of_one_turn_and_makes_no_move(paced):
    paced.sent()
    await paced.press("A")
    assert paced.card("1") == "2♥" and "Play a marked card" in paced.prompt and paced.sent() == []
    await paced.move("g 6")
    await paced.play("8C s3")
    assert paced.prompt == "Bob is playing…"


async def test_chat_is_not_held_back_by_the_pace(paced):
    await paced.chat("watch this")
    assert "Bob: watch this" in paced.text and paced.card("1") is None


async def test_an_idle_table_has_no_deadline(paced):
    assert not paced.is_idle
    await paced.wait(5)
    assert paced.is_idle


async def test_the_bell_rings_once_when_the_turn_comes_back(table):
    rings = table.rings
    await table.move("a 1")
    await table.move("g 6")
    assert table.rings == rings and table.title.startswith("Waiting for Bob")
    await table.play("10C s2")
    assert table.rings == rings + 1


@pytest.mark.parametrize(("seconds", "rings"), [(1, 0), (11, 1)])
async def test_against_the_computer_the_bell_rings_only_for_a_player_who_has_looked_away(lobby, seconds, rings):
    await lobby.sit(remote=False)
    await lobby.deal()
    await lobby.move("g 6")
    await lobby.wait(seconds)
    await lobby.play("10C s2")
    assert lobby.rings == rings


async def test_a_lost_link_is_shown_until_it_is_back_and_the_player_can_still_move(table):
    assert "● linked" in table.status and "code 123 456" in table.status
    await table.link("lost")
    assert "link lost" in table.status and "code" not in table.status
    assert "The link to Bob is lost" in table.lines[-3] and "Play a marked card" in table.prompt
    await table.move("g 6")
    assert table.sent() == ["JC s1"] and "The link to Bob is lost" in table.lines[-3]
    await table.link("up")
    assert "● linked" in table.status and table.prompt == "Bob is playing…"


async def test_a_game_is_called_fair_only_after_its_audit(seated):
    await win(seated)
    assert "You win, with 2 points" in seated.sheet and "being checked" in seated.sheet
    assert "checking" in seated.status and "fair" not in seated.text and "rematch" not in seated.text
    await seated.audit()
    assert "checked: fair" in seated.status
    assert all(part in seated.sheet for part in ("The game was fair", "luck of the cards", "[r] rematch"))
    assert "match.spite" not in seated.sheet


async def test_a_withheld_seed_is_not_called_fair(seated):
    await win(seated)
    await seated.audit(fair=None)
    assert "not checked" in seated.status and "has not come" in seated.sheet and "fair" not in seated.text


async def test_the_result_can_be_put_aside_and_brought_back_and_quitting_comes_back_to_it(table):
    await table.resign(ME)
    await table.audit()
    await table.press("l esc")
    assert "Bob wins, with 3 points. You resigned." in table.sheet
    await table.press("esc a 1")
    assert not table.sheet and table.prompt == "The game is over." and "YOUR TURN" not in table.text
    await table.press("enter q n")
    assert table.sheet.startswith("Game over")
    await table.press("q 0")
    assert table.sent() == ["quit"]


async def test_a_result_takes_the_place_of_the_question_whether_to_resign(table):
    await table.press("r")
    await table.resign(OPPONENT)
    await table.press("ctrl-r")
    assert "Bob resigned" in table.sheet and table.sent() == []


async def test_a_cheating_opponent_is_named_and_ends_the_match_in_mid_move(table):
    await table.press("a")
    await table.cheat()
    assert "cheating proven" in table.status and "You win, with 2 points. Bob broke the protocol." in table.sheet
    assert "at entry 17" in table.sheet and "not fair" in table.sheet and "] rematch" not in table.text
    assert "no rematch after cheating" in table.sheet
    await table.press("r esc 1 a 1")
    assert table.sent() == [] and "cheating proven" in table.status
    await table.press("l")
    assert "at entry 17" in table.sheet


async def test_a_rematch_is_asked_for_once_and_starts_on_a_clean_table(seated):
    for _ in range(2):
        await win(seated)
        await seated.press("r")
        assert seated.sent() == []
        await seated.audit()
        await seated.press("r 0 r 0")
        assert seated.sent() == ["rematch"] and "Waiting for Bob to agree" in seated.sheet
        await seated.sit()
        assert not seated.sheet and "getting ready" in seated.text and "fair" not in seated.status


async def test_an_offer_of_a_rematch_rings_and_stands_until_the_opponent_leaves(seated):
    await win(seated)
    await seated.audit()
    rings = seated.rings
    await seated.offer_rematch()
    assert "Bob asks for a rematch." in seated.sheet and seated.rings == rings + 1
    await seated.press("esc")
    assert seated.prompt == "Bob asks for a rematch." and "[r] rematch" in seated.keys
    await seated.link("left")
    assert seated.text.count("Bob has left the table.") == 1
    await seated.press("r")
    assert "opponent left" in seated.status and "rematch" not in seated.text and seated.sent() == []


async def test_the_next_game_of_a_match_waits_for_n_each_time(lobby):
    await lobby.sit(match_to=10)
    await lobby.deal(LAST_CARD)
    for game in (1, 2):
        await lobby.press("n 0")  # too early to count
        await lobby.wait(1)
        await lobby.move("p 1")
        await lobby.audit()
        await lobby.deal(LAST_CARD)
        await lobby.press("enter space p")
        await lobby.wait(3600)
        assert f"Game {game} " in lobby.status and f"Ann {2 * game}, Bob 0, in a match to 10" in lobby.sheet
        assert "[n] next game" in lobby.sheet and lobby.sent() == ["p c1"]
        await lobby.press("n 0")
        assert f"Game {game + 1} " in lobby.status and not lobby.sheet
        assert f"score {2 * game}" in lobby.text and "YOUR TURN" in lobby.text


async def test_n_counts_even_before_the_next_game_has_started(lobby):
    await lobby.sit(match_to=4)
    await win(lobby)
    await lobby.audit()
    await lobby.press("n 0")
    await win(lobby)
    await lobby.audit()
    assert lobby.sheet.startswith("Match over") and "[r] rematch" in lobby.sheet and "next game" not in lobby.text


async def test_the_next_game_comes_by_itself_when_a_bot_has_the_seat(open_table):
    table = await open_table(pace=1)
    await table.sit(by_bot=True, match_to=10)
    await table.deal("payoff: 2H / QD QC; hand: AS 9D")
    await table.play("AS c1")
    await table.wait(2)
    assert "[Space] skip" in table.keys and "[a]" not in table.text
    await table.play("p c1")
    await table.audit()
    await table.deal()
    await table.wait(10)
    assert table.sheet.startswith("Game over") and "Game 1 " in table.status
    await table.wait(3)
    assert not table.sheet and "Game 2 " in table.status and table.sent() == []


async def test_the_lesson_can_be_got_through_by_its_own_prompts(open_table):
    table = await open_table(pace=1)
    await table.teach()
    assert "Play your ace" in table.text and not re.search("hint|chat|resign", table.keys)
    await table.press("a 6")
    assert "That is allowed, but for now play the ace" in table.text
    await table.press("h")
    assert table.prompt.startswith("Press [1],")
    await table.press("1")
    assert "Play your 2" in table.text
    await table.press("u 0")
    assert "Play your ace" in table.text
    for _ in range(20):
        await table.wait(60)
        if table.sheet:
            break
        keys = re.findall(r"\[(.)\]", table.prompt)
        assert len(keys) == 2
        for key in keys:
            assert table.pointed == {key}
            await table.press(key)
    assert "You win" in table.sheet and "p2pspite play" in table.sheet and "Audit" not in table.sheet
