import random

import pytest

from p2pspite.net import relay
from p2pspite.net.addresses import Address, is_loopback
from p2pspite.net.codes import BadCode, Code, read_code

CODE = Code("482109375", "562104")


@pytest.mark.parametrize(
    "text",
    [
        "4821-0937-5562-1043",
        "4821093755621043",
        " 4821 0937\u00a05562\t1043\n",
        "4821\u20130937\u20115562\u22121043",
        "\u2066۴۸۲۱-۰۹۳۷-۵۵۶۲-۱۰۴۳\u2069",
        "٤٨٢١ ٠٩٣٧ ５５６２ １０４３",
        '"4821-0937-5562-1043"',
        "4821.0937.5562.1043.",
    ],
)
def test_a_code_is_read_however_it_is_written(text):
    assert read_code(text) == CODE and str(CODE) == "4821-0937-5562-1043"


@pytest.mark.parametrize(
    "text", ["192.168.100.100", "192.168.1.5:21104", "laptop-2", "2001:db8::1", "ip-192-168-100-100", ""]
)
def test_an_address_is_no_code(text):
    assert read_code(text) is None


@pytest.mark.parametrize("text", ["4821-0937", "4821-0937-5562-1O43", "4821-0937-5562-1048."])
def test_what_is_nearly_a_code_is_never_looked_up_as_a_name(text):
    with pytest.raises(BadCode):
        relay.destination(text, lambda: relay.PUBLIC)


@pytest.mark.parametrize(
    ("message", "named"),
    [
        ("At 8! Run: p2pspite join {} See you, Ann", "usual"),
        ("The code is {}.", "usual"),
        ("p2pspite join {} --relay box:4001See you at 8", "box"),
        ('p2pspite join {} --relay "[::1]:4001".', "::1"),
        ("{} --relay box.", "box"),
    ],
)
def test_a_code_and_its_relay_are_found_in_a_message(message, named):
    found = relay.destination(message.format(CODE), lambda: Address("usual", 4001))
    assert found == (Address(named, 4001, CODE.place), CODE.secret)


def test_any_wrong_digit_swap_of_neighbours_or_lost_digit_is_caught():
    chance = random.Random(1)
    for _ in range(40):
        digits = str(Code(f"{chance.randrange(10**9):09}", f"{chance.randrange(10**6):06}")).replace("-", "")
        slips = {digits[:at] + other + digits[at + 1 :] for at in range(16) for other in ["", *"0123456789"]}
        slips |= {digits[:at] + digits[at + 1] + digits[at] + digits[at + 2 :] for at in range(15)}
        for slip in slips - {digits}:
            with pytest.raises(BadCode):
                read_code(slip)


def test_no_test_can_reach_the_public_relay(monkeypatch):
    assert is_loopback(relay.parse_relay(None).host)
    monkeypatch.delenv("P2PSPITE_RELAY")
    assert relay.parse_relay(None) == relay.PUBLIC


@pytest.mark.parametrize("text", ["box", "box:4001", "tcp:box:4001"])
def test_a_relay_is_named_as_magic_wormhole_names_it_too(text):
    assert relay.parse_relay(text) == Address("box", 4001)
