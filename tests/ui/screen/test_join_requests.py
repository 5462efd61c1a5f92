"""A host's answer to whoever asks to come in."""

import pytest

YES, NO = "AnswerRequest 1 True", "AnswerRequest 1 False"


@pytest.fixture
async def hosting(lobby):
    await lobby.listen(("192.168.1.5", "lan"))
    await lobby.gather("Ann", None)
    return lobby


@pytest.fixture
async def asked(table):
    await table.asked_by("Mum", to_watch=True)
    return table


@pytest.mark.parametrize(("key", "label", "answer"), [("0", "[0] let in", YES), ("9", "[9] turn away", NO)])
async def test_a_request_is_shown_and_one_key_or_a_click_answers_it(hosting, key, label, answer):
    await hosting.press("b b")
    await hosting.asked_by("Mum")
    assert hosting.prompt == 'Somebody new, at 192.168.1.7, asks to play as "Mum".' and hosting.rings == 1
    await hosting.press(f"{key} {key}")
    assert hosting.sent() == [answer] and "Mum" not in hosting.text and not hosting.takes_mouse
    await hosting.asked_by("Mum")
    assert hosting.takes_mouse
    await hosting.click(hosting.find(label))
    assert hosting.sent() == [answer]


async def test_the_oldest_request_is_answered_first_and_one_that_has_gone_is_not(hosting):
    await hosting.asked_by("Mum", "Eve", was_turned_away=True)
    assert hosting.prompt == 'Somebody you turned away, at 192.168.1.7, asks to play as "Mum". (+1)'
    await hosting.press("0 0 0")
    assert hosting.sent() == [YES] and hosting.prompt.endswith('"Eve".')
    await hosting.asked_by()
    await hosting.press("0")
    await hosting.wait(60)
    assert hosting.sent() == [] and "let in" not in hosting.keys and "firewall" not in hosting.text


async def test_the_longest_request_leaves_room_for_the_turn(table):
    address = "fd12:1234:5678:9abc:def0:1234:5678:9abc"
    await table.asked_by("語" * 20, address=address, to_watch=True, was_turned_away=True)
    assert "Play a marked card" in table.lines[-4] and address in table.lines[-3] and table.prompt.endswith('…".')


@pytest.mark.parametrize(
    ("keys", "moves"),
    [
        ("a 1", ["AS c1"]),
        ("g 9", ["JC s4"]),
        ("g 9 9", ["JC s4"]),
        ("g 0", []),
        ("1 0", []),
        ("e 9", []),
        ("right enter 0", []),
        ("u 0", []),
        ("backspace 0", []),
        ("r 0", []),
        ("q 0", ["quit"]),
        ("a 1 g 9", ["AS c1"]),
        ("a 1 right enter 9", ["AS c1"]),
        ("tab 0 9 enter", ["say 09"]),
    ],
)
async def test_no_digit_that_was_meant_for_something_else_answers(asked, keys, moves):
    await asked.press(keys)
    assert asked.sent() == moves and "Mum" in asked.text


async def test_a_pasted_digit_is_no_answer(asked):
    await asked.paste("0")
    assert asked.sent() == []


@pytest.mark.parametrize("keys", ["0", "a esc 0"])
async def test_a_watcher_is_let_in_during_play(asked, keys):
    await asked.move("a 1")
    assert 'asks to watch as "Mum"' in asked.prompt and "[0] let in" in asked.keys
    await asked.press(keys)
    assert asked.sent() == ["AS c1", YES]


async def test_a_digit_in_a_sentence_answers_nothing_until_escape(asked):
    await asked.type("be home by 10:00")
    assert asked.sent() == [] and "give it again" in asked.text
    await asked.press("esc 0")
    assert asked.sent() == [YES]
