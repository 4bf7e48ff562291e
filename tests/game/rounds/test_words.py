"""Which words are asked about, and what the ratings teach, with the real Watson."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.feedback import learning, ratings
from game.feedback.upkeep import Upkeep, catch_up
from game.rounds import words
from game.rounds.tables import choices, prompts
from game.storage.tables import pairs, players, stories
from nlp_modules.meanings import Sought
from tests.game.rounds.support import send, take
from tests.game.support import crowd_votes, rows

MICE = [
    "Mary found a mouse.",
    "The clerk plugged a mouse into his laptop.",
    "Alice clicked twice with the mouse.",
    "A student ordered a keyboard and two mice.",
    "The programmer moved his mouse across the desk.",
    "Peter charged the mouse overnight.",
]
DEVICE, RODENT = "electronic device", "rodents"


@pytest.fixture
def stock(database, pool):
    def stock():
        finder = words.WordFinder(database, pool.call)
        while finder.look():
            pass

    return stock


@pytest.fixture
def ask_about(database, new_player, watson):
    """Tell stories, and have one word asked about in each."""

    def ask_about(texts, lemma="mouse", pos="n"):
        for text in texts:
            new_player().tell(text)
            [story] = rows(database, stories, stories.c.text == text)
            with database.write() as tx:
                words.add(tx, story.id, *watson.meanings(text, [Sought(lemma, pos)]), 1.0)

    return ask_about


def rate_all(players, times, *fitting):
    """The first gloss that fits is the best; with none, they pick "none of these"."""
    for player in players:
        for _ in range(times):
            asked = take(player, "word")
            fits = [[part in gloss for gloss in asked["choices"]] for part in fitting]
            values = [7 if any(fit[place] for fit in fits) else 1 for place in range(len(asked["choices"]))]
            send(player, asked, values=values, best=fits[0].index(True) if fits else None)


def learnt(database):
    catch_up(database)
    with database.read() as tx:
        return learning.experience(tx).leanings


def deductions(database, player, text):
    player.tell(text)
    [story] = rows(database, stories, stories.c.text == text)
    return {pair.text for pair in rows(database, pairs, pairs.c.story_id == story.id)}


def test_a_new_game_has_words_to_rate_and_the_least_certain_come_first(database, stock, detective):
    stock()
    asked = rows(database, prompts, words.IS_WORD)
    assert words.IN_STOCK <= len(asked) < words.IN_STOCK + words.WORDS_A_STORY * words.TOGETHER
    assert max(Counter(prompt.subject for prompt in asked).values()) == words.TOGETHER
    first = next(prompt for prompt in asked if prompt.priority == max(one.priority for one in asked))
    assert first.priority == pytest.approx(1 - first.facts["shares"][first.facts["used"]], abs=1e-4)
    assert 2 <= len(take(detective(), "word")["choices"]) <= 5
    stock()
    assert len(rows(database, prompts, words.IS_WORD)) == len(asked)


@pytest.mark.parametrize(("verdict", "disputed"), [("contradiction", True), ("entailment", False)])
def test_a_disputed_word_is_asked_first_and_in_other_sentences(
    database, stock, new_player, detective, verdict, disputed
):
    stock()
    case = new_player().tell(MICE[0])
    for text in (*MICE[1:6], "Tom ate a chocolate mousse and set a mousetrap."):
        new_player().tell(text)
    with database.write() as tx:
        tx.run(stories.update().where(stories.c.text == MICE[5]).values(status="hidden"))
    [pair] = rows(database, pairs, pairs.c.text == "Mary found an animal.")
    crowd_votes(new_player, case, [verdict] * 2, pair.id)
    catch_up(database)
    stock()
    asked = rows(database, prompts, prompts.c.subject == "mouse-n")
    assert {prompt.sentence for prompt in asked} == ({MICE[0], *MICE[2:5]} if disputed else set())
    highest = max(rows(database, prompts, words.IS_WORD), key=lambda prompt: prompt.priority)
    assert (highest.subject == "mouse-n") is disputed


def test_rival_glosses_and_one_other_pair_are_compared_both_ways(
    database, ask_about, detective, pool, monkeypatch
):
    monkeypatch.setattr(words, "IN_STOCK", 0)
    monkeypatch.setattr("game.rounds.asking.IMPLICATION_SHARE", 0)
    ask_about(["Tom found a key."], "find", "v")
    finder = words.WordFinder(database, pool.call)
    for expected in (0, 0, 4, 4):
        rate_all([detective()], 1, "after searching", "existence")
        finder.look()
        asked = rows(database, prompts, prompts.c.kind == "implication")
        assert len(asked) == expected
    compared = [
        (one.facts["sense"], rows(database, choices, choices.c.prompt_id == one.id)[0].key) for one in asked
    ]
    assert set(compared[:2]) == {("detect.v.01", "find.v.03"), ("find.v.03", "detect.v.01")}
    assert compared[2] == compared[3][::-1]
    assert asked[0].priority > asked[2].priority
    assert any(one.sentence.startswith("you come upon") for one in asked[:2])


def test_ratings_turn_watson_from_a_sense_until_the_raters_are_banned(database, ask_about, detective, admin):
    before = deductions(database, detective(), "Jane found a mouse.")
    assert "Jane found an animal." in before
    assert "No rating has changed" in admin.get("/admin/learning")
    upkeep = Upkeep(database)
    ask_about(MICE[:4])
    raters = [detective() for _ in range(5)]
    rate_all(raters, 4, DEVICE)
    upkeep.step()

    after = deductions(database, detective(), "Lucy found a mouse.")
    assert "Lucy found an animal." not in after
    assert "Lucy discovered a mouse." in after
    assert "mouse.n.04" in admin.get("/admin/learning")
    [entry] = admin.get("/api/admin/learning")["words"]["entries"]
    assert (entry["word"], entry["sentences"], entry["raters"]) == ("mouse-n", 4, 5)

    with database.write() as tx:
        tx.run(
            players.update().where(players.c.id.in_([one.id for one in raters[:3]])).values(state="banned")
        )
    assert learnt(database) == {}
    assert "Emma found an animal." in deductions(database, detective(), "Emma found a mouse.")


def test_ratings_make_watson_use_a_sense_that_he_would_not(database, ask_about, detective):
    assert "Jane fed a bird." not in deductions(database, detective(), "Jane fed a crane.")
    ask_about(
        [
            "A crane flew over the marsh.",
            "Tom saw a crane.",
            "The cranes laid eggs.",
            "The hunter shot a crane.",
        ],
        "crane",
    )
    rate_all([detective() for _ in range(5)], 4, "bird")
    catch_up(database)
    assert "Lucy fed a bird." in deductions(database, detective(), "Lucy fed a crane.")


def test_a_few_ratings_move_little_and_go_with_their_stories(database, ask_about, detective):
    ask_about(MICE[:2])
    rate_all([detective() for _ in range(3)], 2, DEVICE)
    shifts = learnt(database)["mouse-n"]
    assert -0.25 < shifts["mouse.n.01"] < 0 < shifts["mouse.n.04"] < 0.25
    with database.write() as tx:
        tx.run(prompts.delete())
    assert learnt(database) == {}


def test_none_of_these_takes_from_every_sense_and_gives_to_none(database, ask_about, detective):
    ask_about(MICE[:3])
    rate_all([detective() for _ in range(3)], 3)
    shifts = learnt(database)["mouse-n"]
    assert shifts["mouse.n.01"] < -0.3
    assert max(shifts.values()) < 0


@pytest.mark.parametrize("who", ["one player", "guests", "proven guests", "untrusted players"])
def test_some_crowds_teach_nothing(database, ask_about, detective, who):
    ask_about(MICE[:3])
    crowd = {
        "one player": lambda: [detective()],
        "guests": lambda: [detective("198.51.100.7") for _ in range(3)],
        "proven guests": lambda: [detective("198.51.100.7").sit_checks(right=True) for _ in range(3)],
        "untrusted players": lambda: [detective().sit_checks(right=False) for _ in range(3)],
    }
    rate_all(crowd[who](), 3, DEVICE)
    assert learnt(database) == {}


def test_one_sentence_in_an_unusual_sense_teaches_nothing(database, ask_about, detective):
    crowd = [detective() for _ in range(5)]
    ask_about(MICE[1:2])
    rate_all(crowd, 1, DEVICE)
    assert learnt(database) == {}
    ask_about(["The cat caught a mouse."])
    rate_all(crowd, 1, RODENT)
    assert learnt(database).get("mouse-n", {}).get("mouse.n.01", 0) >= 0


def test_a_sense_that_fits_keeps_its_share_though_another_is_best(database, ask_about, detective):
    ask_about(MICE[:3])
    rate_all([detective() for _ in range(3)], 3, DEVICE, RODENT)
    assert "mouse.n.01" not in learnt(database).get("mouse-n", {})


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.floats(0.6, 1), st.floats(-1, 1)), max_size=words.MOST_SENTENCES))
def test_the_prior_bounds_every_shift(rated):
    shifts = ratings.pool([ratings.Sentence(weight, {"a": shift, "b": -shift}) for weight, shift in rated])
    kept = max(len(rated) - 1, 0)
    assert abs(shifts.get("a", 0)) <= kept / (kept + ratings.PRIOR) + 0.001
    assert shifts.get("a", 0) == -shifts.get("b", 0)
