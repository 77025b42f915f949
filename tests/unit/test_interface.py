"""What a release offered keeps working."""

from pathlib import Path

from support.interface import interface, promises

PINNED = Path(__file__).parents[1] / "cases" / "released" / "interface.txt"


def test_the_public_interface_only_grows():
    pinned, offered = promises(PINNED.read_text().splitlines()), promises(interface())

    assert sorted(pinned - offered) == [], "programs rely on these"
    assert sorted(offered - pinned) == [], "if these are public for good, pin what tests/support/interface.py prints"
