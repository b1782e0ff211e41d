import os
import subprocess
import sys

import pytest

from tests.support import environment

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")

SLOW_MODULE = """
import os, __main__
if os.getpid() == __main__.parent:
    __main__.importing.set()
    __main__.forked.wait()
is_whole = True
"""
FORKS_DURING_AN_IMPORT = """
import os, signal, threading
from pykustomize import build

parent, importing, forked = os.getpid(), threading.Event(), threading.Event()
threading.Thread(target=__import__, args=["slow"]).start()
importing.wait()
if (child := os.fork()) == 0:
    signal.alarm(30)
    os._exit(not __import__("slow").is_whole)
forked.set()
assert os.waitpid(child, 0)[1] == 0
"""


def run(code, folder):
    return subprocess.run([sys.executable, "-c", code], cwd=folder, env=environment()).returncode


def test_a_child_imports_what_another_thread_was_importing(tmp_path):
    (tmp_path / "slow.py").write_text(SLOW_MODULE)
    assert run(FORKS_DURING_AN_IMPORT, tmp_path) == 0


def test_importing_the_package_installs_no_hook(tmp_path):
    assert run("import os, random; os.register_at_fork = None; import pykustomize", tmp_path) == 0
