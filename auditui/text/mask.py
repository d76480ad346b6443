"""Keeps secrets and terminal escapes out of everything that is stored or shown."""

import re
from functools import cache, lru_cache

MASK = "[masked]"
ELLIPSIS = "…"

_NAME = r"(?:api[_-]?key|access[_-]?key|private[_-]?key|secret|token|passw(?:or)?d|passphrase|credential|пароль|ключ)"
_VALUE = r"""(?:"[^"\n]{4,200}"|'[^'\n]{4,200}'|[^\s"'&;,]{4,})"""
_NAME_HINTS = "key cret ken ssw ssph dentia ароль ключ"
# Each shape has pieces of lower-case text, one of which it must hold. Looking for those is far cheaper than the shapes.
_KEYS = (
    ("k- k_", r"\b(?:sk|pk|rk)[-_](?=[\w-]*\d)[\w-]{16,}"),
    (
        "ghp_ gho_ ghu_ ghs_ ghr_ hub_p glpat xox xapp- xai- hf_ npm_ k_ pypi- whsec",
        r"\b(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|hf_|npm_|gsk_|xai-|pypi-|whsec_)[\w-]{16,}",
    ),
    ("aiza", r"\bAIza[\w-]{30,}"),
    ("akia asia", r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    (":", r"(?P<keep>:)(?<=\d{8}:)[\w-]{30,}"),
)
"""Each holds a word of 19 characters or more."""
_ANYWHERE = (
    ("eyj", r"\beyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?"),
    ("hooks", r"(?P<keep>hooks\.slack\.com/services/|/api/webhooks/)[\w/-]{16,}"),
    ("bearer zation:", r"(?P<keep>(?i:\b(?:bearer|authorization: *(?:basic|token)) +))[\w.~+/=-]{8,}"),
    ("mysql sshpass", r"(?P<keep>\b(?:mysql\w* [^\n]{0,200}?-p|sshpass -p ?))[^\s]{3,}"),
)
_AFTER_A_SIGN = (
    ("key", r"-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]*PRIVATE KEY-----|\Z)"),
    ("@", r"(?P<keep>://[^\s/:@]{1,100}:)[^\s/@]+(?=@)"),
    ("curl", r"(?P<keep>\bcurl\b[^\n]{0,200}? (?:-u|--user) +['\"]?[^\s:]{1,100}:)[^\s'\"]+"),
    (_NAME_HINTS, rf"(?P<keep>--(?i:[a-z-]{{0,20}}{_NAME} +)){_VALUE}"),
    (
        f"{_NAME_HINTS} _pass _pwd",
        rf"(?P<keep>(?i:(?:{_NAME}(?:_\w{{1,12}})?|_key|_pass|_pwd|[?&]key)[\"']? *(?:[=:]| is ) *)){_VALUE}",
    ),
)
"""Each holds `:`, `=`, `--` or ` is `."""
_SHAPES = (*_KEYS, *_ANYWHERE, *_AFTER_A_SIGN)
_KEY_HINTS, _ANYWHERE_HINTS, _SIGN_HINTS = (
    tuple(sorted({hint for hints, _ in shapes for hint in hints.split()}))
    for shapes in (_KEYS, _ANYWHERE, _AFTER_A_SIGN)
)
_WORDS_AS_W = re.sub(rb"[\w?-]", b"w", bytes(range(256)))  # `?` stands for whatever is not ASCII
_LONG_WORD = b"w" * 19
_SHORTEST_SECRET = len("_key=abcd")
_ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)?)")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_HOMES = re.compile(r"(?<![\w.~-])(?:/(?:home|Users)/[^/\s'\"]+|/root(?=/)|[A-Za-z]:[\\/]+Users[\\/]+[^\\/\s'\"]+)")


def _hide(match: re.Match[str]) -> str:
    return (match[match.lastgroup] if match.lastgroup else "") + MASK


@cache
def _shapes(found: tuple[str, ...]) -> list[re.Pattern[str]]:
    """Words end by ASCII rules, since Chinese puts no space before a key."""
    return [re.compile(shape.replace(r"\b", r"(?a:\b)")) for hints, shape in _SHAPES if set(hints.split()) & set(found)]


def mask(text: str) -> str:
    """The text with anything shaped like a key, token or password replaced."""
    if len(text) < _SHORTEST_SECRET:
        return text
    lower, hints = text.lower(), _ANYWHERE_HINTS
    if _LONG_WORD in text.encode("ascii", "replace").translate(_WORDS_AS_W):
        hints += _KEY_HINTS
    if ":" in text or "=" in text or "--" in text or " is " in lower:
        hints += _SIGN_HINTS
    if found := [hint for hint in hints if hint in lower]:
        for shape in _shapes(tuple(found)):
            text = shape.sub(_hide, text)
    return text


_mask_short = lru_cache(maxsize=128)(mask)  # a job says and runs the same on every tick


def excerpt(text: str, limit: int) -> str:
    """The masked start of a text. Masking looks past the limit, so that a key is not cut into something harmless."""
    text = _mask_short(text[: limit + 120].strip())
    return text if len(text) <= limit else text[: limit - 1] + ELLIPSIS


def is_verbatim(text: str) -> bool:
    """Whether an excerpt is the whole, unmasked original, and so safe to put in a script."""
    return bool(text) and MASK not in text and not text.endswith(ELLIPSIS) and not _CONTROLS.search(text)


def printable(text: str) -> str:
    """The text without escape codes and control characters; line breaks and tabs stay."""
    return _CONTROLS.sub("", _ESCAPES.sub("", text))


def with_tilde(command: str, home: str) -> str:
    """A shell command with `~` for the home folder, wherever a shell would expand that back."""
    pattern = rf"""("(?:\\.|[^"\\])*"|'[^']*')|(?<![^\s<>]){re.escape(home)}(?=/|\s|$)"""
    return re.sub(pattern, lambda found: found[1] or "~", command) if home else command


def one_line(text: str, limit: int = 80) -> str:
    """Users' text made fit for a sentence. Backticks go, because in our own strings they mark code."""
    flat = " ".join(printable(text[: limit * 4 + 200]).split()).replace("`", "'")
    return excerpt(_HOMES.sub("~", flat), limit)
