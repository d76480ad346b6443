"""Hides what has the shape of a secret. No list of shapes is complete, so exports rely on `harmless.py` first."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

MASK = "[masked]"
ELLIPSIS = "…"


class _Shape(NamedTuple):
    """A group named `keep` is what stands before the secret."""

    hints: str
    """Pieces of lower-case text, one of which it must hold. Looking for those is far cheaper than the pattern."""
    pattern: str


_SECRET_NAME = (
    r"(?:(?:api|access|private|secret|subscription)[ _-]?key|secret|token|passw(?:or)?d|passphrase|credential"
    r"|парол\w{1,2}|ключ|секрет|токен|密码|密钥|パスワード)"
)
_NAME_HINTS = "key cret ken ssw ssph dentia арол ключ екрет окен 密 パス"
# A value that the shell fills in, such as $(cat file), is not the secret itself. Nor is a plain count.
_VALUE = r"""(?!["']?[$`]|\[masked]|\d{1,7}\b(?![\w-]))(?:"[^"\n]{4,200}"|'[^'\n]{4,200}'|[^\s"'&;,]{4,})"""
_PASSWORD_WORD = r"(?:password|passphrase|парол\w{1,2}|密码|パスワード)"

_LONG_WORD_SHAPES = (
    _Shape("k- k_", r"\b(?:sk|pk|rk)[-_](?=[\w-]*\d)[\w-]{16,}"),
    _Shape(
        "ghp_ gho_ ghu_ ghs_ ghr_ hub_p glpat xox xapp- xai- hf_ npm_ k_ pypi- whsec vly- vapi- ya29",
        r"\b(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|hf_|npm_|gsk_|xai-|pypi-|whsec_|tvly-|nvapi-|ya29\.)"
        r"[\w-]{16,}",
    ),
    _Shape("aiza", r"\bAIza[\w-]{30,}"),
    _Shape("akia asia", r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b"),
    _Shape("sg.", r"\bSG\.[\w-]{19,}\.[\w-]{16,}"),
    _Shape(":", r"(?P<keep>:)(?<=\d{8}:)[\w-]{30,}"),
    _Shape("@", r"(?P<keep>://)[\w-]{19,}(?=@)"),
    _Shape("_key", r"(?P<keep>_key +)[\w/+-]{19,}"),
)
"""Each holds a word of 19 characters or more."""

_PLAIN_SHAPES = (
    _Shape("eyj", r"\beyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?"),
    _Shape("hooks", r"(?P<keep>hooks\.slack\.com/services/|/api/webhooks/)[\w/-]{16,}"),
    _Shape("bearer", r"(?P<keep>(?i:\bbearer +))[\w.~+/=-]{8,}"),
    _Shape("mysql", rf"(?P<keep>\bmysql\w* [^\n]{{0,200}}?-p){_VALUE}"),
    _Shape("sshpass mongo", rf"(?P<keep>\b(?:sshpass|mongo\w*) (?:[^\n]{{0,200}}? )?-p ?){_VALUE}"),
    _Shape("redis", rf"(?P<keep>\bredis-cli (?:[^\n]{{0,200}}? )?-a ){_VALUE}"),
    # In prose, the first word after "password" that is not made of small letters alone.
    _Shape(
        "ssw ssph арол 密 パス",
        rf"(?P<keep>(?i:{_PASSWORD_WORD})(?:\W{{1,5}}[^\W\d_]+(?=\W)){{0,3}}?[\s*:=—-]{{1,5}})"
        r"(?=[^\s\[$`]\S*[A-Z\d])[!-~]{6,}",
    ),
)

_SIGN_SHAPES = (
    _Shape("key", r"-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]*PRIVATE KEY-----|\Z)"),
    _Shape("@", r"(?P<keep>://[^\s/:@]{0,100}:)(?!\d{1,5}/|\$)[^\s@]{1,200}(?=@)"),
    _Shape("curl", r"(?P<keep>\bcurl\b[^\n]{0,200}? (?:-[a-zA-Z]*u|--user) +['\"]?[^\s:]{1,100}:)(?!\$)[^\s'\"]+"),
    _Shape("zation:", r"(?P<keep>(?i:authorization: *(?:[a-z-]{3,8} +)?))[\w.~+/=-]{8,}"),
    _Shape(_NAME_HINTS, rf"(?P<keep>--(?i:[a-z-]{{0,20}}{_SECRET_NAME} +)){_VALUE}"),
    _Shape(
        f"{_NAME_HINTS} pass _pwd appid",
        rf"(?P<keep>(?i:(?:{_SECRET_NAME}(?:_\w{{1,12}})?|_key|_pass|sshpass|_pwd|[?&](?:key|appid))"
        rf"""\\?["']? *(?:[=:]| is )[ *]*(?:\\")?)){_VALUE}""",
    ),
)
"""Each holds `:`, `=`, `--` or ` is `."""

SHAPES = (*_LONG_WORD_SHAPES, *_PLAIN_SHAPES, *_SIGN_SHAPES)

_ONLY_NAMES = (
    r"(?<![A-Za-z\d])(?=[A-Za-z]*\d)(?=\d*[A-Za-z])[A-Za-z\d]{16,}",  # a random word, such as a key or a user's id
    r"\+\d[\d ()-]{7,}\d",  # a phone number
    r"(?<![A-Za-z\d])\d{9,}(?![A-Za-z\d])",  # a phone number or a chat's id
    r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}",  # a mail address
)
_PRIVATE_IN_A_NAME = re.compile("|".join(_ONLY_NAMES))
"""Too common in other text to hide there."""

_WORDS_AS_W = re.sub(rb"[\w?-]", b"w", bytes(range(256)))  # `?` stands for whatever is not ASCII
_LONG_WORD = b"w" * 19
_SHORTEST_SECRET = len("_key=abcd")
_LOOK_AHEAD_CHARS = 120
_ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)?)")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_HOMES = re.compile(r"(?<![\w.~-])(?:/(?:home|Users)/[^/\s'\"]+|/root(?=/)|[A-Za-z]:[\\/]+Users[\\/]+[^\\/\s'\"]+)")


def _hints(shapes: tuple[_Shape, ...]) -> tuple[str, ...]:
    return tuple(sorted({hint for shape in shapes for hint in shape.hints.split()}))


_LONG_WORD_HINTS = _hints(_LONG_WORD_SHAPES)
_PLAIN_HINTS = _hints(_PLAIN_SHAPES)
_SIGN_HINTS = _hints(_SIGN_SHAPES)


@cache
def patterns_with(hints: tuple[str, ...]) -> list[re.Pattern[str]]:
    """Words end by ASCII rules, since Chinese puts no space before a key."""
    hinted = (shape for shape in SHAPES if set(shape.hints.split()) & set(hints))
    return [re.compile(shape.pattern.replace(r"\b", r"(?a:\b)")) for shape in hinted]


def _hide(match: re.Match[str]) -> str:
    return match.groupdict().get("keep", "") + MASK


def mask(text: str) -> str:
    """The text with anything shaped like a key, token or password replaced."""
    if len(text) < _SHORTEST_SECRET:
        return text
    lower = text.lower()
    hints = _PLAIN_HINTS
    if _LONG_WORD in text.encode("ascii", "replace").translate(_WORDS_AS_W):
        hints += _LONG_WORD_HINTS
    if ":" in text or "=" in text or "--" in text or " is " in lower:
        hints += _SIGN_HINTS
    found = [hint for hint in hints if hint in lower]
    if found:
        for pattern in patterns_with(tuple(found)):
            text = pattern.sub(_hide, text)
    return text


_mask_short = lru_cache(maxsize=128)(mask)  # a job says and runs the same on every tick


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + ELLIPSIS


def excerpt(text: str, limit: int) -> str:
    """The masked start of a text. Masking looks past the limit, so that a key is not cut into something harmless."""
    return _cut(_mask_short(text[: limit + _LOOK_AHEAD_CHARS].strip()), limit)


def is_verbatim(text: str) -> bool:
    """Whether an excerpt is the whole, unmasked original, and so safe to put in a script."""
    return bool(text) and MASK not in text and not text.endswith(ELLIPSIS) and not _CONTROLS.search(text)


def printable(text: str) -> str:
    """The text without escape codes and control characters; line breaks and tabs stay."""
    return _CONTROLS.sub("", _ESCAPES.sub("", text))


def for_screen(text: str) -> str:
    """A whole text, masked and printable."""
    return printable(mask(text))


def flat(text: str, limit: int) -> str:
    """Masked, on one line, and with `~` for a home. Backticks go, because in our own sentences they mark code."""
    words = printable(text[: limit * 4 + _LOOK_AHEAD_CHARS]).split()
    return excerpt(_HOMES.sub("~", " ".join(words).replace("`", "'")), limit)


@lru_cache(maxsize=4096)
def one_line(text: str, limit: int = 80) -> str:
    """A name made fit for a sentence or an export."""
    return _cut(_PRIVATE_IN_A_NAME.sub(MASK, flat(text, limit + _LOOK_AHEAD_CHARS)), limit)
