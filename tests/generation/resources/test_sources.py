import hashlib
import shutil
from functools import partial
from threading import Event

import nltk
import pytest

from generation.resources import ResourceError, hub, nltk_data, pins, progress

CORPORA = {
    "wordnet/data.noun": b"nouns",
    "verbnet3/give-13.1.xml": b"<give/>",
    "names/male.txt": b"Tom",
    "semcor/README": b"read me",
    "gutenberg/carroll-alice.txt": b"Alice",
    "masc_tagged/written/a.txt": b"A_DT",
    "state_union/1990.txt": b"Tonight",
    "framenet_v17/frame/Giving.xml": b"<frame/>",
}
DROPPED = {
    "gutenberg/bible-kjv.txt": b"Genesis",
    "brown/ca01": b"Fulton",
    "framenet_v17/lu/lu1.xml": b"<text>Tom &amp; Ann left . </text><text>Ann won .</text>",
    "framenet_v17/lu/lu2.xml": b"<text>Ann won .</text>",
}
KEPT = {**CORPORA, "framenet_v17/sentences.txt": b"Ann won .\nTom & Ann left ."}


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def own_data(publish, tmp_path, monkeypatch):
    """The same corpora on the host and in a user's NLTK folder."""
    files = {**CORPORA, **DROPPED}
    publish("NLTK_DATA", "data", {f"lib/nltk_data/corpora/{name}": data for name, data in files.items()})
    corpora = tmp_path / "own" / "corpora"
    for name, content in files.items():
        (corpora / name).parent.mkdir(parents=True, exist_ok=True)
        (corpora / name).write_bytes(content)
    monkeypatch.setattr(nltk.data, "path", [str(corpora.parent)])
    return corpora


def test_a_users_nltk_data_serves_zipped_or_not(own_data, host, tmp_path, bar):
    shutil.make_archive(own_data / "wordnet", "zip", own_data, "wordnet")
    shutil.rmtree(own_data / "wordnet")
    nltk_data.install(tmp_path / "built", tmp_path, bar)
    assert contents(tmp_path / "built" / "corpora") == KEPT
    assert host.fetched == []


def test_incomplete_nltk_data_is_downloaded_and_cut_down(own_data, host, tmp_path, bar):
    shutil.rmtree(own_data / "names")
    nltk_data.install(tmp_path / "built", tmp_path, bar)
    assert contents(tmp_path / "built" / "corpora") == KEPT
    assert len(host.fetched) == 1


def test_nltk_reads_what_is_kept(resources, monkeypatch):
    from nltk.corpus import VerbnetCorpusReader, framenet, semcor

    monkeypatch.setattr(nltk.data, "path", [str(resources.nltk_data)])
    verbnet = VerbnetCorpusReader(nltk.data.find("corpora/verbnet3"), r".*\.xml")
    assert "give-13.1-1" in verbnet.classids("give")
    assert "Buyer" in framenet.frame("Commerce_buy").FE
    assert "Inheritance" in {relation.type.name for relation in framenet.frame_relations("Commerce_buy")}
    assert semcor.words()[:3] == ["The", "Fulton", "County"]


@pytest.fixture
def model(host, monkeypatch):
    files = {"config.json": b"{}", "model.safetensors": b"weights"}
    revision = "0" * 40
    host.files = {f"/maker/tiny/resolve/{revision}/{name}": content for name, content in files.items()}
    monkeypatch.setattr(hub, "hf_hub_download", partial(hub.hf_hub_download, endpoint=host.url, token=False))
    digests = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    return pins.HubModel("maker/tiny", revision, 9, digests)


def test_only_a_models_damaged_file_is_fetched_again(model, host, tmp_path, bar):
    weights = hub.fetch(model, tmp_path, bar) / "model.safetensors"
    weights.write_bytes(b"wei")
    hub.fetch(model, tmp_path, bar)
    assert weights.read_bytes() == b"weights"
    names = [path.rpartition("/")[2] for path in host.fetched]
    assert names == ["config.json", "model.safetensors", "model.safetensors"]


def test_a_model_with_the_wrong_hash_is_refused(model, host, tmp_path, bar):
    host.files = dict.fromkeys(host.files, b"tampered")
    with pytest.raises(ResourceError, match="wrong SHA-256"):
        hub.fetch(model, tmp_path, bar)
    assert not (tmp_path / "config.json").exists()


def test_a_download_moves_its_bar_and_stops_when_told(model, tmp_path):
    display, stop = progress.display(), Event()
    bar = progress.Bar(display, "tiny", stop)
    hub.fetch(model, tmp_path, bar)
    assert [task.percentage for task in display.tasks] == [100]
    stop.set()
    with pytest.raises(progress.Cancelled):
        bar.advance()
