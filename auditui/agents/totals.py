"""Usage that is known only as a total."""

from collections.abc import Sequence

from msgspec.structs import replace

from auditui.model.requests import Cut, Request, Requests
from auditui.model.usage import FixedPrompt, Kind, Part, Piece, Run, Session

UNKNOWN_PROMPT: FixedPrompt = (Piece(Part.UNEXPLAINED, "not logged", is_guessed=True),)
TALK_PROMPT: FixedPrompt = (Piece(Part.CONVERSATION, "conversation", is_guessed=True),)


def apportion(total: int, weights: Sequence[float]) -> list[int]:
    """Whole shares that add up to the total exactly."""
    if not weights:
        return []
    if sum(weights) <= 0:
        weights = [1] * len(weights)
    whole = sum(weights)
    shares = []
    given = 0
    weight_so_far = 0.0
    for weight in weights[:-1]:
        weight_so_far += weight
        due = min(total, round(total * weight_so_far / whole))
        shares.append(due - given)
        given = due
    return [*shares, total - given]


def chore(session_id: str, parent: str, name: str, requests: list[Request], fixed_prompt: FixedPrompt) -> Session:
    """Requests that the agent made for itself. Each is a run of its own, with no history."""
    runs = tuple(Run(Kind.HOUSEKEEPING, request.time, name=name) for request in requests)
    apart = Requests.of(replace(request, run=run, cut=Cut.RESET) for run, request in enumerate(requests))
    return Session(
        session_id, requests[0].time, parent=parent, requests=apart, runs=runs, fixed_prompts=(fixed_prompt,)
    )
