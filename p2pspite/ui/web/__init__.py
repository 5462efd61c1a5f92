"""What a browser shows: a match as one HTML file, which needs no network and no p2pspite, and the `live` table."""

from importlib import resources
from pathlib import Path

from p2pspite.app.after_match import unless_cancelled
from p2pspite.protocol.printable import printable
from p2pspite.tasks import in_thread
from p2pspite.text.language import _


def read(name: str) -> str:
    """With plain newlines whatever a checkout has made of them, as a browser has when it takes a hash."""
    return resources.files(__package__).joinpath(name).read_text(encoding="utf-8")


async def share_here(record: Path) -> list[str]:
    """Write the page into the working folder. Gives what to say of it."""
    from .shared_page import make_page

    page = await in_thread(make_page, record, [unless_cancelled])
    path = await in_thread(page.save, Path())
    return [_("The page is {path}").format(path=printable(str(path))), *page.about]
