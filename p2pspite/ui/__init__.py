"""Three faces of the player interface: the full screen, plain lines and JSON lines."""
