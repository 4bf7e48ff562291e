"""The export page and its downloads."""

import io
import multiprocessing
import re
from html import unescape
from zipfile import ZipFile

import pytest

from game.errors import Unavailable
from game.exporting import downloads
from game.exporting.citation import Citation
from game.exporting.formats import Format
from game.exporting.selection import Selection
from tests.game.exporting.filling import E, Filled, N

PAGE, DOWNLOAD = "/research/export", "/api/research/export"


@pytest.fixture
def game(database, tmp_path):
    return Filled(database, tmp_path)


@pytest.fixture
def researcher(new_player):
    return new_player().become("researcher").http


@pytest.mark.parametrize("address", [PAGE, DOWNLOAD])
def test_only_researchers_are_let_in(holmes, address):
    assert holmes.http.get(address).status_code == 403


def test_the_page_counts_what_its_link_downloads_and_the_command_writes(game, researcher):
    name = '<b>"news" & co'
    game.collect(name, game.pair(N))
    game.collect(name, game.pair(status="open"))
    game.pair()
    # As the form sends it, with its empty fields.
    form = {"format": "glue", "collection": name, "labels": "", "min_votes": "", "since": "", "split": ""}
    page = researcher.get(PAGE, params=form).text
    assert "Kept: 1 pair" in page and "Still open" in page and name not in page
    download = researcher.get(unescape(re.search(rf'href="({DOWNLOAD}[^"]*)"', page)[1]))
    assert download.content == game.run("--format", "glue", "--collection", name).stdout_bytes
    assert download.text.count("not_entailment") == 1
    assert download.headers["content-disposition"] == 'attachment; filename="deerstalker-rte.tsv"'


def test_the_page_of_a_new_game_says_that_the_file_will_be_empty(researcher):
    assert "valid, but empty" in researcher.get(PAGE).text


def test_the_folder_comes_as_a_zip_and_the_card_by_itself(game, researcher):
    game.pair()
    archive = ZipFile(io.BytesIO(researcher.get(DOWNLOAD, params={"format": "hf"}).content))
    assert b"Pairs: 1." in archive.read("README.md") and len(archive.namelist()) == 2
    assert "Pairs: 1." in researcher.get(DOWNLOAD, params={"card": True}).text


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("collection=nwes", "No collection is named"),
        ("since=03/04/2027", "4 March 2027 or 3 April 2027"),
        ("balance=true", "mix two-way and three-way"),
    ],
)
def test_a_doubtful_choice_is_explained_and_gives_no_file(game, researcher, query, message):
    game.pair(N)
    game.pair("not_entailment", settled_by="import", votes=[])
    page, download = (researcher.get(f"{address}?{query}") for address in (PAGE, DOWNLOAD))
    assert message in page.text and DOWNLOAD not in page.text
    assert message in download.text and download.is_client_error


def test_a_misspelt_filter_is_refused(researcher):
    assert researcher.get(f"{DOWNLOAD}?min_vote=3").is_client_error


def test_downloads_past_the_limit_are_refused_until_one_is_given_up(app, game, researcher, monkeypatch):
    monkeypatch.setattr(downloads, "_places", downloads.threading.BoundedSemaphore(1))
    game.pair(E)
    under_way = downloads.start(app.state.game.settings, Format.CSV, Selection(), Citation(), card=False)
    refused = researcher.get(DOWNLOAD)
    assert refused.status_code == 503 and "under way" in refused.text
    del under_way
    assert researcher.get(DOWNLOAD).json()["label"] == E


def test_a_download_whose_maker_dies_does_not_end_as_if_whole(app, game):
    game.pair(E, "Longer than a pipe holds. " * 40_000)
    before = set(multiprocessing.active_children())
    chunks = downloads.start(app.state.game.settings, Format.CSV, Selection(), Citation(), card=False)
    (maker,) = set(multiprocessing.active_children()) - before
    maker.kill()
    with pytest.raises(Unavailable, match="work failed"):
        list(chunks)


def test_the_page_gives_the_card_its_title_and_authors(researcher):
    chosen = {"title": "Cabs", "author": "Doe, J.; Roe, R."}
    assert "title=Cabs" in researcher.get("/research/export", params=chosen).text
    card = researcher.get(DOWNLOAD, params=chosen | {"card": True}).text
    assert "# Cabs\n" in card and "{Doe, J. and Roe, R.}" in card
