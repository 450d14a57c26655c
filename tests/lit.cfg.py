"""Configures lit for tests/mir and tests/ir. In a RUN line, `llc` and `gisel` both stand for this project."""

import os
import shlex
import sys
import sysconfig

import lit.formats

config = globals()["config"]
tests = os.path.dirname(os.path.abspath(__file__))

config.name = "gisel"
config.suffixes = [".mir", ".ll"]
config.test_format = lit.formats.ShTest()
config.test_source_root = tests
config.test_exec_root = os.path.join(os.path.dirname(tests), "build", "lit")
config.environment["PYTHONPATH"] = os.path.dirname(tests)
config.environment["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
config.substitutions.append((r"(?<![\w./=-])(llc|gisel)(?=\s|$)", f"{shlex.quote(sys.executable)} -m gisel"))
