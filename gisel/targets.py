"""Makes a checkout's `targets/` folder importable as `gisel.targets`.

A wheel installs that folder under this name, and a package takes precedence over this module.
"""

import os

__path__ = [os.path.join(os.path.dirname(os.path.dirname(__file__)), "targets")]
