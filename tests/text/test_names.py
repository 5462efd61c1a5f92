import json

import pytest

from p2pspite.peer.notices import ChatRefused, chat_refusal
from p2pspite.protocol.header import Header
from p2pspite.text.direction import unmarked
from p2pspite.text.names import told_apart
from scripts.lab.duel import Duel


@pytest.mark.parametrize(
    ("names", "shown"),
    [
        (("ann", "Bob"), ("ann", "Bob")),
        (("pi", "pi"), ("pi (host)", "pi (guest)")),
        (("pi", "PI"), ("pi (host)", "PI (guest)")),
        (("ｐｉ", "p\u200ci"), ("ｐｉ (host)", "p\u200ci (guest)")),
        (("علی", "علي"), ("علی (host)", "علي (guest)")),
        (("Ann", ""), ("Ann", " (guest)")),
        (("Ann", "pi", "Cy", "Pi"), ("Ann", "pi (guest 1)", "Cy", "Pi (guest 3)")),
        (("pi", "pi", "pi (host)"), ("pi (host)", "pi (guest 1)", "pi (host) (guest 2)")),
    ],
)
def test_only_names_that_look_alike_get_their_seat_and_none_is_changed(names, shown):
    assert tuple(map(unmarked, told_apart(names))) == shown


def test_namesakes_are_told_apart_in_all_that_is_said_of_a_record_but_not_in_its_json(home, cli):
    home.mkdir()
    (record := home / "pi.spite").write_bytes(Duel(names=("pi", "pi")).finish().record())
    replayed = cli("replay", record, "--ui", "plain", input="")
    for told in (cli("verify", record, "--explain"), cli("history"), replayed):
        lines = [line for line in told.stdout.splitlines() if not line.strip().startswith("Seat ")]
        words = " ".join(lines).replace("pi (host)", "HOST").replace("pi (guest)", "GUEST").replace("'s", "").split()
        assert {"HOST", "GUEST"} <= {word.strip(".,:") for word in words} and not {"pi", "Pi", "pi:"} & set(words)
    assert [player["name"] for player in json.loads(cli("export", record).stdout)["players"]] == ["pi", "pi"]


def test_a_mark_of_direction_vanishes_from_a_name_that_is_shown_but_not_from_what_is_hashed():
    plain, marked = (Duel(names=(name, "Bob")).header for name in ("علی", "علی\u200f"))
    decoded = Header.decode(marked.encode())
    assert decoded.names == plain.names and decoded.match_id == marked.match_id != plain.match_id


def test_chat_of_nothing_but_marks_is_empty():
    assert chat_refusal("\u200f \u200e") == ChatRefused("empty")
