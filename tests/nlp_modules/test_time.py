from datetime import date

import pytest

from nlp_modules.english.times import read_time
from nlp_modules.module import Context
from nlp_modules.time import DATED, Time
from nlp_modules.world.when import DAY, YEAR, When

WEDNESDAY = date(2027, 1, 13)
THEFT = "The jewels were stolen on 3 March 1895."
DOCTOR = "The doctor locked the door after the patient left."


@pytest.mark.parametrize(
    ("text", "hypothesis", "label"),
    [
        (DOCTOR, "The patient left before the doctor locked the door.", "E"),
        (DOCTOR, "The patient left after the doctor locked the door.", "C"),
        (DOCTOR, "The doctor locked the door five minutes after the patient left.", "N"),
        (DOCTOR, "The doctor locked the door five minutes before the patient left.", "C"),
        ("When Tom came home, he fed his dog.", "Tom came home before he fed his dog.", "E"),
        ("Tom found the ring that Ann had lost.", "Ann lost the ring before Tom found it.", "E"),
        ("The police arrived. The thief had escaped.", "The police arrived before the thief escaped.", "C"),
        (
            "The clerk opened the safe and took the ring.",
            "The clerk took the ring after opening the safe.",
            "E",
        ),
        (
            "Someone smashed the window and took the till.",
            "Someone smashed the window before taking the till.",
            "E",
        ),
        ("Tom bought a hat and Ann bought a coat.", "Tom bought a hat after Ann bought a coat.", "N"),
        ("Ann was reading when the lights failed.", "The lights failed while Ann was reading.", "E"),
        (THEFT, "The jewels were stolen in March 1895.", "E"),
        (THEFT, "The jewels were stolen in the nineteenth century.", "E"),
        (THEFT, "The jewels were stolen before 1900.", "E"),
        (THEFT, "The jewels were stolen before 1890.", "C"),
        ("We bought the farm in the 1960s.", "We bought the farm in 1962.", "N"),
        ("Ann left the office at 10:30 p.m. on Saturday.", "Ann left the office at the weekend.", "E"),
        ("Ann left the office at 10:30 p.m. on Saturday.", "Ann left the office in the morning.", "C"),
        ("They caught him at two in the morning.", "They caught him at night.", "E"),
        ("We drove home on Sunday.", "We drove home on Sunday evening.", "N"),
        ("She waited for three hours.", "She waited for more than an hour.", "E"),
        ("The trip took two weeks.", "The trip took less than a week.", "C"),
        ("We met last Christmas.", "We met in December.", "E"),
        ("We sold the house in the spring.", "We sold the house in the autumn.", "C"),
    ],
)
def test_deduces(steps, text, hypothesis, label):
    assert steps(text, Time(wordings=20)).get(hypothesis) == label


@pytest.mark.parametrize(
    "text",
    [
        "He died before he finished the letter.",
        "The ship sank before it reached the harbour.",
        "Tom did not lock the door after Ann left.",
        "Tom always fed the dog after he came home.",
        "She smiled and waved.",
        "The robber shot and killed the guard.",
        "Tom will lock the door after Ann leaves.",
        "Tom did not come on Saturday.",
        "I swim every day at 7 am.",
        "She paid the bill by Friday.",
        "She stopped for a minute.",
    ],
)
def test_declines(steps, text):
    assert steps(text, Time()) == {}


def test_what_lasts_is_not_contradicted_by_another_time(steps):
    assert set(steps("Tom lived in a cottage in 1895.", Time()).values()) == {"E", "N"}


def test_a_season_gives_no_month(steps):
    said = steps("We sold the house in the summer.", Time(wordings=20))
    assert {hypothesis.split()[-1] for hypothesis in said} == {"summer.", "winter."}


def test_narrative_order_can_be_turned_off(steps):
    assert steps("The clerk opened the safe and took the ring.", Time(narrative_order=False)) == {}


@pytest.mark.parametrize(
    ("text", "hypothesis", "label"),
    [
        ("Yesterday I lost my keys.", "I lost my keys on 12 January 2027.", "E"),
        ("Yesterday I lost my keys.", "I lost my keys at the weekend.", "C"),
        ("We met last Christmas.", "We met on 25 December 2026.", "E"),
        ("We met last Friday.", "We met on 8 January 2027.", "E"),
        ("Tom moved two years ago.", "Tom moved in 2025.", "E"),
        ("Tom moved two years ago.", "Tom moved in October 2025.", "N"),
        ("The bank was robbed in 1999.", "The bank was robbed more than twenty years ago.", "E"),
    ],
)
def test_dates_need_the_day_of_telling(steps, text, hypothesis, label):
    assert steps(text, Time(wordings=20), WEDNESDAY).get(hypothesis) == label
    assert hypothesis not in steps(text, Time(wordings=20))


@pytest.mark.parametrize("text", ["We met last Monday.", "We met last night.", "We met last summer."])
def test_no_date_where_people_disagree(steps, text):
    assert steps(text, Time(), WEDNESDAY) == steps(text, Time())


def test_dated_steps_are_marked(watson):
    story = watson.analyse("Tom moved two years ago.")
    found = Time().apply(story.clauses[0], Context(story, watson.language, WEDNESDAY))
    marks = {(step.rule.startswith(DATED), "202" in watson.language.realise(step.clause)) for step in found}
    assert marks == {(True, True), (False, False)}


def test_a_dropped_hour_leaves_nothing_open(deduce):
    said = deduce(
        "The body was discovered in the library at 6:15 on Monday morning.", "simplification", "time"
    )
    assert said
    assert [text for text, label in said.items() if label == "neutral"] == []


def test_the_converse_reaches_the_player(deduce):
    assert deduce(DOCTOR, "time")["The patient left before the doctor locked the door."] == "entailment"


@pytest.mark.parametrize(
    ("text", "when"),
    [
        ("on March 3rd, 1895", When(year=1895, month=3, day=3)),
        ("on the fifth of May", When(month=5, day=5)),
        ("on Friday, Sept. 4", When(month=9, day=4, weekdays=(4,))),
        ("on 1895-03-03", When(year=1895, month=3, day=3)),
        ("on 25/12/2001", When(year=2001, month=12, day=25)),
        ("on 12/25/2001", When(year=2001, month=12, day=25)),
        ("on 03/04/2001", When(year=2001)),
        ("at 3pm", When(minutes=(900,), hour=3)),
        ("at 12 a.m.", When(minutes=(0,), hour=12)),
        ("at 19:30", When(minutes=(1170,))),
        ("at half past six in the evening", When(minutes=(1110,), hour=6)),
        ("at ten o'clock", When(hour=10)),
        ("for a couple of days", When(length=(2 * DAY, 2 * DAY))),
        ("twenty-five years ago", When(ago=(25 * YEAR, 25 * YEAR), unit=YEAR)),
        ("by March", None),
        ("on 45 March", None),
        ("at 25:00", None),
        ("on the last night", None),
        ("in the last year", None),
        ("for 0 days", None),
        ("", None),
    ],
)
def test_reads_times(text, when):
    assert read_time(text) == when
