"""A person at an agent's terminal interface, for what no headless run does."""

import subprocess
import time
from contextlib import contextmanager

from tests.proof.agents.base import PROJECT
from tests.proof.bench import HOME, wait

_PAUSE_SECONDS = 2
"""Keys that come faster are taken for pasted text."""


def _tmux(*arguments):
    return subprocess.run(["tmux", "-S", HOME / "tmux.sock", *arguments], capture_output=True, text=True).stdout


class Terminal:
    def screen(self):
        return _tmux("capture-pane", "-p")

    def wait_for(self, text):
        wait(lambda: text in self.screen(), text, seconds=90)
        time.sleep(_PAUSE_SECONDS)

    def press(self, key):
        _tmux("send-keys", key)

    def enter(self, text):
        _tmux("send-keys", "-l", "--", text)
        time.sleep(_PAUSE_SECONDS)
        self.press("Enter")


@contextmanager
def opened(command, ready):
    _tmux("new-session", "-d", "-x", "160", "-y", "50", "-c", PROJECT, command)
    terminal = Terminal()
    try:
        terminal.wait_for(ready)
        yield terminal
    except TimeoutError:
        print(terminal.screen())
        raise
    finally:
        _tmux("kill-server")
        time.sleep(_PAUSE_SECONDS)
