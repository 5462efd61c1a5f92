"""--phone, --person and a stand-in, as a script and a terminal meet them."""

import re
import sys

import pytest

SOLO = ("play", "--name", "Ann", "--bind", "127.0.0.1")
on_a_terminal = pytest.mark.skipif(sys.platform == "win32", reason="a pseudo-terminal")


@pytest.mark.parametrize(
    "arguments",
    [
        "play --players 2 --phone A --person B",
        "play --phone A --phone B --phone C --person D",
        "host --bind 127.0.0.1 --phone A --phone B --computer easy --computer easy",
        "join 127.0.0.1:1 --phone A --phone B --phone C --phone D",
    ],
)
def test_more_people_than_seats_is_wrong_usage(cli, arguments):
    result = cli(*arguments.split())
    assert result.exit_code == 2 and "A table takes up to 4" in result.stderr


@pytest.mark.slow
def test_people_sit_in_the_order_given_and_each_phone_has_its_link(home, start):
    ann = start(home, *SOLO, "--phone", "Bob", "--person", "Cy", "--phone", "Di")
    assert ann.next("seated")["names"] == ["Ann", "Bob", "Cy", "Di"] and ann.events[-1]["shared"] == [[0, 1, 2, 3]]
    assert [one["name"] for one in ann.all("phone")] == ["Bob", "Di"]
    assert len({re.fullmatch(r"http://127\.0\.0\.1:\d+/#(.{22})", one["url"])[1] for one in ann.all("phone")}) == 2


@pytest.mark.slow
def test_a_script_plays_every_seat_at_its_screen_and_hears_each_move_once(home, start, cli):
    ann, made = start(home, *SOLO, "--person", "Bob", "--payoff", "5"), []
    while (event := ann.next("turn", "over"))["event"] == "turn":
        made.append((event["view"]["seat"], event["legal"][0]))
        ann.send(made[-1][1])
    assert ann.finish() == 0 and event["fair"] and [(one["seat"], one["move"]) for one in ann.all("move")] == made
    assert {seat for seat, _move in made} == {0, 1} and cli("history", "--json").stdout.count('"id"') == 1


@pytest.mark.slow
def test_a_script_goes_away_and_comes_back(home, start):
    ann = start(home, *SOLO)
    ann.next("turn")
    ann.send("away")
    assert ann.next("stand-ins")["seats"] == [0] and ann.next("move")["seat"] == 0
    ann.send("back")
    assert ann.next("stand-ins")["seats"] == [] and ann.next("turn")


@pytest.mark.slow
@on_a_terminal
def test_plain_mode_leaves_no_hand_in_the_scrollback_or_the_log(home):
    from scripts.lab.console import Console

    home.mkdir()
    with Console(home, *SOLO, "--person", "Bob", "--ui", "plain", size=(200, 80)) as screen:
        for turn in range(1, 4):
            screen.wait_until(lambda: screen.output.count("press Enter") == turn)  # noqa: B023
            screen.send("log 99\rhand\rrepeat\r\r")
            screen.wait_until(lambda: screen.output.count("\x1b[?1049h") == turn and screen.output.endswith("move: "))  # noqa: B023
            rank = re.search(r"Your hand: (\w+)", screen.output.rpartition("\x1b[?1049h")[2])[1]
            screen.send(f"{rank} s1\ryes\r")
        screen.wait_until(lambda: screen.output.count("\x1b[?1049l") == 3)
    lasting = re.sub(r"(?s)\x1b\[\?1049h.*?\x1b\[2J\x1b\[\?1049l", "", screen.output)
    assert "covered" in lasting and "draws" in lasting and "Your hand:" not in lasting and "You draw" not in lasting


@pytest.mark.slow
@on_a_terminal
def test_a_terminal_that_cannot_wipe_a_hand_is_not_shared(home):
    from scripts.lab.console import Console

    home.mkdir()
    with Console(home, *SOLO, "--person", "Bob", TERM="dumb") as screen:
        assert screen.wait_for_exit() == 1 and "cannot wipe a hand" in screen.output


@pytest.mark.slow
@on_a_terminal
def test_the_screen_covers_a_hand_until_its_owner_takes_over_and_the_computer_can_stand_in(home):
    from scripts.lab.console import Console

    def faces():
        return len(re.findall("[♠♥♦♣]", "".join(screen.lines[1:20])))

    home.mkdir()
    with Console(home, *SOLO, "--person", "Bob", "--pace", "0") as screen:
        screen.wait_for("to see your hand")
        first, covered = re.search(r"(\w+): press", screen.text)[1], faces()
        screen.send("asdfg sad\r")
        screen.wait_for("to see your hand")
        screen.send("0")
        screen.wait_for_turn()
        assert faces() >= covered + 5
        screen.send("j")
        screen.wait_for("stand in for")
        screen.send("0")
        screen.wait_for(f"{'Bob' if first == 'Ann' else 'Ann'}: press")
        screen.send("l")
        screen.wait_for(f"standing in for {first}")
        assert "You " not in screen.text


@pytest.mark.slow
@on_a_terminal
def test_a_phone_that_does_not_get_through_is_explained_beside_its_code(home):
    from scripts.lab.console import Console

    home.mkdir()
    prelude = "import p2pspite.app.phones as phones; phones.FIREWALL_SECONDS = 0"
    with Console(home, *SOLO, "--phone", "Bob", prelude=prelude) as screen:
        screen.wait_for("keeps devices apart")
        link = re.search(r"http://\S+", screen.text)[0]
        assert "firewall" in screen.text and "add-port" in screen.text and "█▀▀▀▀▀█" in screen.text
        screen.send("n0")
        screen.wait_until(lambda: "http://" in screen.text and link not in screen.text)


@pytest.mark.slow
@on_a_terminal
def test_a_window_that_is_too_small_offers_the_browser(home):
    from scripts.lab.console import Console

    home.mkdir()
    with Console(home, "learn", size=(60, 20)) as screen:
        screen.wait_for("1. Open the game in your browser")
        screen.send("1\r")
        screen.wait_for("http://127.0.0.1:")
        screen.send("\x03")
        assert screen.wait_for_exit() == 0


@pytest.mark.slow
def test_a_game_without_a_browser_loads_no_server(home, start):
    listing = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    ann = start(home, *SOLO, prelude=listing)
    ann.next("turn")
    ann.send("quit")
    assert ann.finish() == 0 and "trio" in ann.errors.split() and not {"hypercorn", "segno"} & set(ann.errors.split())
