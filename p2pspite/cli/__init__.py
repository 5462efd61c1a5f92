"""The commands, and the one boundary where errors become messages and exit codes."""

from .boundary import main

__all__ = ["main"]
