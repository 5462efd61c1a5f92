"""Forms as questions."""

import os
from dataclasses import replace

import pytest
import trio
import trio.testing

from p2pspite.app.forms import QUIT, Action, Choice, Form, InputEnded, Text, switch
from p2pspite.store.settings import Display
from p2pspite.ui.plain import interface
from p2pspite.ui.plain.interface import PlainInterface
from tests.ui.typist import Typist


class Asked:
    def __init__(self, nursery, capsys):
        self._nursery, self._capsys = nursery, capsys
        self._console = Typist()
        self.interface, self.answers = PlainInterface(self._console, Display()), []

    async def ask(self, form, at=""):
        async def ask():
            try:
                self.answers.append(await self.interface.ask(form, at))
            except InputEnded:
                self.answers.append(InputEnded)

        self._nursery.start_soon(ask)
        return await self.heard()

    async def type(self, line):
        self._console.type(line)
        return await self.heard()

    async def heard(self):
        await trio.testing.wait_all_tasks_blocked()
        return self._capsys.readouterr().out.replace(os.linesep, "\n")


@pytest.fixture
async def asked(nursery, capsys):
    return Asked(nursery, capsys)


def actions(*keys):
    return [Action(key, key.title(), f"About {key}.") for key in keys]


@pytest.mark.parametrize(("line", "answer"), [("", "b"), ("۱", "a"), (" Back", None), ("q", None), (None, InputEnded)])
async def test_a_line_answers_or_goes_back(asked, line, answer):
    assert "Title\n1. A\n2. B\n" in await asked.ask(lambda: Form("Title", actions("a", "b")), at="b")
    await asked.type(line)
    assert asked.answers == [answer]


async def test_the_last_form_has_no_way_back_and_explains_itself(asked):
    await asked.ask(lambda: Form("Title", actions("a", QUIT)))
    assert "not one of the choices" in await asked.type("back")
    assert "1. A (About a.)" in await asked.type("help")
    await asked.type("quit")
    assert asked.answers == [QUIT]


async def test_a_row_that_turns_up_is_read_out_and_no_number_changes_unsaid(asked):
    rows = actions("b", "c")
    await asked.ask(lambda: Form("Title", rows))
    rows[:] = [Action("a", "A\x1b[2J"), rows[1]]
    asked.interface.refresh()
    heard = await asked.heard()
    assert heard.startswith("\n3. A") and "\x1b" not in heard
    assert "no longer there" in await asked.type("1")
    await asked.type("2")
    assert asked.answers == ["c"]


async def test_after_a_change_only_that_is_said_with_what_it_makes_wrong(asked):
    values = [5]

    def form():
        row = Choice("n", "Cards", "How many.", values[-1], {5: "5"}, values.append, range(5, 31))
        return Form("Title", [*actions("a"), row], problem="Too many." * (values[-1] > 20))

    await asked.ask(form)
    assert "How many." in await asked.type("2")
    assert "from 5 to 30" in await asked.type("31")
    assert (await asked.type("30")).startswith("2. Cards: 30\nToo many.\nType a number") and values == [5, 30]


async def test_a_text_is_kept_cleared_or_typed_straight_in_and_a_secret_is_not_read_out(asked):
    texts = ["plum"]
    row = Text("t", "Word", "", "", texts.append, secret=True)
    assert "1. Word: ****" in await asked.ask(lambda: Form("Title", [replace(row, value=texts[-1])], catch_all="t"))
    for line in ("1", "", "1", "-", "10.0.0.1"):
        assert "plum" not in await asked.type(line)
    assert (texts, asked.answers) == (["plum", "", "10.0.0.1"], ["t"])


async def test_a_long_wait_can_be_given_up(asked, monkeypatch):
    monkeypatch.setattr(interface, "PATIENCE_SECONDS", 0)
    assert "Calling\nType back to stop" in await asked.ask(lambda: Form("Title", (), busy="Calling"))
    await asked.type("back")
    assert asked.answers == [None]


async def test_words_are_understood_with_another_script_switched_on(asked):
    values = [False]
    await asked.ask(lambda: Form("Title", [switch("j", "Jokers", "Wild cards.", values[-1], values.append)]))
    assert "(Wild cards.)" in await asked.type("اثمح")  # help
    for line in ("1", "нуы", "ифсл"):  # yes, back
        await asked.type(line)
    assert (values, asked.answers) == ([False, True], [None])
