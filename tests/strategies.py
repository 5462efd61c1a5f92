"""Inputs for the property tests."""

from hypothesis import strategies as st

from p2pspite.game.moves import PAY_OFF, Centre, Move, Side
from p2pspite.game.rules import Rules

any_rules = st.builds(
    Rules,
    payoff=st.integers(5, 30),
    centre_stacks=st.integers(3, 4),
    completed=st.sampled_from(["under", "into"]),
    jokers=st.booleans(),
    wild_ace=st.booleans(),
    forced_aces=st.booleans(),
    stock_out=st.sampled_from(["draw", "fewest"]),
    undo=st.booleans(),
)


def every_move(view):
    """Legal or not, with one stack too many of each kind."""
    sides = [Side(index) for index in range(5)]
    targets = [*sides, *(Centre(index) for index in range(5))]
    return [Move(source, target) for source in (PAY_OFF, *view.hand, *sides) for target in targets]


@st.composite
def mutations(draw, originals):
    """One of `originals` with a few stretches replaced, inserted or cut."""
    data = originals[draw(st.integers(0, len(originals) - 1))]
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, min(len(data), 80)) | st.integers(0, len(data)))
        fresh = draw(st.binary(max_size=5) if isinstance(data, bytes) else st.text(max_size=3))
        data = data[:at] + fresh + data[at + draw(st.sampled_from([0, 1, len(fresh), 40])) :]
    return data
