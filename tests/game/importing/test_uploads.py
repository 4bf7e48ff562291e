import json
import time

from game.importing import routes, staging
from tests.game.importing.support import some_pairs
from tests.game.support import OTHER_STORY, STORY

PATH = "/api/research/imports"
PAIRS = json.dumps(some_pairs(6))


def upload(player, content, status=202, **wishes):
    response = player.http.post(PATH, params={"kind": "pairs"} | wishes, content=content)
    assert response.status_code == status, response.text
    return response.json()


def outcome(player, begun):
    deadline = time.monotonic() + 120
    while (found := player.get(f"{PATH}/{begun['id']}"))["state"] == "running":
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


def test_a_dry_run_a_refusal_and_an_import(admin):
    dry = outcome(admin, upload(admin, PAIRS, dry_run=True))
    assert (dry["state"], dry["report"]["added"]["pairs"]) == ("done", 6)
    bad = outcome(admin, upload(admin, "premise,hypothesis\nA b.,C d.\nA b.,"))
    assert bad["state"] == "failed"
    assert bad["report"]["bad_rows"] == [{"line": 3, "reason": "The row has no hypothesis.", "part": ""}]
    assert "no column named premise" in outcome(admin, upload(admin, "a,b\n1,2", name="x.csv"))["error"]
    assert admin.get("/api/research/collections") == []
    assert outcome(admin, upload(admin, PAIRS, name="<b>pies.json"))["state"] == "done"
    assert [(each["name"], each["pairs"]) for each in admin.get("/api/research/collections")] == [
        ("<b>pies", 6)
    ]
    page = admin.get("/research/import")
    assert "&lt;b&gt;pies" in page and "<b>pies" not in page
    assert len(admin.get(PATH)) == 4


def test_stories_are_studied_by_the_servers_watson_beside_a_players(admin, holmes):
    begun = upload(admin, f"{OTHER_STORY}\n\nChapter Two", kind="stories")
    assert holmes.tell(STORY)["next"]
    report = outcome(admin, begun)["report"]
    assert (report["added"]["stories"], report["notes"][0]["line"]) == (1, 3)
    assert report["added"]["pairs"] > 0


def test_uploads_that_are_turned_away(admin, holmes, database, monkeypatch):
    upload(holmes, PAIRS, status=403)
    assert "--data-binary" in admin.http.post(f"{PATH}?kind=pairs", files={"file": PAIRS}).json()["detail"]
    with staging.turn(database):
        upload(admin, PAIRS, status=409)
    monkeypatch.setattr(routes, "LARGEST_UPLOAD", 100)
    upload(admin, PAIRS, status=413)
    upload(admin, iter([PAIRS.encode()]), status=413)
    assert admin.get(PATH) == []
