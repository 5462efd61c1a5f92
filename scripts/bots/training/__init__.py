"""The simulator in C on which `expert` is trained."""
