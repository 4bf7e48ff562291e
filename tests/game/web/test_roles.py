import re

from fastapi.testclient import TestClient

from game.storage.tables import players
from game.web.routers import ROUTERS

STAFF_DOMAINS = r"game\.(importing|exporting|research|moderation|tuning|feedback|reports|workbench)\."


def routes(routers=ROUTERS):
    for route in (route for router in routers for route in router.routes):
        if hasattr(route, "original_router"):
            yield from routes([route.original_router])
            continue
        for method in route.methods:
            yield method, re.sub(r"\{[^}]+\}", "1", route.path), route.endpoint.__module__


def test_every_route_of_a_staff_domain_is_in_a_staff_room():
    paths = [path for _, path, module in routes() if re.match(STAFF_DOMAINS, module)]
    assert len(paths) > 5
    assert [path for path in paths if not re.match(r"(/api)?/(admin|research)(/|$)", path)] == []


def test_each_staff_route_admits_only_its_roles(visitor, new_player, database):
    banned = new_player().become("admin")
    with database.write() as tx:
        tx.update(players, banned.id, state="banned")
    people = [new_player(), banned, new_player().become("researcher"), new_player().become("admin")]
    clients = [visitor, *(person.http for person in people)]
    walked = set()
    for method, path, _ in routes():
        if room := re.match(r"(?:/api)?/(admin|research)", path):
            walked.add(room[0])
            statuses = [client.request(method, path, json={}).status_code for client in clients]
            refusals = [status if status in (401, 403, 500) else "in" for status in statuses]
            assert refusals == [401, 403, 403, 403 if room[1] == "admin" else "in", "in"], (method, path)
    assert walked == {"/admin", "/api/admin", "/research", "/api/research"}


def test_a_route_that_forgets_to_ask_is_still_kept(app, holmes):
    app.add_api_route("/api/admin/careless", lambda: "a secret")
    assert TestClient(app).get("/api/admin/careless").status_code == 401
    assert holmes.http.get("/api/admin/careless").status_code == 403
