"""The home screen, and all that it leads to. A command enters the same flow at one of its steps.

Each page is a `Form` and a loop around it, so the screen and plain mode share one flow. They all return to
`menu`.
"""
