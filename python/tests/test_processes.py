import concurrent.futures
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
import wordloom
from wordloom import _pool
from wordloom._engine import Engine

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and fork")

ENDLESS = {"kind": "skipgram", "epochs": 1_000_000}


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True, check=False).stdout
    return state.strip()[:1] not in ("", "Z")


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_threads_get_their_own_answers(model):
    with concurrent.futures.ThreadPoolExecutor(16) as threads:
        assert list(threads.map(model.most_similar, model.words)) == model.most_similar_batch(model.words)


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_other_processes_can_query(method, model):
    expected = model.most_similar_batch(model.words[:8])
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map(model.most_similar, model.words[:8]) == expected
    assert model.most_similar_batch(model.words[:8]) == expected


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_uses_the_model_that_it_inherits(model):
    expected = model.most_similar("t1w1")
    child = multiprocessing.get_context("fork").Process(target=lambda: sys.exit(model.most_similar("t1w1") != expected))
    child.start()
    assert all(model.most_similar("t1w1") == expected for _ in range(200))
    child.join()
    assert child.exitcode == 0


def test_a_model_outlives_its_file(model, texts, tmp_path):
    model.save(tmp_path / "m.wl")
    loaded = wordloom.load(tmp_path / "m.wl")
    wordloom.train(texts, "cbow", dim=4, output=tmp_path / "m.wl")
    for same in (loaded, pickle.loads(pickle.dumps(loaded))):
        assert same.most_similar("t1w1") == model.most_similar("t1w1")
        np.testing.assert_array_equal(same.vectors, model.vectors)
    loaded.close()
    with pytest.raises(ValueError, match="closed"):
        loaded.most_similar("t1w1")


def test_ctrl_c_stops_training_and_nothing_else(model, texts):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job starts by ignoring it
    timer = threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT])

    def interrupt(report):
        if report["stage"] == "training" and timer.ident is None:
            timer.start()

    with pytest.raises(KeyboardInterrupt):
        wordloom.train(texts, progress=interrupt, **ENDLESS)
    assert all(engine in _pool._idle or engine.status is not None for engine in Engine.living)
    assert model.most_similar("t1w1")


def test_a_dead_engine_is_reported_and_replaced(model, texts):
    def kill_all(_=None):
        for engine in list(Engine.living):
            engine._process.kill()
            engine._process.wait()

    expected = model.most_similar("t1w1")
    with pytest.raises(wordloom.EngineError, match="status -9"):
        wordloom.train(texts, progress=kill_all, **ENDLESS)
    with pytest.warns(wordloom.WordloomWarning, match="replaced"):
        assert model.most_similar("t1w1") == expected


def test_no_engine_or_file_outlives_a_killed_parent(tmp_path):
    program = f"""
import os, wordloom
texts = ["a b c d e f"] * 500
model = wordloom.train(texts)
model.most_similar("a")
model.explore()
def die(report):
    if report["stage"] == "training":
        print(*[e._process.pid for e in wordloom._engine.Engine.living if e.status is None], flush=True)
        os.kill(os.getpid(), 9)
wordloom.train(texts, progress=lambda r: r["ended"] or die(r), **{ENDLESS})
"""
    env = {**os.environ, "TMPDIR": str(tmp_path)}
    pids = subprocess.run([sys.executable, "-c", program], env=env, stdout=subprocess.PIPE, check=False).stdout.split()
    assert len(pids) == 3
    wait_until(lambda: not any(is_running(int(pid)) for pid in pids))
    assert not list(tmp_path.iterdir())
