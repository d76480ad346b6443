"""Whether a command that a model typed can be run unchanged on any later day."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta

_MARGIN = timedelta(days=35)
"""A command can name last month, or a day of the next."""
_EPOCH_MARGIN_SECONDS = 400 * 86_400
_EPOCH_SCALES = (1, 10**3, 10**6, 10**9)
_YEAR_DIGITS = 4
_STAMP_DIGITS = (4, 6, 7, 8, 10, 12, 14)
"""A year alone, and with a month or week, a day of the year, a date, and then hours, minutes and seconds."""
_NUMBERS = re.compile(r"\d+(?:[-/._]\d+)*")
_WORD = re.compile(r"[^\W\d_]+")
_IN_A_NAME = re.compile(r"(?:[^\W\d][-_.=]?|/)$")
_COUNTED_PERIOD = re.compile(r"(?i)(?<![a-z])(?:month|week|quarter|wk|kw|cw|w|q)[-_ =]?\d{1,2}(?!\d)|\d{1,2}[月월周週]")
_MONTH_NAMES = (
    "january januar janvier enero janeiro gennaio январь января",
    "february februar février febrero fevereiro febbraio февраль февраля",
    "march märz mars marzo março март марта",
    "april avril abril aprile апрель апреля",
    "may mai mayo maio maggio май мая",
    "june juni juin junio junho giugno июнь июня",
    "july juli juillet julio julho luglio июль июля",
    "august août agosto август августа",
    "september sept septembre septiembre setembro settembre сентябрь сентября",
    "october oktober octobre octubre outubro ottobre октябрь октября",
    "november novembre noviembre novembro ноябрь ноября",
    "december dezember décembre diciembre dezembro dicembre декабрь декабря",
)
_SHORT_NAME_LETTERS = 3


def freezes_a_date(command: str, prompt: str, run_times: Sequence[float]) -> bool:
    """Whether the command spells a time near its runs, which the model worked out and the prompt does not hold.

    It errs towards yes: that costs a saving, and a wrong no costs an alarm.
    """
    times = run_times or [datetime.now().timestamp()]
    run_days = {date.fromtimestamp(time) for time in times}
    spellings = [*_numeric_dates(command, run_days, times[-1]), *_named_dates(command, run_days)]
    spellings += _COUNTED_PERIOD.findall(command)
    return any(not _holds(prompt, spelling) for spelling in spellings)


def _holds(prompt: str, spelling: str) -> bool:
    return re.search(rf"(?<![^\W_]){re.escape(spelling)}(?![^\W_])", prompt) is not None


def _near(run_days: set[date]) -> list[date]:
    first = min(run_days) - _MARGIN
    last = max(run_days) + _MARGIN
    return [first + timedelta(days=number) for number in range((last - first).days + 1)]


def _numeric_dates(command: str, run_days: set[date], run_time: float) -> Iterator[str]:
    near = _near(run_days)
    years = {str(day.year) for day in near}
    short_dates = {spelling for day in near for spelling in _short_spellings(day)}
    periods = {f"{day:%m}" for day in near}
    periods |= {day.strftime(form) for day in run_days for form in ("%V", "%U", "%W", "%j", "%d")}
    for found in _NUMBERS.finditer(command):
        parts = re.split(r"\D", found[0])
        is_in_a_name = _IN_A_NAME.search(command[: found.start()]) is not None
        if (
            any(_has_year(part, years) or _is_epoch(part, run_time) for part in parts)
            or "".join(part.zfill(2) for part in parts) in short_dates
            or (is_in_a_name and found[0] in periods)
        ):
            yield _with_its_name(command, found) if is_in_a_name else found[0]


def _with_its_name(command: str, found: re.Match[str]) -> str:
    """The number with the letters that touch it, as a prompt would hold it."""
    letters = re.search(r"[^\W\d_]*$", command[: found.start()])
    return (letters[0] if letters else "") + found[0]


def _short_spellings(day: date) -> list[str]:
    """Without a century and without separators."""
    return [day.strftime(form) for form in ("%y%m", "%m%y", "%m%d", "%d%m", "%y%m%d", "%d%m%y", "%m%d%y")]


def _has_year(digits: str, years: set[str]) -> bool:
    return len(digits) in _STAMP_DIGITS and (digits[:_YEAR_DIGITS] in years or digits[-_YEAR_DIGITS:] in years)


def _is_epoch(digits: str, run_time: float) -> bool:
    number = float(digits)
    return any(abs(number / scale - run_time) < _EPOCH_MARGIN_SECONDS for scale in _EPOCH_SCALES)


def _named_dates(command: str, run_days: set[date]) -> Iterator[str]:
    names = {name for day in _near(run_days) for name in _MONTH_NAMES[day.month - 1].split()}
    weekdays = {f"{day:%A}".lower() for day in run_days}
    if len(weekdays) == 1:  # a name that served on several days of the week is not today's
        names |= weekdays
    names |= {name[:_SHORT_NAME_LETTERS] for name in names}
    return (word for word in _WORD.findall(command) if word.lower() in names)
