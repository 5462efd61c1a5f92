"""`normal`: sees its own chains, keeps its side stacks in order, and leaves nothing obvious. It counts no cards."""

WEIGHTS = {
    "hand wild": 0.25,
    "side card": -0.02,
    "side depth 0": 0.01,
    "side step 0": 0.03,
    "side step 1": 0.03,
    "side step 2": 0.01,
    "side blocked": -0.02,
    "side wild buried": -0.1,
    **{f"discard hand {size}": -0.03 * size for size in range(5)},
    **{f"payoff hand {size}": -0.03 * size for size in range(6)},
    "refill hand 0": 0.1,
    "their gap 0": -0.5,
    "their gap 1": -0.2,
}
