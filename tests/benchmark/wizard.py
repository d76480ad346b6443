"""Prints the wizard's times on one home as JSON. It runs in a process of its own, so that imports count."""

import asyncio
import json
import sys
import time
from pathlib import Path


async def main(home, launched):
    from auditui.agents.discovery import Source
    from auditui.model.period import Period
    from auditui.tui.app import Wizard
    from tests.screenshots import settle

    app, steps = Wizard(Source((home,), period=Period.last_days(30))), []
    async with app.run_test(size=(120, 40)) as pilot:
        painted = time.time() - launched
        await settle(pilot)
        for step in range(1, 8):
            started, drawn = time.perf_counter(), asyncio.Event()
            app.go(step)
            while not (app.view.is_mounted and app.view.display):
                await asyncio.sleep(0.001)
            app.view.call_after_refresh(drawn.set)
            await drawn.wait()
            steps.append(time.perf_counter() - started)
            await settle(pilot)
    print(json.dumps({"paint": painted, "steps": steps}))


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), float(sys.argv[2])))
