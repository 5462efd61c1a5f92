"""Making moves: by keys, ahead of the seat, by pointing, by mouse and from a hint."""

import pytest

ASKING = "Play a marked card"
HOLD_BACK = "payoff: 9H 9S / 5D; hand: 4S 9D; centre: 3"  # the 4 fits, and would let the opponent win


async def test_the_table_shows_the_cards_and_marks_those_that_fit(table):
    assert [table.card(key) for key in "pasdfgzxc"] == ["9♥", "A♠", "2♠", "3♠", "7♦", "J♣", "4♦", "6♥", None]
    assert "[a]→1" in table.text and table.text.count("]→") == 1
    assert "YOUR TURN" in table.text and ASKING in table.prompt and table.title.startswith("Your turn")


@pytest.mark.parametrize(
    ("keys", "sent"),
    [
        ("a", []),
        ("a 2", ["AS c2"]),
        ("a a", []),
        ("a a 1", ["AS c1"]),
        ("A 6", ["AS s1"]),
        ("g 9", ["JC s4"]),
        ("g ۷", ["JC s2"]),
        ("a ２", ["AS c2"]),
        ("g a 1", ["AS c1"]),
        ("g z z", []),
        ("g z 6", []),
        ("a enter", []),
        ("a right enter", ["AS c1"]),
        ("a right a enter", []),
        ("a tab enter", []),
        ("1", []),
        *((f"a {key} 1", []) for key in "esc right-click space enter e b 0 c o f5 up backspace".split()),
        ("a l esc 1", []),
    ],
)
async def test_keys_make_a_move(table, keys, sent):
    await table.press(keys)
    assert table.sent() == sent


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ("s 1", "Centre stack 1 needs an ace."),
        ("p", "No centre stack takes the 9 of hearts."),
        ("c", "Side stack 3 is empty."),
        ("u", "There is no play to take back"),
    ],
)
async def test_a_move_that_cannot_be_made_is_explained_and_not_sent(table, keys, reason):
    await table.press(keys)
    assert reason in table.text and table.sent() == []
    await table.press("esc")
    assert ASKING in table.prompt


async def test_the_side_stacks_show_their_digits_while_a_hand_card_is_up(table):
    assert "[z]" in table.text and "[6]" not in table.text
    await table.press("a")
    assert all(f"▲[{digit}]▲" in table.text for digit in "6789") and "[z]" not in table.text
    assert table.prompt == "A♠: [1][2][3] plays it, [6][7][8][9] discards it."


async def test_a_pay_off_or_side_card_is_only_picked_up_by_its_letter_and_is_never_discarded(seated):
    await seated.deal("payoff: 4H KH QH; hand: 9D; sides: 5D; centre: 3")
    await seated.press("p")
    assert seated.sent() == [] and seated.prompt == "4♥: [1] plays it." and "[6]" not in seated.text
    await seated.press("7")
    assert seated.sent() == [] and "Only a hand card" in seated.prompt
    await seated.move("1")
    await seated.move("z 1")
    assert seated.sent() == ["p c1", "s1 c1"] and "[p]→?" in seated.text


async def test_one_click_plays_a_pay_off_card_unless_the_stack_matters(seated):
    await seated.deal("payoff: 4H KH QH; hand: 9D; centre: 3")
    await seated.click(seated.place("p"))
    await seated.accept()
    await seated.click(seated.place("p"))
    assert seated.sent() == ["p c1"] and "[1][2][3] plays it" in seated.prompt


async def test_an_undo_takes_a_yes_or_a_click(table):
    await table.move("a 1")
    await table.press("u")
    assert table.sent() == ["AS c1"] and table.sheet.startswith("Take back a play?")
    await table.press("enter")
    await table.click(table.find("[u] undo"))
    assert table.sent() == ["undo"]


async def test_cards_keep_their_keys_through_a_play_and_its_undo(table):
    await table.move("a 1")
    assert [table.card(key) for key in "as1"] == [None, "2♠", "A♠"]
    await table.move("u 0")
    assert [table.card(key) for key in "as1"] == ["A♠", "2♠", None] and table.sent() == ["AS c1", "undo"]


