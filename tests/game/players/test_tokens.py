import pytest
from fastapi.testclient import TestClient

from game.players.tables import tokens
from game.players.tokens import MOST
from tests.game.support import PASSWORD, rows

EXPORT, TOKENS = "/api/research/export", "/api/research/tokens"


@pytest.fixture
def owner(new_player):
    return new_player().take_name("Irene").become("researcher")


@pytest.fixture
def script(app, owner):
    token = owner.post(TOKENS, {"name": "<b>nightly"})["token"]
    return TestClient(app, headers={"Authorization": f"Bearer {token}"})


def test_a_token_has_its_owners_role_and_no_more(script, owner):
    assert script.get(EXPORT).status_code == 200
    assert script.post("/api/admin/lestrade/off").status_code == 403
    owner.become("player")
    assert script.get(EXPORT).status_code == 403


def test_a_token_opens_no_account_and_makes_no_token(script):
    assert script.get("/api/me/data").status_code == 401
    assert script.post(TOKENS, json={"name": "spare"}).status_code == 403


def test_a_token_is_neither_stored_nor_shown_again(script, owner, database):
    token = script.headers["Authorization"].split()[1]
    page = owner.get("/research/tokens")
    assert "&lt;b&gt;nightly" in page and token not in page
    assert token not in str(rows(database, tokens))


def test_only_its_owner_revokes_a_token(script, owner, admin):
    assert admin.http.request("DELETE", TOKENS, json={"name": "<b>nightly"}).status_code == 404
    assert script.get(EXPORT).status_code == 200
    assert owner.http.request("DELETE", TOKENS, json={"name": "<b>nightly"}).status_code == 204
    assert "revoked" in script.get(EXPORT).json()["detail"]


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [("/api/me", {"password": "the diogenes club"}, 200), ("/api/me/deletion", {"with_stories": False}, 204)],
)
def test_a_new_password_or_a_deletion_revokes_every_token(script, owner, path, body, status):
    owner.post(path, body | {"current_password": PASSWORD}, status)
    assert script.get(EXPORT).status_code == 401


def test_tokens_are_limited_in_name_and_number(owner):
    for number in range(MOST - 1):
        owner.post(TOKENS, {"name": f"n{number}"})
    for name in (" ", "x" * 61, "n0"):
        owner.post(TOKENS, {"name": name}, 422)
    owner.post(TOKENS, {"name": "last"})
    assert "Revoke one" in owner.post(TOKENS, {"name": "more"}, 422)["detail"]
