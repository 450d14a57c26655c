import pytest


@pytest.fixture(autouse=True)
def whole_pipeline(monkeypatch):
    monkeypatch.setenv("GISEL_EMIT", "1")
