"""Hermes answers the staff, and wakes a model every hour to send one fixed sentence."""

from auditui.demo import texts
from auditui.demo.formats import hermes
from auditui.demo.script import HOME, Conversation, Step, Turn, put, size
from auditui.demo.stories.shop import GPT, Shop
from auditui.model.period import DAYS_A_WEEK

_REMINDER = "Time to clean the rollers."
_PROMPT = f'Send "{_REMINDER}"'
_WORKING_HOURS = range(8, 19)
_JOB_TOOL_TOKENS = 8030
_CHAT_TOOL_TOKENS = 10_390


def write(shop: Shop) -> None:
    files = shop.put_files({f"{HOME}/.hermes/SOUL.md": "# Helper\nYou help the shop's staff on Telegram.\n"})
    put(shop.home, ".hermes/config.yaml", f"model:\n  default: {GPT}\nagent:\n  reasoning_effort: medium\n")
    system = size(hermes.system_prompt(files), GPT)
    rota = [Step("read", "rota.md", texts.JOURNAL[:800]), Step(say="The early shift is covered.")]
    conversations = []
    for day in range(DAYS_A_WEEK):
        question = Turn(shop.at(day, 8.3), "Who opens tomorrow?", rota)
        conversations.append(Conversation(f"staff-{day}", GPT, [question], system + _CHAT_TOOL_TOKENS, files=files))
        if shop.fixed:
            continue
        for hour in _WORKING_HOURS:
            run = Turn(shop.at(day, hour), _PROMPT, [Step(say=_REMINDER, think=90)], "clean-rollers")
            name = f"rollers-{day}-{hour}"
            conversations.append(Conversation(name, GPT, [run], system + _JOB_TOOL_TOKENS, files=files))
    job = hermes.job("clean-rollers", "0 8-18 * * *", _PROMPT, deliver="telegram")
    if shop.fixed:
        job |= {"no_agent": True, "script": "rollers.sh"}
    hermes.write(shop.home, conversations, [job])
