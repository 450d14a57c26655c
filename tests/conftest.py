"""Makes each lit test under tests/ one pytest item. lit runs inside the pytest process, which saves starting it."""

import functools
from pathlib import Path

import lit.discovery
import lit.LitConfig
import lit.Test
import pytest

LIT_TESTS = Path(__file__).parent


def pytest_collect_file(parent, file_path):
    if file_path.suffix in (".mir", ".ll") and LIT_TESTS in file_path.parents and "Inputs" not in file_path.parts:
        return LitFile.from_parent(parent, path=file_path)
    return None


@functools.cache
def lit_config():
    return lit.LitConfig.LitConfig(
        progname="lit",
        path=[],
        diagnostic_level="note",
        useValgrind=False,
        valgrindLeakCheck=False,
        valgrindArgs=[],
        noExecute=False,
        debug=False,
        isWindows=False,
        order="lexical",
        params={},
    )


class LitFailure(Exception):
    pass


class LitFile(pytest.File):
    def collect(self):
        yield LitItem.from_parent(self, name="lit")


class LitItem(pytest.Item):
    def runtest(self):
        [test] = lit.discovery.find_tests_for_inputs(lit_config(), [str(self.path)])
        test.setResult(test.config.test_format.execute(test, lit_config()))
        if test.result.code is lit.Test.XFAIL:
            pytest.xfail("marked XFAIL")
        if test.result.code is not lit.Test.PASS:
            raise LitFailure(f"{test.result.code.name}\n{test.result.output}")

    def repr_failure(self, excinfo, style=None):
        return str(excinfo.value) if excinfo.errisinstance(LitFailure) else super().repr_failure(excinfo, style)

    def reportinfo(self):
        return self.path, 0, str(self.path.relative_to(LIT_TESTS))
