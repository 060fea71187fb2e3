import pytest

from tests.client.session.people import People


@pytest.fixture
def people(tmp_path, monkeypatch):
    monkeypatch.setenv("EIGHTS_DEBUG", "1")
    everyone = People(tmp_path)
    yield everyone
    everyone.go_home()
