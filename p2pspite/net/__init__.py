"""The link between two peers: addresses, sockets, TLS, framing, the handshake and discovery. See protocol.md."""

DEFAULT_PORT = 21104
RELAYED = "relay"  # the origin of every caller who comes through one
