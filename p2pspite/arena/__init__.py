"""Bots, ours and outside ones, against each other on the bare engine: no cryptography, no record."""
