"""Runs one seat under trio: joins a player, the link, the store and the protocol."""
