# Patterns of words, matched without regard to case. They withhold a fix or raise a question; none is enough for a fix.

# A heading that says its text is seldom needed.
reference_title: >-
  \b(archive[ds]?|history|changelog|past|old|legacy|deprecated|retros?|post-?mortems?|examples?|samples?|templates?|biography
  |runbooks?|playbooks?|references?|appendix|glossary|faq|troubleshooting|yearly|annual|quarterly|monthly|seasonal|once\sa|rarely)\b
  |\b(архив|истори|пример|шаблон|образц|биограф|справочник|регламент|раз\sв\b|ежегод|редко)
  |归档|历史|示例|例子|模板|附录|参考|年度|季度|履歴|アーカイブ|サンプル|テンプレート|年次|이력|예시

# A heading or file name whose text must reach every request, however few prompts mention it.
rule_title: >-
  \b(safe|secur|privacy|guardrail|boundar|red\sline|never|forbidden|prohibit|style|tone|voice|persona\b|identity|convention
  |rules?\b|principle|prefer|polic|instruction|guideline|important|critical|warning|emergenc|access|permission|agents\b|allerg)
  |\b(always|must|avoid|do\snot|don['’]t|никогда|всегда|обязательно)\b|必须|不要|不得
  |безопас|запре|нельзя|стиль|\bтон|характер|правил|разговар|общени|предпочт|важн|авари|экстрен|доступ|инструкц
  |安全|禁止|风格|语气|规则|偏好|紧急|ルール|スタイル|口調|緊急|보안|규칙

# A word that binds or states a wish, in the languages of `known_language` and in some others.
rule_word: >-
  \b(never|always|must|shall|should|ought|do\snot|don['’]t|cannot|can['’]t|may\snot|not\sallowed|no\sone|nobody|avoid|forbid\w*
  |prohibit\w*|banned|off.limits|required?|requires|mandatory|only\s(if|when|after|with)|unless|under\sno|make\ssure|be\ssure|ensure
  |ha(ve|s)\sto|needs?\sto|(is|are)\sto\sbe|from\snow\son|going\sforward|prefer\w*|likes?\sto|dislikes?|hates?|wants?|allerg\w*|important
  |approval|permission|remember|please|you|your
  |никогда|всегда|нельзя|обязат\w*|запре\w*|долж\w*|нужно|надо|необходимо|следует|требуется|только\s(если|после|с)|впредь|отныне
  |предпочита\w*|любит|хочет|просит|аллерги\w*|важно|разрешени\w*|ты|тебе|вы
  |\w+[йь]те|сними|спроси|проверь|скажи|пиши|говори|сверь|позвони|сделай|дождись|предупреди|убедись
  |niemals|immer|muss|müssen|darf|verboten|nunca|siempre|sempre|debes?|deve|prohibido|jamais|toujours|doit|interdit|zawsze|nigdy
  |ніколи|завжди|заборон\w*)\b
  |必须|不要|不得|不能|不可|不准|禁止|务必|一定|请|应该|应当|始终|总是|永远|切勿|喜欢|必ず|ください|こと。|いけない|ならない|べき|しない|반드시|금지|세요|말 ?것

# A sentence that opens as an order.
order: >-
  (^|[.!?;:]\s|,\s(?:then\s)?)[\s>*_#\d.)-]*(first\s|then\s|also\s)?
  (add|answer|apply|ask|back\sup|be|call|check|commit|confirm|copy|create|delete|deploy|dismiss|do|drain|edit|escalate|follow|give|go
  |include|install|keep|leave|let|lower|make|notify|open|page|prefix|push|put|read|refuse|remove|reply|report|respond|restart|run|save
  |say|send|set|sign|skip|speak|start|stay|stop|store|take|tell|treat|try|turn|update|use|verify|wait|warn|write
  |не\s\w+(й|и|ь|те)|сначала|\w{2,}(ай|яй|ей|уй|юй|йте|ите|ьте|ать|ять|ить|еть))\s

# Small words of the languages whose orders are listed above.
known_language: >-
  \b(the|a|an|of|to|in|on|at|for|from|with|and|or|is|are|was|were|it|its|that|by|when|because|after
  |и|в|на|с|по|из|за|у|к|что|не|для|от|как|это|был|была|были|после)\b|[的了是在はをにが]

# A prompt that leans on what was said before.
follow_up: >-
  \b(it|its|this|that|these|those|them|same|again|above|previous|continue|go\son|go\sahead|proceed|yes|ok|okay|instead|too
  |also|still|now|next|это|этот|эту|эти|его|её|их|там|так|тоже|ещё|еще|снова|дальше|продолж\w*|да|теперь)\b|这个|继续|それ|これ|続け

# A prompt that corrects the agent.
correction: >-
  \A\W*(no\b|nope|wrong|that'?s (not|wrong)|not what|undo|revert|you (broke|forgot|missed)|try again|still (not|fail|broken)
  |нет\b|не так|не то\b|неправильно|неверно|откати|верни|переделай|不对|错了|違う|やり直)

# A question about usage, and the raw material that should not be needed to answer it.
status_question: >-
  \btokens\b|usage|spend|spent|budget|quota|токен|расход|бюджет|лимит|用量|トークン|使用量
raw_log: >-
  (usage|token|session|cost)[^\s]*\.(jsonl|log|db|sqlite)\b|sessions/

# A job's prompt whose answer can change with the clock alone.
clock: >-
  \b\d\d?:\d\d\b|\b\d+\s?(am|pm)\b|\b(hours?|minutes?|mins?|overdue|stale|older\sthan|too\sold|late|deadline|due|expir\w*|ago|since|noon|still|yet)\b
  |\b(час|минут|просроч|устарел|срок|истека|назад|до\sсих\sпор|полудн)|小时|分钟|过期|截止|時間|期限|stunde|minuten|horas?\b|heures?\b

# A word that makes a prompt's answer depend on something.
condition: >-
  \b(if|unless|when|whenever|except|otherwise|else|until|only|but|or|check|look|read|weekdays?|weekends?|holidays?|today
  |(mon|tues|wednes|thurs|fri|satur|sun)days?|если|иначе|когда|кроме|пока|только|или|но|провер\w*|посмотр\w*|будн\w*|выходн\w*|сегодня
  |wenn|falls|sonst|außer|si|se|sinon|sauf|salvo|excepto|exceto|senão|cuando|quando|quand|jeśli|якщо|eğer)\b|如果|否则|除非|若|もし|場合|なら|만약

# The words of a prompt that asks for a text or an output to be sent, and for nothing else.
only_sending: >-
  reply|respond|answer|send|say|tell|remind|post|print|output|write|run|execute|with|exactly|exact|verbatim|just|this|these|the|its|following
  |text|message|words?|reminder|me|us|to|and|as|is|please|nothing|more
  |отправь|пришли|напиши|скажи|ответь|напомни|выполни|запусти|мне|нам|ровно|точно|дословно|этот|это|эту|следующ\w+|текст\w*|сообщение|фразу|вывод|и|его|пожалуйста
