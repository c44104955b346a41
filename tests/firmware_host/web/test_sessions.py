import asyncio

import pytest
from msgspec.structs import replace
from starlette.exceptions import HTTPException

from firmware_host.web import staff
from firmware_host.web.sessions import SESSION_SECONDS, Sessions
from firmware_host.web.staff import Member, Password, changing_roster

RIGHT, WRONG = "rien ne va plus", "le jeu est fait"


class Harness:
    """The sessions, on a clock of their own."""

    def __init__(self, folder):
        self.now = 0.0
        self.sessions = Sessions(folder, lambda: self.now)
        self.runner = asyncio.Runner()

    def attempt(self, *attempts):
        """The status of each attempt, all made at once."""

        async def one(name, password, address):
            try:
                return await self.sessions.check(name, password, address) and 200
            except HTTPException as refusal:
                return refusal.status_code

        async def together():
            return await asyncio.gather(*(one(*attempt) for attempt in attempts))

        return self.runner.run(together())


@pytest.fixture
def member(tmp_path, monkeypatch):
    monkeypatch.setattr(staff, "_COST", 4)
    with changing_roster(tmp_path) as roster:
        roster.staff.append(Member(name="Élève", role="croupier", password=Password.of(RIGHT)))
    return roster.staff[0]


@pytest.fixture
def harness(tmp_path, member):
    harness = Harness(tmp_path)
    with harness.runner:
        yield harness


def test_a_name_is_known_however_a_tablet_spells_it(harness):
    names = ["Élève", " élève ", "E\u0301le\u0300ve", "Eleve"]
    assert harness.attempt(*((name, RIGHT, "here") for name in names)) == [200, 200, 200, 401]


def test_guesses_made_together_are_limited_for_a_minute(harness):
    assert harness.attempt(*[("Élève", WRONG, "here")] * 8) == [401] * 5 + [429] * 3
    harness.now = 59
    assert harness.attempt(("Élève", RIGHT, "here"), ("Élève", RIGHT, "there")) == [429, 200]
    harness.now = 60
    assert harness.attempt(("Élève", RIGHT, "here")) == [200]


def test_one_persons_guesses_leave_the_tablet_to_the_next_but_many_names_do_not(harness):
    assert harness.attempt(*[("Other", WRONG, "here")] * 6)[-1] == 429
    assert harness.attempt(("Élève", RIGHT, "here")) == [200]
    assert harness.attempt(*((f"{n}", WRONG, "here") for n in range(16))) == [401] * 15 + [429]


def test_guesses_at_one_name_are_limited_from_wherever_they_come(harness):
    assert harness.attempt(*(("élève", WRONG, f"at {n}") for n in range(21))) == [401] * 20 + [429]


def test_right_passwords_are_not_limited(harness):
    assert harness.attempt(*[("Élève", RIGHT, "here")] * 30) == [200] * 30


def test_a_session_runs_out(harness, member):
    key = harness.sessions.open_session(member)
    harness.now = SESSION_SECONDS - 1
    assert (harness.sessions.member_of(key), harness.sessions.member_of("")) == (member, None)
    harness.now = SESSION_SECONDS
    assert harness.sessions.member_of(key) is None


@pytest.mark.parametrize("change", ["role", "password"])
def test_any_change_to_a_member_ends_their_session(tmp_path, harness, member, change):
    key = harness.sessions.open_session(member)
    new = {"role": "manager", "password": Password.of(RIGHT)}[change]
    with changing_roster(tmp_path) as roster:
        roster.staff[0] = replace(member, **{change: new})
    assert harness.sessions.member_of(key) is None
