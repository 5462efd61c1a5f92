"""The deterministic engine: rules, table, moves, notation and views. It imports nothing else of ours."""
