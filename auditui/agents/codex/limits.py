"""The shares of a subscription's limits that Codex logs with nearly every request."""

from msgspec import Raw, Struct

from auditui.agents.recorder import epoch
from auditui.model.setup import Install
from auditui.model.usage import LimitReading
from auditui.scan.decoding import decode, decoder_of
from auditui.wording import say

_FULL_PERCENT = 100
_WANDER_SECONDS = 90
"""The reset time of one window differs by up to this much from one reading to the next."""
_WINDOWS_AT_ONCE = 2


class _Window(Struct):
    used_percent: float | None = None
    window_minutes: int | None = None
    resets_at: float | None = None
    resets_in_seconds: float | None = None


class _Limits(Struct):
    primary: _Window | None = None
    secondary: _Window | None = None
    plan_type: str | None = None


_LIMITS = decoder_of(_Limits)


class Meter(Struct):
    """One rollout's readings. A reading is kept only if it says something new."""

    readings: list[LimitReading] = []
    plan: str = ""
    time: float = 0
    last_seen: bytes = b""

    def note(self, logged: Raw, timestamp: str | None) -> None:
        written = bytes(logged)
        if written == self.last_seen or not written.startswith(b"{"):
            return
        self.last_seen = written
        limits = decode(_LIMITS, written)
        self.time = epoch(timestamp)
        self.plan = limits.plan_type or self.plan
        for window in (limits.primary, limits.secondary):
            if window and window.used_percent is not None:
                self._add(window, window.used_percent)

    def _add(self, window: _Window, percent: float) -> None:
        resets_at = window.resets_at
        if resets_at is None and window.resets_in_seconds is not None:
            resets_at = self.time + window.resets_in_seconds
        reading = LimitReading(self.time, window.window_minutes, resets_at, percent, percent >= _FULL_PERCENT)
        same_length = (old for old in reversed(self.readings) if old.window_minutes == window.window_minutes)
        if not _says_the_same(next(same_length, None), reading):
            self.readings.append(reading)


def _says_the_same(old: LimitReading | None, new: LimitReading) -> bool:
    if old is None or old.percent != new.percent:
        return False
    return abs((old.resets_at or 0) - (new.resets_at or 0)) <= _WANDER_SECONDS


def read_limits(install: Install, meters: list[Meter]) -> None:
    latest: dict[int | None, LimitReading] = {}
    for reading in sorted((reading for meter in meters for reading in meter.readings), key=lambda each: each.time):
        if not _says_the_same(latest.get(reading.window_minutes), reading):
            install.limits.append(reading)
        latest[reading.window_minutes] = reading
    with_plan = [meter for meter in meters if meter.plan]
    if with_plan:
        install.subscription = max(with_plan, key=lambda meter: meter.time).plan
    elif install.limits:
        install.subscription = "subscription"
    newest = sorted(latest.values(), key=lambda reading: reading.time)[-_WINDOWS_AT_ONCE:]
    install.quota = [
        say("coverage.quota", percent=reading.percent, window=reading.window_minutes * 60, time=reading.time)
        for reading in newest
        if reading.window_minutes and (reading.resets_at or reading.time) >= newest[-1].time
    ]
