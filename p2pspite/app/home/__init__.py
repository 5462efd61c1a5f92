"""`p2pspite` alone: the home screen, and all that it leads to.

Each page is a `ui.forms.Form` and a loop around it, so the screen and plain mode share one flow. `app` holds what
the pages share, and `flow` is the menu that they all return to.
"""
