import random
import re
from datetime import datetime

import pytest

from game.research import listing, one_pair, routes
from game.research.filters import Filters, Order
from game.storage.tables import judgments, players, withdrawals
from tests.game.exporting.filling import MADE, C, E, N, step
from tests.game.support import rows


def ids(researcher, **filters):
    answer = researcher.http.get("/api/research/pairs", params=filters)
    assert answer.status_code == 200, answer.text
    found = [pair["id"] for pair in answer.json()["pairs"]]
    page = researcher.http.get("/research/pairs", params=filters).text
    assert re.findall(r'href="/research/pairs/(\d+)', page) == [str(each) for each in found]
    return found


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr(routes, "PATIENCE", 60)


def test_each_filter_finds_its_pairs(game, researcher):
    usual = game.pair(E)
    collected = game.collect("Old News", game.pair(N, settled_by="import", source="import", steps=[]))
    disputed = game.pair(C, votes=[C, E, C, N], status="disputed", confidence=0.5, steps=[step("reorder")])
    fresh = game.pair(None, votes=[], status="open", confidence=None, created_at=datetime(2027, 5, 1, 23))
    for filters, wanted in [
        ({"q": "", "collection": "", "label": "", "max_votes": ""}, [fresh, disputed, collected, usual]),
        ({"collection": "old news"}, [collected]),
        ({"module": "Reorder"}, [disputed]),
        ({"module": ["reorder", "synonyms"], "order": "oldest"}, [usual, disputed, fresh]),
        ({"label": N}, [collected]),
        ({"label": "none"}, [fresh]),
        ({"status": "disputed"}, [disputed]),
        ({"settled_by": "votes"}, [usual]),
        ({"source": "import"}, [collected]),
        ({"min_votes": 4}, [disputed]),
        ({"max_votes": 0}, [fresh]),
        ({"min_confidence": 0.9}, [collected, usual]),
        ({"max_confidence": 0.5}, [disputed]),
        ({"since": "1 May 2027", "until": "2027-05-01"}, [fresh]),
        ({"until": "March 2027", "status": "settled"}, [collected, usual]),
        ({"order": "disputed"}, [disputed, fresh, collected, usual]),
        ({"order": "labelled"}, [disputed, collected, usual, fresh]),
        ({"q": f"#{disputed}"}, [disputed]),
        ({"q": "their-pair"}, [collected]),
    ]:
        assert ids(researcher, **filters) == wanted, filters


def test_search_takes_signs_as_text_and_ignores_case_and_accents(game, researcher):
    story = game.story("The butler\nhid the key.")
    texts = [
        "It rose 5%.",
        "a_b",
        "a/b\\[c]*",
        "Zoë met ČAPEK.",
        "Zoe\u0308 met Capek.",
        "It can’t be.",
        "ШЕРЛОК",
        "犬",
    ]
    percent, underscore, signs, composed, apart, curly, russian, dog = (
        game.pair(E, text, story=game.story("Nothing."), votes=[]) for text in texts
    )
    butler = game.pair(E, "Zoe left.", story=story)
    for query, wanted in [
        ("%", [percent]),
        ("_", [underscore]),
        ("a_b", [underscore]),
        ("/b\\[c]*", [signs]),
        (".*", []),
        ("ZOË", [butler, apart, composed]),
        ('"zoe met čapek"', [apart, composed]),
        ("can't", [curly]),
        ("шерлок", [russian]),
        ("犬", [dog]),
        ("left  BUTLER", [butler]),
        ("“butler hid”", [butler]),
        ('"hid butler"', []),
        ('"', []),
        ("' OR 1=1 --\0", []),
    ]:
        assert ids(researcher, q=query) == wanted, query


