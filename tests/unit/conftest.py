import pytest

from gisel.registry import find_target


@pytest.fixture
def target():
    """AIE2P, with tables that are the test's own."""
    found = find_target("aie2p")
    kept, found._tables = found._tables, {}
    yield found
    found._tables = kept
