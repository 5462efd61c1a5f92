"""The manual against the program."""

import re
import shlex
from dataclasses import fields
from pathlib import Path

import pytest

from p2pspite.cli.commands import program
from p2pspite.game.rules import RULE_KEYS
from p2pspite.protocol import entries, messages
from p2pspite.store import settings_file
from scripts.lab.process import finish

ROOT = Path(__file__).parents[1]
PAGES = {
    path: path.read_text("utf-8") for path in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("scripts/*.md"))
}
STRUCTURE = r"\[((?:[^][]|\[[^][]*\])*)\]"  # as protocol.md writes one


def test_the_readmes_commands_host_join_and_verify_a_game(tmp_path, home, start, cli):
    """Those that play and install are run by scripts/checks/install.py, and `scripts/test` is what runs this."""
    readme = PAGES[ROOT / "README.md"]
    testing = shlex.split(re.findall(r"```sh\n(.*?)```", readme, re.DOTALL)[0].splitlines()[1], comments=True)
    hosting, joining, *_, verifying = map(
        shlex.split, re.findall(r"`(p2pspite (?:host|join|verify)[^`]*)`", readme)[:5]
    )
    unattended = ("--bot", "easy")
    host = start(tmp_path / "host", *hosting[1:], "--bind", "127.0.0.1", "--port", "0", "--payoff", "5", *unattended)
    guest = start(home, *joining[1:-1], f"127.0.0.1:{host.next('listening')['port']}", *unattended)
    assert finish(host, guest) == [0, 0] and cli(*verifying[1:]).exit_code == 0
    assert f"\n{testing[0]} " in (ROOT / ".ci" / "run").read_text()


def test_every_command_in_the_manual_and_the_help_is_one_that_parses(cli):
    """In a page, only code counts, since a sentence may begin with the program's name."""
    code = [piece for page in PAGES.values() for _, piece in re.findall(r"(```|`)(.*?)\1", page, re.DOTALL)]
    texts = [*code, cli("--help").stdout, *(cli(name, "--help").stdout for name in program().commands)]
    lines = [
        line for text in texts for line in re.findall(r"(?:^ *|`)p2pspite ([a-z]+(?: [^ `\n]+)*)", text, re.MULTILINE)
    ]
    assert len(lines) > 40
    for line in lines:
        name, *arguments = shlex.split(line.partition(" >")[0], comments=True)
        program().commands[name].make_context(name, arguments)


def test_the_example_settings_are_sound():
    example = PAGES[ROOT / "docs" / "house-rules.md"].split("```toml\n")[1].split("```")[0]
    assert settings_file.parse(example.encode()).rules.match_to == 50


def count_fields(listed):
    """Of the inside of a STRUCTURE. A nested array is one field."""
    return len(re.sub(r"\[[^][]*\]", "", listed).split(",")) if listed else 0


def test_the_protocol_gives_every_message_with_all_its_fields():
    link = PAGES[ROOT / "protocol.md"].split("## 8. ")[1].split("## 10. ")[0]
    given, kinds = dict(re.findall(rf"`([a-z-]+) {STRUCTURE}", link)), messages.KINDS
    assert {kind: count_fields(given[kind]) for kind in given} == {kind: len(fields(kinds[kind])) for kind in kinds}


def test_the_protocol_gives_every_entry_with_all_its_fields():
    given = re.findall(rf"^\| `([a-z]+)` \| `{STRUCTURE}` \|", PAGES[ROOT / "protocol.md"], re.MULTILINE)
    assert {kind: count_fields(listed) for kind, listed in given} == {
        kind: len(fields(entry)) for kind, entry in entries.KINDS.items()
    }


def test_every_house_rule_is_in_the_manual_and_the_protocol():
    for key in RULE_KEYS:
        assert f"| `{key}` |" in PAGES[ROOT / "docs" / "house-rules.md"]
        assert f"`{key}`" in PAGES[ROOT / "protocol.md"].split("## 3. The header")[1].split("\n### ")[0]


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = (page.parent / target).resolve() if target else page
        assert path.exists(), target
        headings = re.findall(r"^#+ (.*)", PAGES.get(path, ""), re.MULTILINE)
        assert anchor in ("", *(re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings))
