import os
import subprocess
import sys
from contextlib import closing
from functools import partial

import loky
import pytest

from hopweave.services.pool import Pool


def test_the_pool_recovers_from_a_lost_worker():
    with closing(Pool(1)) as pool:
        first = pool.call(os.getpid)
        with pytest.raises(loky.BrokenProcessPool):
            pool.call(partial(os._exit, 9))
        assert pool.call(os.getpid) not in (first, os.getpid())


FOLLOWER = """
import os, sys, time
from hopweave.services.pool import _follow

parent = int(sys.argv[1])
os.getppid = lambda: parent
_follow(parent)
print("following", flush=True)
time.sleep(600)
"""


def test_a_worker_ends_with_its_parent_even_where_an_orphan_keeps_its_parents_number():
    with (
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as parent,
        subprocess.Popen([sys.executable, "-c", FOLLOWER, str(parent.pid)], stdout=subprocess.PIPE) as worker,
    ):
        try:
            assert worker.stdout.readline().strip() == b"following"
            assert worker.poll() is None
            parent.kill()
            assert worker.wait(60) == 1
        finally:
            worker.kill()
