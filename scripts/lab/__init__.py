"""Apparatus that the tests and the scripts share."""

import os

os.environ["LANGUAGE"] = "en"  # they all read what the program prints, whatever the machine's locale is

import os

# Whatever is started from here, by a test or a script, can never dial the public relay.
NO_RELAY = {"P2PSPITE_RELAY": "127.0.0.1:1"}
os.environ |= NO_RELAY
