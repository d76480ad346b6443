"""The sandbox's scripted model, on the sandbox's own Python, with three additions.

- A file `~/forget` empties the cache, as a long pause would, and is then removed.
- A play named "side: TEXT" answers a request for a summary or a title that holds TEXT.
- The play "in order" gives one step to each request, so that it goes on after a compaction.
"""

import itertools
import json
import sys
from http.server import ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

sys.path.insert(0, "/opt/shared/rig")
import stub_model

FORGET = Path.home() / "forget"


class Script:
    def __init__(self):
        self.by_prompt = stub_model.next_step
        self.numbers = itertools.count()

    def next_step(self, plays, parts):
        if FORGET.exists():
            FORGET.unlink()
            stub_model.METER.prefixes.clear()
            self.numbers = itertools.count()
        has_tools = any(part.kind == "tool_schema" for part in parts)
        newest = itertools.takewhile(lambda part: part.kind != "assistant", reversed(parts))
        asked = "".join(part.text for part in (newest if has_tools else parts))
        for name, steps in plays.items():
            if name.startswith("side: ") and name.removeprefix("side: ") in asked:
                return name, 0, steps[0]
        if has_tools and "in order" in plays:
            number = next(self.numbers)
            steps = plays["in order"]
            return "in order", number, steps[min(number, len(steps) - 1)]
        return self.by_prompt(plays, parts)


if __name__ == "__main__":
    stub_model.next_step = Script().next_step
    stub_model.yaml = SimpleNamespace(safe_load=json.loads)  # it reads the plays for each request, and YAML is slow
    stub_model.ARGS = SimpleNamespace(plays=Path.home() / "plays.json", dump=Path.home() / "dump")
    stub_model.METER = stub_model.Meter(Path.home() / "ledger.jsonl")
    ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), stub_model.Handler).serve_forever()
