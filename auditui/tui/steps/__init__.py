"""The wizard's steps, one module each."""

from auditui.tui.steps.base import StepView
from auditui.tui.steps.context import Context
from auditui.tui.steps.cron import Cron
from auditui.tui.steps.output import Output
from auditui.tui.steps.plan import PlanView
from auditui.tui.steps.reasoning import Reasoning
from auditui.tui.steps.scenarios import Scenarios
from auditui.tui.steps.sources import Sources
from auditui.tui.steps.tools import Tools

STEPS: tuple[type[StepView | Sources], ...] = (Sources, Scenarios, Reasoning, Context, Tools, Output, Cron, PlanView)
