"""Child processes for a test to kill or to hobble. They are forked, since importing takes a second."""

import multiprocessing
import os
import signal
from contextlib import contextmanager


@contextmanager
def child(work):
    """Runs `work(tell)`, and gives a way to hear what it tells. Leaving the block is a kill -9.

    SQLite forbids forking with a database open, so the world that it works on must be closed here.
    """
    hear, tell = multiprocessing.Pipe(duplex=False)

    def work_and_wait():
        work(tell.send)
        signal.pause()

    process = multiprocessing.get_context("fork").Process(target=work_and_wait)
    process.start()
    tell.close()
    with hear:
        try:
            yield Child(process, hear)
        finally:
            process.kill()
            process.join()


class Child:
    def __init__(self, process, pipe):
        self._process, self._pipe = process, pipe

    def hear(self):
        assert self._pipe.poll(120), "the child is stuck"
        return self._pipe.recv()

    def kill(self):
        """Gives all that it had told, and that has not been heard."""
        self._process.kill()
        self._process.join()
        assert self._process.exitcode == -signal.SIGKILL, "the child failed by itself"
        told = []
        try:
            while True:
                told.append(self._pipe.recv())
        except EOFError:
            return told

    def interrupt(self):
        os.kill(self._process.pid, signal.SIGINT)


def in_child(work):
    with child(lambda tell: tell(work())) as one:
        return one.hear()
