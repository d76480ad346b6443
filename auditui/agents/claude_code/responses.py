"""Finds the requests in Claude Code's assistant lines.

A response is written as one line per content block, each with the whole usage, and early lines can hold a placeholder
for the output. A relay can give every response the same id.
"""

from auditui.agents.calls import server_in
from auditui.agents.claude_code.chain import WARM_UP, Chain, Response
from auditui.agents.claude_code.records import Block, Line, Message, Usage
from auditui.agents.recorder import epoch
from auditui.model.requests import Request
from auditui.model.usage import Kind
from auditui.text.size import checksum, checksum_of

_RECENT_RESPONSES = 32
_USUAL_TIERS = (None, "", "standard", "default", "auto")
_NO_REGION = (None, "", "global", "not_available")
_MOST_SEARCHES = 10_000
_SIDE_NAMES = {"advisor_message": "advisor"}


def _name(record: Line, message: Message) -> str:
    return message.id or record.request_id or record.uuid or str(record.timestamp)


def continued(chain: Chain, record: Line, message: Message, usage: Usage) -> Response | None:
    """The response of which this is a further line, if any."""
    response = chain.responses.get(_name(record, message))
    if response is None:
        return None
    if record.request_id and response.request_id and record.request_id != response.request_id:
        return None
    if response.user_lines == chain.user_lines or (response.is_split and record.request_id):
        return response  # nothing was sent in between, so there was no other request
    request = chain.requests[response.position]
    has_same_input = (request.fresh, request.read, request.write) == usage.input
    if request.prompt and any(usage.input) and not has_same_input:
        return None
    has_other_output = response.has_ended and message.stop_reason and request.output != usage.output_tokens
    if not record.request_id and (has_other_output or request.run != chain.run):
        return None
    return response


def first_line(chain: Chain, record: Line, message: Message, usage: Usage) -> Response:
    """Bills a new request. Copies of it in other files have the same ids, time and input."""
    name = _name(record, message)
    fresh, read, write = usage.input
    key = checksum(f"{name} {record.request_id or record.timestamp} {fresh} {read} {write}")
    request = Request(key, epoch(record.timestamp), 0, 0, 0, 0, model=message.model or "unknown")
    request.effort = record.effort if isinstance(record.effort, str) else ""
    if chain.run < 0 and chain.parent:  # 2.0 logs no prompt for a warm-up
        chain.begin(Kind.HOUSEKEEPING, request.time, name=WARM_UP)
    chain.bill(request)
    chain.mark(failed=False)
    response = Response(len(chain.requests) - 1, record.request_id or "", chain.user_lines)
    chain.responses.pop(name, None)
    chain.responses[name] = response
    if len(chain.responses) > _RECENT_RESPONSES:
        del chain.responses[next(iter(chain.responses))]
    return response


def add_line(chain: Chain, response: Response, message: Message, usage: Usage) -> None:
    response.user_lines = chain.user_lines
    response.has_ended = bool(message.stop_reason)
    if not response.is_split:
        _take_largest(chain.requests[response.position], usage)
        if usage.iterations and len(usage.iterations) > 1:
            _split(chain, response, usage.iterations)
    blocks = message.content if isinstance(message.content, list) else [Block("text", message.content)]
    for block in blocks:
        _add_block(chain, chain.requests[response.position], block)


def _take_largest(request: Request, usage: Usage) -> None:
    """It runs for every line, and `max` would take three times as long."""
    fresh, read, write = usage.input
    output = usage.output_tokens or 0
    if fresh > request.fresh:
        request.fresh = fresh
    if read > request.read:
        request.read = read
    if write > request.write:
        request.write = write
    if output > request.output:
        request.output = output
    if usage.cache_creation:
        request.write_1h = max(request.write_1h, usage.cache_creation.ephemeral_1h_input_tokens or 0)
    if usage.output_tokens_details:
        request.reasoning = max(request.reasoning, usage.output_tokens_details.thinking_tokens or 0)
    if usage.server_tool_use and usage.server_tool_use.web_search_requests:
        request.searches = min(usage.server_tool_use.web_search_requests, _MOST_SEARCHES)
    if usage.speed not in _USUAL_TIERS:
        request.tier = str(usage.speed)
    elif usage.service_tier not in _USUAL_TIERS:
        request.tier = str(usage.service_tier)
    if usage.inference_geo not in _NO_REGION:
        request.region = str(usage.inference_geo)


def _split(chain: Chain, response: Response, iterations: list[Usage]) -> None:
    """One response can take several model calls. Its own usage is the sum of the plain ones, and lacks the others."""
    response.is_split = True
    whole = chain.requests[response.position]
    plain = []
    for position, iteration in enumerate(iterations):
        request = Request(
            checksum_of(whole.key, position), whole.time, 0, 0, 0, 0, model=iteration.model or whole.model
        )
        request.region = whole.region
        _take_largest(request, iteration)
        if iteration.type == "message":
            plain.append(request)
        elif request.prompt or request.output:
            name = _SIDE_NAMES.get(iteration.type or "", iteration.type or "other steps")
            chain.side_requests.setdefault(name, []).append(request)
    adds_up = sum(request.prompt + request.output for request in plain) == whole.prompt + whole.output
    if len(plain) < 2 or not adds_up or response.position != len(chain.requests) - 1:
        return
    for later in plain[1:]:
        whole.fresh -= min(whole.fresh, later.fresh)
        whole.read -= min(whole.read, later.read)
        whole.write -= min(whole.write, later.write)
        whole.output -= min(whole.output, later.output)
        if not later.write_1h:
            later.write_1h = min(later.write, max(0, whole.write_1h - whole.write))
        whole.write_1h -= min(whole.write_1h, later.write_1h)
        later.tier = whole.tier
        later.effort = whole.effort
        chain.bill(later)
    response.position = len(chain.requests) - 1


def _add_block(chain: Chain, request: Request, block: Block) -> None:
    if block.type == "text":
        request.words += chain.reply(block.text or "")
    elif block.type in ("thinking", "redacted_thinking"):
        request.thinks = True
    elif block.type == "tool_use":
        call_id = block.id or ""
        tool = block.name or "tool"
        request.arguments += chain.call(call_id, tool, block.input, server_in(tool))
        chain.skill = chain.open_calls[call_id].skill or chain.skill
        run = chain.current
        if run and run.name == WARM_UP and not run.prompt:  # 2.0 logs no prompt for a subagent either, but that acts
            run.kind = Kind.SUBAGENT
            run.name = ""
