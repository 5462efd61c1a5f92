"""Words that are typed or pasted at the screen, which takes them for keys, do nothing that cannot be taken back."""

import random

import pytest

from p2pspite.peer.notices import NotLetInYet
from p2pspite.store.settings import LAYOUTS
from p2pspite.ui.keyboards import label, using
from tests.ui.chatter import WORDS
from tests.ui.screen.harness import OPPONENT, Dialogue

LAST_CARD = "payoff: AH / QD QC; hand: 9D"


async def in_the_lobby(table):
    await table.listen(("192.168.1.5", "lan"))


async def arranging(table):
    await in_the_lobby(table)
    await table.gather("Ann", "Bob", None, None)


async def holding(table):
    await in_the_lobby(table)
    await table.gather("Ann", "Bob", "Hal", computers=(2,), held=True)


async def as_a_guest(table):
    await table.gather("Ann", "Bob", None, seat=1)


async def at_the_door(table):
    await dialling(table)
    await table.notice(NotLetInYet())


async def watching(table):
    await table.sit(seat=None)
    await table.come_late("hand: 9D / 8C", "9D s1")


async def after_a_play(table):
    await to_move(table)
    await table.move("a 1")


async def with_a_play_on_its_way(table):
    await to_move(table)
    await table.press("a 1")


async def hinted(table):
    await to_move(table)
    await table.press("h")
    await table.finish_thinking()


async def doubted(table):
    await to_move(table)
    for key in "f6":
        await table.click(table.place(key))
    assert "You could still play" in table.text


async def with_a_partner(table):
    await table.sit(players=4, packs=4, partners=True)
    await table.deal("payoff: 9H / QD / AH 2H; hand: 7D; sides: / / AS, 2S, 3S, 4S")


async def dialling(table):
    await table.link("connecting")


async def shuffling(table):
    await table.sit()
    await table.start()


async def to_move(table):
    await table.sit()
    await table.deal("payoff: AH 8H / QD QC; hand: AS AD AC 7D KC / 9C; sides: AH, 8S")


async def with_nothing_to_play(table):
    await table.sit()
    await table.deal("payoff: 9H; hand: 5S 6S 7S 8S 9S")


async def waiting(table):
    await to_move(table)
    await table.move("f 8")


async def cut_off(table):
    await to_move(table)
    await table.link("lost")


async def asked_for_a_seat(table):
    await arranging(table)
    await table.asked_by("Mum")


async def asked_to_watch(table):
    await to_move(table)
    await table.asked_by("Mum", to_watch=True)


async def left_waiting(table):
    await waiting(table)
    await table.link("left", cause="quit")


async def auditing(table):
    await to_move(table)
    await table.resign(OPPONENT)


async def closing(table):
    await auditing(table)
    await table.audit()


async def between_games(table):
    await table.sit(match_to=10)
    await table.deal(LAST_CARD)
    await table.move("p 1")
    await table.audit()
    await table.deal()


async def watching_a_bot(table):
    await table.sit(by_bot=True)
    await table.deal()


async def learning(table):
    await table.teach()


# Each state, with the keys that lead on to a card that is up, a sheet or a question. They are QWERTY's.
STATES = {
    in_the_lobby: ["", "c"],
    arranging: ["", "1", "2", "h", "1 x", "2 a"],
    holding: ["", "h", "2", "2 x"],
    to_move: ["", "a", "p", "z", "right", "right right enter", "a right", "?", "l", "i", "k", "r", "q"],
    after_a_play: ["", "u"],
    hinted: ["h"],
    closing: ["", "r", "w", "q", "l"],
    between_games: ["", "n"],
    learning: ["", "h", "q"],
    asked_for_a_seat: ["", "1"],
    asked_to_watch: ["", "a"],
    left_waiting: ["", "q", "q x"],
    watching: ["", "q"],
    **{reach: [""] for reach in (dialling, at_the_door, as_a_guest, shuffling, with_a_partner, with_nothing_to_play)},
    **{reach: [""] for reach in (with_a_play_on_its_way, doubted, waiting, cut_off, auditing, watching_a_bot)},
}


async def say(window, word, rng):
    """In any case, in any way, and with no Enter, one or two."""
    text = rng.choice([str, str, str.upper, str.capitalize])(word) + rng.choice(["", "\n", "\n\n"])
    if (way := rng.choice([window.paste, window.paste_unbracketed, window.paste_unbracketed, None])) is not None:
        await way(text)
    elif hasattr(window, "write"):
        await window.write(text, (rng.choice([0, 0.05, 0.3, 1, 10]) for _ in text))
    else:
        await window.type(text)
    return text


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("reach", STATES)
async def test_no_word_does_what_cannot_be_taken_back(open_table, monkeypatch, reach, layout):
    rng, written, current = random.Random(f"{reach.__name__} {layout}"), [], ["qwerty"]

    async def look_back(interface, way, *_):
        written.extend([way] * (way == "share"))
        await interface.read("", [("", ["A page"])])

    monkeypatch.setattr("p2pspite.ui.screen.interface.look_back", look_back)
    with using(lambda: current[0]):
        table = await open_table()
        await reach(table)
        table.sent()
        model = table.model
        before, current[0] = (model.view, model.started, model.result), layout
        table.stop_drawing()
        for keys in STATES[reach]:
            for word in WORDS if not keys else rng.sample(WORDS, 30):
                if keys:
                    await table.press(
                        "esc esc " + " ".join(label(key) if key in "aqz" else key for key in keys.split())
                    )
                text = await say(table, word, rng)
                assert (table.sent(), written, table.clipboard) == ([], [], None), (keys, text)
                assert (model.view, model.started, model.result) == before, (keys, text)
        if reach is with_a_play_on_its_way:
            await table.accept()
            assert table.sent() == []


@pytest.mark.parametrize("layout", LAYOUTS)
async def test_no_word_ends_a_replay_or_answers_a_menu(finished, layout):
    rng = random.Random(layout)
    with using(lambda: layout):
        for window in (await Dialogue.replay(finished.record()), await Dialogue.menu("Which?", ["one", "two"])):
            window.stop_drawing()
            for word in WORDS:
                await window.press("home")
                text = await say(window, word, rng)
                assert not window.is_closed, text


async def test_a_word_says_how_to_chat_and_the_next_move_does_not_wait(table):
    await table.type("gg, well\ne")
    assert "[Tab] begins chat" in table.prompt and "put it back" not in table.keys
    await table.type("a1")
    assert table.sent() == ["AS c1"]


async def test_keys_that_a_slow_link_bunches_up_still_count(table):
    await table.paste_unbracketed("g6\thello\n")
    assert table.sent() == ["JC s1", "say hello"]
