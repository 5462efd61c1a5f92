"""What we use of libraries that they do not promise to keep. scripts/checks/wheels.py tries the bounds on versions."""

import gettext
import sys

from zeroconf._engine import AsyncEngine

import p2pspite.cli.commands  # noqa: F401 (it gives click our catalogues)


def test_no_module_of_click_that_words_usage_is_left_with_the_gettext_of_the_process():
    loaded = {name: vars(module) for name, module in sys.modules.items() if name.startswith("click.")}
    left = {name for name, names in loaded.items() if gettext.gettext is names.get("_")}
    unused = {"click.decorators", "click.shell_completion", "click.utils", "click._termui_impl", "click._winconsole"}
    assert "click.core" in loaded and left <= unused


def test_zeroconf_tells_which_interfaces_it_can_send_on():
    assert AsyncEngine(None, None, []).senders == []
