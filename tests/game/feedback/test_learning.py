import pytest

from game.errors import Conflict, NotFound
from game.feedback import retirement, rulings
from game.feedback.parts import Part
from game.moderation.queue import ban
from game.players.personal_data import erase
from game.storage.tables import lines, marks, players

BAD, GOOD = "roles/swap", "negation/deny"
MORALIST = "synonyms/martinet.n.01: dog > moralist"


def rule_on(court, name, action, kind="rule"):
    with court.database.write() as tx:
        rulings.rule(tx, Part(kind, name), action, None)


def test_a_sense_that_players_keep_rejecting_retires(court):
    court.pairs(4, MORALIST, "xxn")
    court.pairs(4, "synonyms/sofa.n.01: sofa > couch", "eee")
    learnt = court.experience()
    assert learnt.retired_senses == {"martinet.n.01"}
    assert learnt.retired_rules == {"synonyms/dog > moralist"}
    assert learnt.senses["sofa.n.01"] > learnt.usual > 0.2 > learnt.senses["martinet.n.01"]


def test_a_sense_with_an_accepted_use_loses_only_its_bad_rule(court):
    court.pairs(12, "hypernyms/person.n.01: friend > person", "xxx")
    court.pairs(2, "hypernyms/person.n.01: man > person", "eee")
    learnt = court.experience()
    assert (learnt.retired_rules, learnt.retired_senses) == ({"hypernyms/friend > person"}, set())
    assert learnt.senses["person.n.01"] >= learnt.usual


@pytest.mark.parametrize("action", [None, "pin", "restore"])
def test_blame_in_a_chain_falls_on_the_guilty_step(court, action):
    court.pairs(20, f"{BAD} + {GOOD}", "xxx")
    court.pairs(4, BAD, "xxx")
    court.pairs(2, GOOD, "eee")
    learnt = court.experience()
    if action:
        rule_on(court, BAD, action)
        learnt = court.experience()
    assert learnt.retired_rules == (set() if action else {BAD})
    assert learnt.rules[GOOD] > learnt.usual


def test_misread_stories_retire_nothing(court):
    """Everything made from them fails, with rules that do well elsewhere."""
    others = [f"reorder/{name}" for name in ("passive", "active", "adverbial first")]
    for story in [court.story() for _ in range(4)]:
        for rule in (GOOD, *others):
            court.pair(rule, "xxx", story=story)
    for rule in others:
        court.pairs(8, rule, "eee")
    court.pairs(10, "roles/once", "xxx", story=court.story())
    assert court.experience().retired_rules == set()


def test_a_clause_whose_retelling_was_rejected_is_not_heard(court):
    for story in [court.story() for _ in range(5)]:
        court.pair(GOOD, "xxx", story=story)
        with court.database.write() as tx:
            flags = dict.fromkeys(("resolved", "asked", "asked_of_teller"), True)
            line = tx.insert(lines, story_id=story, clause=0, text="A line.", **flags)
            tx.insert(marks, line_id=line, player_id=court.crowd[0], confirmed=False, created_at=tx.now)
    assert court.experience().rules == {}


def test_less_agreement_is_asked_of_neutral(court):
    for number in range(120):
        court.pair(
            f"detail/d{number % 10}", ("nnn", "nne", "nen", "ene")[number // 10 % 4], expected="neutral"
        )
        court.pair(f"reorder/r{number % 10}", "eee")
    for agreeing, other in (("n", "e"), ("e", "n")):
        label = "neutral" if agreeing == "n" else "entailment"
        court.pairs(8, f"roles/{label}", agreeing + other * 2, expected=label)
    learnt = court.experience()
    assert min(value for name, value in learnt.rules.items() if "detail" in name) > learnt.usual
    assert learnt.rules["roles/neutral"] > learnt.rules["roles/entailment"] + 0.2


@pytest.mark.parametrize("guests", [1, 7])
@pytest.mark.parametrize("deleted", [0, 1])
def test_one_person_retires_nothing_even_with_proven_guests(court, guests, deleted):
    ring = [court.player("one home") for _ in range(guests)]
    court.pairs(40, GOOD, "x" * guests, voters=ring)
    for honest in court.crowd[:2]:  # two slips, which the person joins
        court.pair(GOOD, "nx", voters=[honest, ring[-1]])
    court.pairs(1, GOOD, "eee")
    court.pairs(40, MORALIST, "x" * guests, voters=ring)
    with court.database.write() as tx:
        for guest in ring[: guests // 2 * deleted]:
            erase(tx, tx.get(players, guest), with_stories=False)
    learnt = court.experience()
    assert learnt.retired_rules | learnt.retired_senses == set()
    assert min(*learnt.rules.values(), *learnt.senses.values()) >= 0.55 * learnt.usual


def test_one_tellers_stories_retire_nothing(court):
    for _ in range(15):
        court.pair(GOOD, "xxx", story=court.story(court.player("one home")))
    learnt = court.experience()
    assert not learnt.retired_rules and learnt.rules[GOOD] >= 0.55 * learnt.usual


def test_a_ban_undoes_what_the_banned_taught(court):
    court.pairs(6, BAD, "xxx", voters=court.crowd[:3])
    assert court.experience().retired_rules == {BAD}
    with court.database.write() as tx:
        ban(tx, court.crowd[0])
    assert court.experience().retired_rules == set()


def test_later_votes_bring_a_rule_back(court):
    court.pairs(4, BAD, "xxx")
    assert court.experience().retired_rules == {BAD}
    court.pairs(12, BAD, "eee")
    assert court.experience().retired_rules == set()
    with court.database.read() as tx:
        assert [entry.name for entry in retirement.shelf(tx, "returned").entries] == [BAD]


def test_a_restored_rule_may_retire_again_but_a_pinned_one_may_not(court):
    name = "synonyms/dog > moralist"
    court.pairs(5, MORALIST, "xxx")
    court.experience()
    rule_on(court, "martinet.n.01", "restore", "sense")
    assert court.experience().rules == {}
    court.pairs(5, MORALIST, "xxx")
    assert court.experience().retired_rules == {name}
    rule_on(court, name, "pin")
    court.pairs(5, MORALIST, "xxx")
    learnt = court.experience()
    assert (learnt.retired_rules, learnt.pinned) == (set(), {name}) and learnt.rules[name] < learnt.usual
    with court.database.read() as tx:
        [pinned] = retirement.shelf(tx, "pinned").entries
        assert pinned.reliability < 0.5 and not retirement.shelf(tx, "doubted").entries
    rule_on(court, name, "unpin")
    assert court.experience().retired_senses == {"martinet.n.01"}
    with pytest.raises(Conflict):
        rule_on(court, name, "unpin")
    with pytest.raises(NotFound):
        rule_on(court, "no/such rule", "pin")
