"""What is said only in a browser, or of one."""

from .language import _


def before_the_table() -> dict[str, str]:
    """By their names in live.html."""
    return {
        "game": _("Spite and Malice"),
        "connecting": _("Setting the table…"),
        "lost": _("The connection is lost, and no move with it. This page keeps trying: check the Wi-Fi."),
        "missing": _("This address has no key. Scan the code on the laptop's screen, or open the whole link."),
        "refused": _(
            "This link does not open a seat: it is mistyped, has been used, or is for another table. "
            "Ask for a new link on the laptop."
        ),
        "no_script": _("The table needs JavaScript. Turn it on for this page, or use another browser."),
    }


def words() -> dict[str, str]:
    """Those that the script puts on its own buttons."""
    return {
        "close": _("Close"),
        "submit": _("OK"),
        "save": _("Save the page"),
        "code": _("A QR code of the link"),
        "copy": _("Copy the invitation"),
        "copied": _("Copied."),
    }


def how_to_move() -> list[str]:
    return [
        _("Tap a card and then its place, or drag it there. A second tap on a card plays it to the centre."),
        _("A card with a green edge fits in the centre. To see all of a stack, tap it, or press it for a moment."),
        _("On a keyboard, a card's letter picks it up, and a place's digit puts it down. Tab and Enter work too."),
    ]


def opened(link: str) -> list[str]:
    return [
        _("The game is in your browser, at:"),
        f"  {link}",
        _("That link works once. For a new one, press Enter. To stop the program, press Ctrl-C."),
    ]
