"""Signing in leads back to the page that was refused, and never off the site."""

import pytest
from fastapi.testclient import TestClient


def test_a_refused_page_is_where_signing_in_leads(app, holmes):
    for http in (TestClient(app), holmes.http):
        link = "/account?next=%2Fresearch%2Fpairs%3Fstatus%3Dopen"
        assert f'href="{link}"' in http.get("/research/pairs?status=open").text
    assert 'data-then="/research/pairs?status=open"' in TestClient(app).get(link).text


@pytest.mark.parametrize(
    "wanted", ["//example.org", "/\\example.org", "/\t/example.org", "https://example.org"]
)
def test_no_other_site_is(app, wanted):
    page = TestClient(app).get("/account", params={"next": wanted}).text
    assert 'data-then="/"' in page and "example.org" not in page