def test_pages_hold_every_pair_once_in_any_order_however_they_are_cut(game, database, monkeypatch):
    rng, story = random.Random(221), game.story()
    kinds = [(E, "settled"), (N, "disputed"), (None, "open")]
    made = {}
    for label, status in rng.choices(kinds, k=30):
        hidden = rng.random() < 0.3
        pair_id = game.pair(label, story=story, votes=[], status=status, hidden=hidden)
        made |= {} if hidden else {pair_id: status}
    keys = {
        Order.NEWEST: lambda each: -each,
        Order.OLDEST: lambda each: each,
        Order.DISPUTED: lambda each: (made[each] != "disputed", -each),
        Order.LABELLED: lambda each: (made[each] == "open", -each),
    }
    with database.read() as tx:
        for order in list(Order) * 6:
            monkeypatch.setattr(listing, "STRETCH", rng.randint(1, 40))
            filters, seconds, seen = Filters(order=order, limit=rng.randint(1, 12)), rng.choice([0, 60]), []
            while True:
                page = listing.page(tx, filters, seconds)
                seen += [pair["id"] for pair in page.pairs]
                if not page.next:
                    break
                assert len(page.pairs) == filters.limit or not seconds
                filters = filters.model_copy(update={"after": page.next})
            assert seen == sorted(made, key=keys[order])


@pytest.mark.parametrize("room", ["", "/api"])
def test_a_filter_that_cannot_be_meant_is_refused_with_its_cause(researcher, room):
    for query, status, cause in [
        ("colection=news", 422, "colection"),
        ("collection=nws", 404, "No collection"),
        ("module=nothing", 422, "No module"),
        ("since=3/4/2027", 422, "could be"),
        ("min_votes=3&max_votes=2", 422, "above the highest"),
        ("min_confidence=90", 422, "min_confidence"),
        ("max_confidence=nan", 422, "max_confidence"),
        ("after=x", 422, "after"),
        ("limit=1001", 422, "limit"),
        ("q=" + "a" * 301, 422, "at most 300"),
        ("q=" + "+".join(map(str, range(51))), 422, "at most 50"),
    ]:
        answer = researcher.http.get(f"{room}/research/pairs?{query}")
        assert (answer.status_code, cause in answer.text) == (status, True), query


def test_what_moderation_withheld_is_shown_only_on_request(game, researcher):
    withheld = [game.pair(story=game.story(status=status)) for status in ("hidden", "held")]
    withheld.append(game.pair(hidden=True))
    assert ids(researcher) == ids(researcher, q=f"#{withheld[0]}") == []
    assert ids(researcher, withheld=True, order="oldest") == withheld
    for path in (f"{room}/research/pairs/{each}" for room in ("", "/api") for each in withheld):
        assert researcher.http.get(path).status_code == 404
        assert researcher.http.get(f"{path}?withheld=true").status_code == 200


def test_a_pair_lists_the_votes_that_count_under_pseudonyms(game, database, researcher, monkeypatch):
    pair_id = game.pair(E, "<i>Tom</i>", votes=[E, N, C, C], lestrade=N, lestrade_confidence=0.75)
    last = rows(database, judgments)[-1]
    with database.write() as tx:
        tx.update(players, game.voters[1], trust=0.01)
        tx.update(players, game.voters[2], state="banned")
        tx.insert(withdrawals, judgment_id=last.id, created_at=MADE)
    pair = researcher.get(f"/api/research/pairs/{pair_id}")
    assert pair["votes"] == {E: 1, N: 1, C: 0, "nonsense": 0}
    assert [
        (vote["worker"], vote["label"], vote["standing"], vote["weighed"]) for vote in pair["judgments"]
    ] == [
        ("p9", E, "good", True),
        ("p8", N, "poor", False),
    ]
    monkeypatch.setattr(one_pair, "MOST_LISTED", 1)
    page = researcher.get(f"/research/pairs/{pair_id}")
    for words in ("&lt;i&gt;Tom", "<code>p9</code>", "These are the first 1 of 2.", "75.0% sure", "synonyms"):
        assert words in page
    assert "Sigerson" not in page + str(pair)
