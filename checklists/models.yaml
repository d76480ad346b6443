# Flagships, each with the next models down that count tokens the same way, best first. The first match wins.

siblings:
  - {flagship: 'claude-opus-4[-.][0-6]|claude-opus-4-2025|claude-3-opus', cheaper: [claude-sonnet-4-6, claude-haiku-4-5]}
  - {flagship: 'claude-(fable|mythos)', cheaper: [claude-opus-5-6, claude-sonnet-5-6]}
  - {flagship: 'claude-opus', cheaper: [claude-sonnet-5-6]}
  - {flagship: '^gpt-5\.6-sol', cheaper: [gpt-5.6-terra, gpt-5.6-luna]}
  - {flagship: '^gpt-6[.\d]*-(sol|astra)', cheaper: [gpt-6.1-terra, gpt-6-luna]}
  - {flagship: '^gpt-5(\.[1-5])?(-codex|-pro)?(-max|-\d{4}.*)?$', cheaper: [gpt-5.6-terra, gpt-5.6-luna]}
  - {flagship: '^gemini-2\.5-pro', cheaper: [gemini-2.5-flash]}
  - {flagship: '^gemini-3[.\d]*-pro', cheaper: [gemini-3.8-flash]}

high_efforts: [high, xhigh, max, ultra]
