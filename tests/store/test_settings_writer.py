import os
import stat
import sys

import pytest

from p2pspite.store import settings_file
from p2pspite.store.settings import BadSettings
from p2pspite.store.settings_file import save

BY_HAND = """\
# Mine; do not touch
name = 'Ann'   # as on the fridge

[rules]
center-stacks = 4  # Grandma's way
jokers = true # the kids like them

# The laptop is old
[display]
color = false # really
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_only_what_is_changed_changes(tmp_path, encoding, ending):
    (path := tmp_path / "settings.toml").write_bytes(BY_HAND.replace("\n", ending).encode(encoding))
    changes = {("", "name"): "Ann", ("rules", "centre_stacks"): 5, ("rules", "jokers"): False, ("rules", "bonus"): 3}
    save(path, changes | {("display", "colour"): True, ("display", "bell"): False})
    expected = BY_HAND.replace("= 4", "= 5").replace("false", "true") + "bell = false\n"
    expected = expected.replace("true # the kids like them\n", "false # the kids like them\nbonus = 3\n")
    assert path.read_bytes() == expected.replace("\n", ending).encode(encoding)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", 'name = "Cy"\n\n[rules]\njokers = true\n\n[display]\nascii = true\n'),
        ("# only this", 'name = "Cy"\n# only this\n\n[rules]\njokers = true\n\n[display]\nascii = true\n'),
        (
            "# Looks\n[display] # mine\n# Ours\n\n[rules]",
            'name = "Cy"\n# Looks\n[display] # mine\nascii = true\n# Ours\n\n[rules]\njokers = true\n',
        ),
        (
            'rules = "quick" # short\n\n# Looks\n[display]\nbell = true\n# The end\n',
            'rules.set = "quick" # short\nname = "Cy"\nrules.jokers = true\n\n'
            "# Looks\n[display]\nbell = true\nascii = true\n# The end\n",
        ),
        (
            "rules.jokers = false # a\nname = 'Al' # b\nrules.undo = true # c\ndisplay.bell = true # d",
            'rules.jokers = true # a\nname = "Cy" # b\nrules.undo = true # c\ndisplay.bell = true # d\n'
            "display.ascii = true\n",
        ),
    ],
)
def test_a_setting_follows_the_last_of_its_section_and_parts_no_comment_from_its_line(tmp_path, before, after):
    (path := tmp_path / "settings.toml").write_text(before)
    save(path, {("", "name"): "Cy", ("rules", "jokers"): True, ("display", "ascii"): True})
    assert path.read_text().replace("'", '"') == after


@pytest.mark.parametrize("table", ["{bell = false}", "{ bell = false }", "{ bell = false, ascii = false }"])
def test_settings_are_added_to_inline_tables(tmp_path, table):
    """tomlkit 0.15.0 leaves out a comma."""
    (path := tmp_path / "settings.toml").write_text(f"display = {table} # looks\nrules = {{}} # ours\n")
    save(path, {("display", "ascii"): True, ("display", "pace"): 0.3, ("rules", "payoffs"): [9, 8]})
    after = settings_file.load(path)
    assert (after.display.bell, after.display.ascii, after.pace, after.rules.payoffs) == (False, True, 0.3, (9, 8))
    assert [line.partition("#")[2] for line in path.read_text().splitlines()] == [" looks", " ours"]


def test_the_comments_inside_a_list_are_kept(tmp_path):
    (path := tmp_path / "settings.toml").write_text("[rules]\npayoffs = [\n  20, # Ann\n  12, # Bob\n]\nundo = true\n")
    save(path, {("rules", "payoffs"): [20, 10]})
    expected = "[rules]\n# payoffs = [\n#   20, # Ann\n#   12, # Bob\n# ]\npayoffs = [20, 10]\nundo = true\n"
    assert path.read_text() == expected


def test_the_file_and_its_folder_are_made_and_any_name_can_be_saved(tmp_path):
    save(path := tmp_path / "new" / "settings.toml", {("", "name"): 'آن "x" \\ # ='})
    assert settings_file.load(path).name == 'آن "x" \\ # ='


@pytest.mark.skipif(sys.platform == "win32", reason="modes")
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_the_mode_stays_whatever_the_umask(tmp_path, mode):
    (path := tmp_path / "settings.toml").touch()
    path.chmod(mode)
    umask = os.umask(0o077)
    try:
        save(path, {("", "name"): "Ann"})
    finally:
        os.umask(umask)
    assert stat.S_IMODE(path.stat().st_mode) == mode


@pytest.mark.parametrize(("before", "payoff"), [("name = Ann", 9), ("name = 'Ann'", 99)])
def test_a_file_that_is_or_would_be_wrong_is_left_alone(tmp_path, before, payoff):
    (path := tmp_path / "settings.toml").write_text(before)
    with pytest.raises(BadSettings):
        save(path, {("rules", "payoff"): payoff})
    assert path.read_text() == before


@pytest.mark.skipif(sys.platform == "win32", reason="symbolic links")
def test_a_link_stays_a_link(tmp_path):
    (real := tmp_path / "real.toml").write_text("# kept\n")
    (path := tmp_path / "settings.toml").symlink_to(real)
    save(path, {("", "name"): "Ann"})
    assert path.is_symlink() and settings_file.load(real).name == "Ann"