async def test_pasted_text_never_acts_as_keys(table):
    await table.paste("a1qyry\n")
    assert table.sent() == [] and not table.sheet and "begins chat" in table.prompt


async def test_keys_typed_ahead_are_kept_within_a_turn_and_sent_one_move_at_a_time(table):
    await table.press("a 1 s 1 u 0 s 1")
    assert table.sent() == ["AS c1"]
    for command in ("2S c1", "undo", "2S c1"):
        await table.accept()
        assert table.sent() == [command]


async def test_keys_typed_ahead_are_dropped_at_a_draw(seated):
    await seated.deal("hand: AS; stock: 2S 3S 4S 5S 6S 7S")
    await seated.press("a 1 a 1")
    await seated.accept()
    assert seated.sent() == ["AS c1"] and seated.card("a") == "2♠" and "[a]→1" in seated.text


async def test_keys_typed_ahead_are_dropped_when_the_seat_refuses(table):
    await table.press("a 1 a 2")
    await table.refuse()
    assert table.sent() == ["AS c1"] and table.prompt == "Centre stack 1 needs a 5."
    await table.press("a 3")
    assert table.sent() == ["AS c3"]


async def test_keys_typed_ahead_are_dropped_after_one_that_cannot_be_played(table):
    await table.press("a 1 d 1 s 1")
    await table.accept()
    assert table.sent() == ["AS c1"] and table.prompt == "Centre stack 1 needs a 2."
    await table.move("s 1")
    assert table.sent() == ["2S c1"]


async def test_keys_typed_after_a_discard_or_out_of_turn_never_reach_the_next_turn(table):
    await table.press("g 6 a 1")
    await table.accept()
    await table.press("a 2")
    assert table.prompt == "Bob is playing…"
    await table.play("10C s2")
    assert table.sent() == ["JC s1"] and ASKING in table.prompt


async def test_escape_drops_the_keys_typed_ahead(table):
    await table.press("a 1 s 1 esc")
    await table.accept()
    assert table.sent() == ["AS c1"] and ASKING in table.prompt


async def test_a_key_held_down_is_not_kept_without_end(table):
    await table.press("a 1" + " right" * 40 + " s 1")
    await table.accept()
    assert table.sent() == ["AS c1"] and table.pointed


@pytest.mark.parametrize(
    ("key", "order"),
    [("right", "pasdfgzxp"), ("left", "xzgfdsapx")],
)
async def test_arrows_go_round_the_cards_and_skip_empty_places(table, key, order):
    for expected in order:
        await table.press(key)
        assert table.pointed == {expected}


async def test_enter_picks_a_card_up_and_then_arrows_go_round_its_places(table):
    await table.press("right right enter")
    assert table.pointed == {"1"} and "put it back" in table.keys
    await table.press("left")
    assert table.pointed == {"9"}
    await table.press("right right enter")
    assert table.sent() == ["AS c2"]


async def test_a_discard_by_arrows_is_asked_for_twice(table):
    await table.press("left left left enter right enter")
    assert table.sent() == [] and "You could still play" in table.text
    await table.press("enter")
    assert table.sent() == ["JC s2"]


async def test_two_clicks_make_a_move_and_a_click_on_the_felt_puts_the_card_back(table):
    await table.click(table.place("a"))
    assert "put it back" in table.keys
    await table.click(table.find("stock"))
    assert "put it back" not in table.keys
    await table.click(table.place("a"))
    await table.click(table.place("3"))
    assert table.sent() == ["AS c3"]


async def test_a_dragged_card_follows_the_mouse_and_is_played_where_it_is_dropped(table):
    start, end = table.place("a"), table.place("2")
    await table.drag(start, end)
    assert (table.card_at(start), table.card_at(end), table.sent()) == (None, "A♠", [])
    await table.drop(end)
    assert table.sent() == ["AS c2"]


@pytest.mark.parametrize("where", ["stock", "[s]", "[a]", "quit"])
async def test_a_card_dropped_where_no_card_goes_is_put_back(table, where):
    before, end = table.text, table.find(where)
    await table.drag(table.place("a"), table.place("2"))
    await table.drop(end)
    assert table.text == before and table.sent() == []


