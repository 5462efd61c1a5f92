import pytest

from p2pspite.app.forms import Choice, Form
from p2pspite.ui.screen.pages.forms import about_line
from p2pspite.ui.screen.toolkit.form import FormInput
from p2pspite.ui.screen.toolkit.page_protocol import Key


def typed_into(numbers, keys):
    values = [20]

    def form():
        options = {number: str(number) for number in numbers}
        return Form("Rules", [Choice("payoff", "Cards", "About", values[-1], options, values.append, numbers)])

    form_input = FormInput(form)
    for key in keys.split():
        form_input.handle(Key(" " if key == "space" else key))
    [line] = about_line(form(), form_input)
    return values[-1], line.text


@pytest.mark.parametrize(
    ("keys", "value"),
    [
        ("1 2", 12),
        ("1 2 enter", 12),
        ("۱ ۲ enter enter", 12),
        ("1 2 space", 12),
        ("1 2 enter 7 enter", 7),
        ("1 3 backspace 2 enter", 12),
        ("7 backspace", 20),
        ("1 2 right", 13),
        ("enter", 21),
    ],
)
@pytest.mark.parametrize("numbers", [range(5, 31), range(51)])
async def test_the_number_that_is_typed_is_the_one_that_is_set(numbers, keys, value):
    assert typed_into(numbers, keys) == (value, "About")


@pytest.mark.parametrize("number", ["4", "35", "75", "100", "1212"])
@pytest.mark.parametrize("ending", ["", " enter"])
async def test_a_number_out_of_range_is_refused_with_the_range_and_no_part_of_it_is_set(number, ending):
    refusal = f"{number} is not a whole number from 5 to 30."
    assert typed_into(range(5, 31), " ".join(number) + ending) == (20, refusal)
