"""Times each key of a walk through the wizard, and prints JSON. It runs in a process of its own, so imports count.

python -m tests.benchmark.wizard HOME            on the latest week that has logs
python -m tests.benchmark.wizard --make KIND DIR writes a large home first: `projects` or `context`
"""

import argparse
import asyncio
import json
import time
from pathlib import Path

WALK = (
    "down down enter escape 1 down enter escape n down 2 down 3 right left d escape v down escape "
    "tab down end s slash escape home space escape 4 5 v escape 6 enter 7 down space space right enter escape a escape "
    "tab tab tab enter down enter down escape escape escape t t question_mark escape 0"
)
_PROJECTS = 500
_CONTEXT_BYTES = 2_000_000


def make(kind, home, scale):
    from auditui.demo.formats import claude_code
    from auditui.demo.script import HOME, Conversation, Step, Turn, put
    from tests.support.audits import SONNET, at, lines

    projects = round(_PROJECTS * scale) if kind == "projects" else 1
    for number in range(projects):
        project = f"{HOME}/project-{number}"
        text = f"# Project {number}\n\n## History\n{lines(150, f'note{number}')}"
        block = 0
        while kind == "context" and len(text) < _CONTEXT_BYTES * scale:
            block += 1
            text += f"\n## Topic {block}\n{lines(15, f'topic{block}')}"
        files = {f"{project}/CLAUDE.md": text}
        put(home, f"{project}/CLAUDE.md", text)
        steps = [Step("shell", f"make part-{n}", lines(600 if n == 0 else 20, f"p{number}")) for n in range(8)]
        turn = Turn(at(number % 7, 9 + number / 60), "Build it", [*steps, Step(say="Done.")])
        fixed = 10_000 + len(text) // 3
        claude_code.write(home, Conversation(f"chat-{number}", SONNET, [turn], fixed, project, files=files), [])


async def timed(user, key):
    """Until the screen has answered, and until its workers have too. Processor time does not grow with load."""
    page = user.page
    started = time.perf_counter()
    working = time.thread_time()
    await user.hit(key)
    drawn = time.perf_counter() - started
    own = time.thread_time() - working
    await user.settle()
    return {"page": page, "key": key, "drawn": drawn, "processor": own, "settled": time.perf_counter() - started}


async def main(home, launched):
    from auditui.agents.discovery import Source
    from auditui.model.period import Period
    from tests.wizard.driving import wizard

    async with wizard(Source((home,), period=Period.last_days(30)), (120, 36), waits=False, resume=False) as user:
        painted = time.time() - launched
        await user.settle()
        if user.state.latest_week:
            await user.press("enter")
        read = time.time() - launched
        await user.press("0")
        keys = [await timed(user, key) for key in WALK.split()]
    print(json.dumps({"paint": painted, "read": read, "steps": [key["drawn"] for key in keys], "keys": keys}))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home", type=Path)
    parser.add_argument("launched", type=float, nargs="?", help="when the caller started this process")
    parser.add_argument("--make", choices=["projects", "context"])
    parser.add_argument("--scale", type=float, default=1, help="of the home that is made")
    arguments = parser.parse_args()
    if arguments.make:
        make(arguments.make, arguments.home, arguments.scale)
    asyncio.run(main(arguments.home, arguments.launched or time.time()))
