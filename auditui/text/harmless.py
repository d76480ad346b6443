"""What an export may repeat of a prompt or a command: only words that are plainly harmless.

A password can look like any word. So a word passes by what it is known to be, and the first doubt ends the quote.
"""

import re

from auditui.text.mask import ELLIPSIS, flat, one_line

_LONGEST_COMMAND = 200
_NAME_WORDS = 5
_NAME_CHARS = 40

_SEPARATORS = {"|", "||", "&&", ";"}
_REDIRECTIONS = {">", ">>", "<", "2>&1", "2>/dev/null", ">/dev/null", ".", ".."}
_PROGRAM = re.compile(r"(?:[~.]{0,2}/(?:[a-z_.-]+/)*)?[a-z][a-z_.-]{0,23}\d{0,2}")
_FLAG = re.compile(r"-[a-zA-Z]{1,2}|-\d{1,3}|--[a-z][a-z-]{0,23}")
_SMALL_NUMBER = re.compile(r"\d{1,3}|\d{1,4},\d{1,4}p")
_FILE_ENDINGS = (
    "c cfg cpp cs css csv db go h html ini ipynb java js json jsonl jsx kt lock log md mjs out pdf php png py rb rs "
    "rst sh sql status svg swift toml ts tsv tsx txt vue xml yaml yml"
)
_FILE = re.compile(rf"[\w~./*-]{{1,160}}\.(?:{'|'.join(_FILE_ENDINGS.split())})")
_FOLDER = re.compile(r"~?(?:[\w.-]{0,24}/)+")
_SUBCOMMANDS = """
    add all apply branch build check checkout ci clean commit compose describe dev diff exec fetch fmt get inspect
    install issue lint list log logs ls merge ping plan pods pr ps pull push pytest rebase run search show start stash
    status stop sync test tests update version view
"""
_KNOWN_WORDS = {*_SUBCOMMANDS.split(), *_REDIRECTIONS}

_PLAIN_WORD = re.compile(r"[^\W\d_]{1,15}(?:['-][^\W\d_]{1,15})?")
_INTRODUCES_A_SECRET = re.compile(
    r"pass|pwd|secret|token|key|login|user|auth|cred|\bpin|code|\bwith\b|\busing\b|\bas\b"
    r"|парол|ключ|секрет|токен|логин|\bкод|\bпин|密|账|パス|暗証|비밀|contrase|senha|clave|kennwort",
    re.IGNORECASE,
)


def _is_path(word: str) -> bool:
    return bool(_FILE.fullmatch(word) or _FOLDER.fullmatch(word)) and one_line(word, _LONGEST_COMMAND) == word


def _is_harmless_argument(word: str, after: str) -> bool:
    word = word.strip("'\"")
    if after == "cd":
        return _is_path(word + "/")
    return word in _KNOWN_WORDS or bool(_FLAG.fullmatch(word) or _SMALL_NUMBER.fullmatch(word)) or _is_path(word)


def command(text: str) -> str:
    """A command or a path, up to its first word that is not a program, a flag, a small number or a file."""
    kept: list[str] = []
    for word in flat(text, _LONGEST_COMMAND).split():
        if not kept or kept[-1] in _SEPARATORS:
            is_harmless = bool(_PROGRAM.fullmatch(word)) or _is_path(word)
        else:
            is_harmless = word in _SEPARATORS or _is_harmless_argument(word, kept[-1])
        if not is_harmless:
            return " ".join([*kept, ELLIPSIS]) if kept else ""
        kept.append(word)
    return " ".join(kept)


def _is_plain(word: str) -> bool:
    has_usual_case = word[1:] == word[1:].lower()
    return (bool(_PLAIN_WORD.fullmatch(word)) and has_usual_case) or bool(_FILE.fullmatch(word) and _is_path(word))


def first_words(prompt: str) -> str:
    """The first few plain words of a prompt, for a job that has no name of its own. It can be empty."""
    kept: list[str] = []
    for written in flat(prompt, _LONGEST_COMMAND).split()[:_NAME_WORDS]:
        word = re.split("[，。：！？]", written)[0].strip("'\"«»*").rstrip(".,:;!?")
        if not _is_plain(word) or _INTRODUCES_A_SECRET.search(word) or len(" ".join([*kept, word])) > _NAME_CHARS:
            break
        if kept and word == "and":
            break
        kept.append(word)
        if not written.strip("'\"«»*").endswith(word):  # its clause ends here
            break
    return " ".join(kept)
