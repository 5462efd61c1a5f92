"""Spite and Malice for two to four players, with no server and a shuffle that anybody can check.

The public Python surface is `__version__` and nothing else. Programs use the command line and its JSON, which
stay compatible; the modules of this package are written to be read, and may change in any release.
"""

__all__ = ["__version__"]
__version__ = "3.0.0"
