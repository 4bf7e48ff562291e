import subprocess
import sys

import pytest

from nlp_modules.english.derive.book import TARGET

COMMAND = [sys.executable, "-m", "nlp_modules.english.derive"]


def test_the_committed_rules_are_what_the_command_writes(resources, tmp_path):
    subprocess.run([*COMMAND, resources.nltk_data, "-o", tmp_path / "derived.toml"], check=True)
    assert (tmp_path / "derived.toml").read_text() == TARGET.read_text()


def test_a_folder_without_the_corpora_is_refused(tmp_path):
    done = subprocess.run([*COMMAND, tmp_path], capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert "has no corpora/wordnet" in done.stderr


def derived(watson, text):
    language, clause = watson.language, watson.analyse(text).clauses[0]
    found = (one for one in language.infer("frames", clause) if one.rule.startswith("derived."))
    return {language.realise(one.clause): one.rule for one in found}


@pytest.mark.parametrize(
    ("text", "conclusion", "source"),
    [
        ("The knight slew the king.", "The king was dead.", "verbnet-murder"),
        ("The hinge creaked.", "The hinge made a noise.", "verbnet-sound_emission"),
        ("The cook scooped the sugar into a cup.", "The sugar was in the cup.", "verbnet-funnel"),
        ("The soldiers detonated the bomb.", "The bomb exploded.", "wordnet-causes"),
        ("The butler polished the spoon.", "The butler rubbed the spoon.", "wordnet-entails"),
        ("The nurse wetted the towel.", "The towel was wet.", "framenet-Cause_to_be_wet"),
        ("The police foiled the robbery.", "The robbery failed.", "framenet-Thwarting"),
    ],
)
def test_a_rule_is_named_after_its_source(watson, text, conclusion, source):
    assert source in derived(watson, text)[conclusion]


@pytest.mark.parametrize(
    "text",
    [
        "The lawyer demolished the argument.",
        "The maid overheard the butler.",
        "Tom stumbled upon the answer.",
    ],
)
def test_no_rule_fires_in_another_sense(watson, text):
    assert derived(watson, text) == {}