async def test_a_drag_is_held_to_the_same_rules_as_keys(table):
    start, centre, side = map(table.place, "g1c")
    await table.drag(start, centre)
    await table.drop(centre)
    assert table.prompt == "Centre stack 1 needs an ace."
    await table.drag(start, side)
    await table.drop(side)
    assert table.sent() == [] and "You could still play" in table.text
    await table.click(side)
    assert table.sent() == ["JC s3"]


async def test_a_drag_out_of_turn_lifts_nothing(table):
    await table.move("g 6")
    before, end = table.text, table.place("1")
    await table.drag(table.place("a"), end)
    assert table.text == before
    await table.drop(end)
    assert table.sent() == ["JC s1"]


@pytest.fixture
async def hinted(seated):
    """A hint has been asked for, where the only good move is the 2 that lets the last pay-off card out."""
    await seated.deal("payoff: 3H; hand: 2S 9D JC; centre: 1")
    await seated.press("h")
    return seated


async def test_a_hint_picks_its_card_up_and_names_the_digit(hinted):
    assert "Looking for a good move" in hinted.prompt and not hinted.pointed
    await hinted.finish_thinking()
    assert "Hint:" in hinted.text and hinted.prompt.endswith("Press [1].") and hinted.pointed == {"1"}
    await hinted.press("enter")
    assert hinted.sent() == [] and hinted.prompt.endswith("Press [a] then [1].")
    await hinted.move("h 1")
    assert hinted.sent() == ["2S c1"] and "Hint:" not in hinted.text


async def test_the_discard_that_a_hint_gives_is_made_without_a_question(seated):
    await seated.deal(HOLD_BACK)
    await seated.press("h")
    await seated.finish_thinking()
    [digit] = seated.pointed
    assert f"on side stack [{digit}]" in seated.text
    await seated.click(seated.place(digit))
    assert seated.sent() == [f"9D s{int(digit) - 5}"]


async def test_escape_dismisses_a_hint(hinted):
    await hinted.finish_thinking()
    await hinted.press("esc esc")
    assert "Hint:" not in hinted.text and hinted.sent() == []


async def test_a_slow_hint_does_not_change_the_card_that_was_picked_up_meanwhile(hinted):
    await hinted.press("s")
    await hinted.finish_thinking()
    await hinted.press("6")
    assert hinted.sent() == ["9D s1"]


async def test_a_hint_that_comes_after_the_move_is_not_shown(hinted):
    await hinted.move("a 1")
    await hinted.finish_thinking()
    assert ASKING in hinted.prompt and not hinted.pointed


async def test_an_ace_that_must_leave_the_hand_is_asked_for(lobby):
    await lobby.sit(forced_hand_aces=True)
    await lobby.deal("payoff: 9H; hand: AS 7D")
    assert lobby.prompt == "Your ace must be played before you can discard."
    await lobby.press("s 6")
    assert lobby.sent() == [] and lobby.prompt == "The ace in your hand must be played before you discard."
    await lobby.press("a 1")
    assert lobby.sent() == ["AS c1"]


async def test_a_wild_card_is_not_offered_for_a_barred_rank(lobby):
    await lobby.sit(wild_barred=(2,), wild_ace=False)
    await lobby.deal("payoff: 9H; hand: 7D KS; centre: 1, 3")
    assert "[s]→2" in lobby.text
    for key, rank in ("1", "a 2"), ("3", "an ace"):
        await lobby.press(f"esc s {key}")
        assert lobby.sent() == [] and "wild" in lobby.prompt and rank in lobby.prompt


@pytest.mark.parametrize(("priority", "first"), [("AS 9D AH", "AS"), ("9D AH AS", "AH")])
async def test_equal_cards_lie_in_their_secret_order_and_a_hint_takes_the_first(seated, priority, first):
    await seated.deal("payoff: 2H / QD; hand: AH 9D AS", priority)
    await seated.press("h")
    await seated.finish_thinking()
    await seated.press("1")
    assert seated.sent() == [f"{first} c1"]
