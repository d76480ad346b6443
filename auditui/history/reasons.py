"""The words that a fix's result carries beside its typed values."""

from auditui.model.comparison import FixResult, Reason
from auditui.wording import say


def measure_in_words(result: FixResult) -> str:
    if result.is_per_task:
        return say("measure.runs-per-task")
    return say(f"measure.{result.measured_as}")


def reason_in_words(result: FixResult) -> str:
    runs = result.runs
    job = result.job
    sentences = {
        Reason.UNCHANGED: say("reason.unchanged"),
        Reason.CANNOT_TELL: say("reason.cannot-tell"),
        Reason.HABIT_FOUND_AGAIN: say("reason.habit-found-again"),
        Reason.HABIT_NOT_FOUND: say("reason.habit-not-found"),
        Reason.FEW_RUNS: say("reason.few-runs", runs=runs),
        Reason.UNDER_A_DAY: say("reason.under-a-day"),
        Reason.MADE_AFTER_THE_LOGS: say("reason.made-after-the-logs"),
        Reason.SAME_RUNS: say("reason.same-runs"),
        Reason.JOB_UNSEEN: say("reason.job-unseen", job=job),
        Reason.FELL: say("reason.fell", runs=runs) if runs else say("reason.no-runs"),
        Reason.DELIVERS_AGAIN: say("reason.delivers-again", job=job),
        Reason.SAME: say("reason.same", runs=runs),
        Reason.ROSE: say("reason.rose", runs=runs, rise=-(result.measured or 0)),
        Reason.COST_ROSE: say("reason.cost-rose", rise=result.cost_change or 0),
        Reason.JOB_FAILS: say("reason.job-fails", job=job),
        Reason.JOB_STILL_FAILS: say("reason.job-still-fails", job=job),
        Reason.JOB_GONE: say("reason.job-gone", job=job),
        Reason.JOB_STOPPED: say("reason.job-stopped", job=job),
        Reason.DELIVERY_FAILS: say("reason.delivery-fails", job=job),
        Reason.NO_MESSAGES: say("reason.no-messages", job=job),
    }
    return sentences[result.why]
