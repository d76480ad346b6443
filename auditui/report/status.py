"""The day's status, short enough for an agent to read whole."""

from auditui.history.status import Share, Status
from auditui.report.markup import text
from auditui.text.mask import one_line
from auditui.text.words import count, money, tokens

_CATEGORIES, _MODELS = 6, 3
_NAME_BYTES = 32


def _lines(shares: dict[str, Share], most: int) -> list[str]:
    """What is over its budget comes first. Names are cut by bytes, which bounds their tokens in any script."""
    ordered = sorted(shares.items(), key=lambda entry: entry[1].status == "OK")
    lines = [
        f"- `{one_line(name).encode()[:_NAME_BYTES].decode(errors='ignore') or ' '}`: {tokens(share.tokens)}, "
        f"{count(share.sessions, 'session')}" + f", {share.status}" * (share.status != "OK")
        for name, share in ordered[:most]
    ]
    rest = [share.tokens for _, share in ordered[most:]]
    return lines + [f"- {len(rest)} more: {tokens(sum(rest))}"] * bool(rest)


def markdown(status: Status) -> str:
    budget = status.budget
    limits = [
        f"{level} over {show(limit)}"
        for level, show, limit in (
            ("WARN", tokens, budget.warn_tokens),
            ("WARN", money, budget.warn_dollars),
            ("CRITICAL", tokens, budget.critical_tokens),
            ("CRITICAL", money, budget.critical_dollars),
        )
        if limit is not None
    ]
    cost = "unpriced" if status.total_cost is None else f"{money(status.total_cost)} API-equivalent"
    lines = [
        f"# Tokens on {status.day}: {status.status}{' (demo)' * status.demo}",
        "",
        f"{status.total_tokens:,} tokens in {count(status.session_count, 'session')}, "
        f"{cost}. As of {status.generated_at}.",
        f"Budget: {', '.join(limits) or 'none'}.",
        *(f"Incomplete: {text(one_line(warning, 100))}." for warning in status.warnings[:1]),
    ]
    if status.categories:
        lines += [
            "",
            "By scenario:",
            *_lines(status.categories, _CATEGORIES),
            "",
            "By model:",
            *_lines(status.models, _MODELS),
        ]
    return "\n".join(lines) + "\n"
