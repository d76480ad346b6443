# Patterns that checks look for in headings and prompts. They are matched without regard to case.

# A heading that says its text is seldom needed.
rare_title: >-
  archiv|histor|changelog|\bpast\b|\bold\b|legacy|deprecated|retro|post-?mortem|incident|example|sample|template|biograph
  |runbook|playbook|reference|appendix|glossary|\bfaq\b|troubleshoot|yearly|annual|quarterly|monthly|seasonal|\bonly\b
  |\bonce a|rarely|in case of|onboarding|архив|истори|пример|шаблон|образц|биограф|справочник|приложени|регламент|раз в
  |ежегод|только|на случай|редко|归档|历史|示例|例子|模板|附录|参考|年度|季度|履歴|アーカイブ|サンプル|テンプレート|年次|이력|예시

# A heading whose text must reach every request, however few prompts mention it.
standing_title: >-
  \b(safe|secur|privacy|guardrail|boundar|red line|never|forbidden|prohibit|style|tone|voice|persona\b|identity|convention)
  |\brules?\b|principle|безопас|запре|нельзя|стиль|\bтон|характер|правил|разговар|общени|安全|禁止|风格|语气|规则|ルール|スタイル|口調|보안

standing_line: >-
  \b(never|always|must|do not|don't|никогда|всегда|нельзя|обязательно|запрещено)\b|必须|不要|禁止|必ず

# A prompt that leans on what was said before.
follow_up: >-
  \b(it|its|this|that|these|those|them|same|again|above|previous|continue|go on|go ahead|proceed|yes|ok|okay|instead|too
  |also|still|now|next|это|этот|эту|эти|его|её|их|там|так|тоже|ещё|еще|снова|дальше|продолж\w*|да|теперь)\b|这个|继续|それ|これ|続け

# A prompt that corrects the agent.
correction: >-
  ^\W*(no\b|nope|wrong|that'?s (not|wrong)|not what|undo|revert|you (broke|forgot|missed)|try again|still (not|fail|broken)
  |нет\b|не так|не то\b|неправильно|неверно|откати|верни|переделай|不对|错了|違う|やり直)

# A question about how things stand, and the raw material that should not be needed to answer it.
status_question: >-
  token|usage|spend|spent|budget|quota|\bstatus\b|токен|расход|бюджет|статус|лимит|用量|状态|トークン|使用量
raw_log: >-
  \blogs?\b|\.jsonl|\.log|sessions?\b|usage|journalctl|sqlite|\.db\b
