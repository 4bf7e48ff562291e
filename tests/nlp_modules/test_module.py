import os
import subprocess
import sys

import pytest

from nlp_modules.module import Relation

PLUGIN = """
from nlp_modules.module import Module, Relation
from nlp_modules.story import Word


class Understate(Module):
    name = "{name}"
    summary = "Watson understates."

    def apply(self, clause, context):
        if clause.verb.lemma == "adore":
            yield self.step(clause._replace(verb=Word.new("like")), Relation.FORWARD, "adore", "Milder.")
"""


def run_with_plugin(folder, name, code, source=PLUGIN):
    (folder / "understate.py").write_text(source.format(name=name), encoding="utf-8")
    info = folder / "understate-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(
        "Metadata-Version: 2.1\nName: understate\nVersion: 1.0\n", encoding="utf-8"
    )
    (info / "entry_points.txt").write_text(
        "[deerstalker.modules]\nunderstate = understate:Understate\n", encoding="utf-8"
    )
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join([str(folder), *sys.path])}
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=environment)


def test_an_installed_package_adds_a_module(resources, tmp_path):
    code = (
        "from generation import Watson\n"
        "study = Watson.load().study('Ann adores Tom.', modules=['understate'])\n"
        "for h in study.hypotheses: print(h.text, h.modules)"
    )
    assert run_with_plugin(tmp_path, "understate", code).stdout == "Ann likes Tom. ['understate']\n"


def test_a_misnamed_module_is_refused(tmp_path):
    done = run_with_plugin(tmp_path, "other", "from nlp_modules.module import *; print(broken_modules())")
    assert "name = 'understate' like its entry point" in done.stdout


def test_a_module_that_cannot_be_imported_stops_nothing(resources, tmp_path):
    code = (
        "from generation import Watson\n"
        "from generation.tuning import Tuning\n"
        "watson, off = Watson.load(), Tuning.read({'modules': {'understate': {'on': False}}})\n"
        "for study in (watson.study('Ann sold a boat.', top=3, tuning=own) for own in (None, off)):\n"
        "    print(len(study.hypotheses), [failure.error[-26:] for failure in study.failures])"
    )
    done = run_with_plugin(tmp_path, "understate", code, source="raise RuntimeError('no licence')")
    assert done.stdout.splitlines() == ["""3 ["RuntimeError('no licence')"]""", "3 []"]


@pytest.mark.parametrize(
    ("first", "second", "result"),
    [
        ("forward", "forward", "forward"),
        ("forward", "negation", "alternation"),
        ("forward", "reverse", "independent"),
        ("alternation", "negation", "forward"),
        ("independent", "equivalent", "independent"),
        # What follows from a falsehood may be true or false.
        ("alternation", "forward", None),
        ("alternation", "alternation", None),
        ("independent", "forward", None),
    ],
)
def test_relations_compose(first, second, result):
    assert Relation(first).then(Relation(second)) == result
