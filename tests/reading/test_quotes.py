"""Evidence is read whole from its source."""

import pytest

from auditui.agents.listener import QUOTED_CHARS
from auditui.agents.quotes import read_quote
from auditui.demo.script import Step, put
from auditui.model.errors import AuditError
from auditui.model.quotes import Place
from tests.support.audits import at, chat, lines, task
from tests.support.formats import LINE_FORMATS, MODELS, WRITERS
from tests.support.logs import Read, claude_log, claude_reply, claude_user

PROMPT = "Explain this. " + "It is a long question. " * 300 + "The end."


@pytest.mark.parametrize("form", WRITERS)
def test_a_run_and_a_result_are_quoted_uncut(tmp_path, form):
    asked = task(at(0, 11), PROMPT, Step("shell", "cat notes", lines(500)), Step(say="It says little."))
    WRITERS[form](tmp_path, [chat("other", MODELS[form]), chat("one", MODELS[form], task(at(0, 10.5)), asked)])
    read = Read(tmp_path)
    session = read.ledger.sessions[-1]
    run = read_quote(*read.sites[0], Place(read.install.id, session.id, run=1))
    assert (run.prompt, run.reply, run.line > 0) == (PROMPT, "It says little.", form in LINE_FORMATS)
    result = read_quote(*read.sites[0], Place(read.install.id, session.id, item=1))
    assert "cat notes" in result.call
    assert "row 499 holds" in result.result


def test_a_huge_text_is_capped_and_a_deleted_log_is_an_error(tmp_path):
    file = claude_log(tmp_path, claude_user("x" * 10 * QUOTED_CHARS), claude_reply("a", 1000))
    (site,) = Read(tmp_path).sites
    place = Place("claude-code", "one", run=0)
    assert len(read_quote(*site, place).prompt) == QUOTED_CHARS
    file.unlink()
    with pytest.raises(AuditError, match="is gone"):
        read_quote(*site, place)


def test_lines_of_a_file_count_from_one(tmp_path):
    put(tmp_path, ".claude/CLAUDE.md", "one\ntwo\nthree\nfour\n")
    place = Place("claude-code", file="~/.claude/CLAUDE.md", first_line=2, last_line=3)
    quote = read_quote(*Read(tmp_path).sites[0], place)
    assert (quote.text, quote.line) == ("two\nthree", 2)
