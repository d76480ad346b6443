"""Drives the wizard as a user would, and reads its screen as text."""

import asyncio
import functools
from contextlib import asynccontextmanager

from auditui.tui.app import Wizard


def asynchronous(test):
    @functools.wraps(test)
    def run(*arguments, **fixtures):
        asyncio.run(test(*arguments, **fixtures))

    return run


class User:
    def __init__(self, app, pilot):
        self.app = app
        self.pilot = pilot

    @property
    def state(self):
        return self.app.state

    @property
    def plan(self):
        return self.state.document.plan

    @property
    def page(self):
        return type(self.app.screen).__name__

    @property
    def strips(self):
        return self.app.screen._compositor.render_strips(self.app.size)

    @property
    def lines(self):
        return [strip.text.rstrip() for strip in self.strips]

    @property
    def text(self):
        """With each run of spaces and line breaks as one space."""
        return " ".join(" ".join(self.lines).split())

    def line_with(self, words):
        return next(line for line in self.lines if words in line)

    async def drawn(self):
        """Waits until no message is left and the screen is painted, whatever workers do."""
        quiet_rounds = 0
        while quiet_rounds < 2 and self.app.is_running and self.app.return_code is None:
            await self.pilot.pause(0)
            nodes = [self.app, *self.app.screen.walk_children(with_self=True)]
            quiet_rounds = 0 if any(node.message_queue_size for node in nodes) else quiet_rounds + 1

    async def settle(self):
        await self.drawn()
        while self.app.workers and self.app.return_code is None:
            await self.app.workers.wait_for_complete()
            await self.drawn()

    async def hit(self, key):
        """One key, with no wait for the workers that it starts."""
        self.app.simulate_key(key)
        await self.drawn()

    async def press(self, keys):
        for key in keys.split():
            self.app.simulate_key(key)
            await self.settle()

    async def enter(self, text):
        """Replaces what the open field holds, and presses Enter."""
        self.app.screen.query_one("Input").value = text
        await self.settle()
        await self.press("enter")

    async def point_at(self, words):
        """Moves the cursor to the first row that shows these words."""
        await self.press("home")
        for _ in self.app.screen.rows.items:
            if any(line.lstrip().startswith("▸") and words in line for line in self.lines):
                return
            await self.press("down")
        raise AssertionError(f"No row has {words!r}:\n" + "\n".join(self.lines))

    async def ask_about(self, step, words):
        """Goes to the question of this step that holds these words."""
        await self.press(str(step))
        while words not in self.text:
            assert self.state.stop.step == step, f"No question has {words!r}"
            await self.press("n")


@asynccontextmanager
async def wizard(source, size=(80, 24), *, waits=True, **options):
    app = Wizard(source, **options)
    async with app.run_test(size=size) as pilot:
        user = User(app, pilot)
        await (user.settle() if waits else user.drawn())
        yield user
