# Flagships, each with a sibling that suits routine work and counts tokens the same way. The first match wins.

siblings:
  - {flagship: 'claude-opus-4[-.][0-6]|claude-opus-4-2025|claude-3-opus', cheaper: claude-sonnet-4-6}
  - {flagship: 'claude-(opus|fable|mythos)', cheaper: claude-sonnet-5-6}
  - {flagship: 'gpt-5\.6-sol', cheaper: gpt-5.6-luna}
  - {flagship: 'gpt-6[.\d]*-(sol|astra)', cheaper: gpt-6-luna}
  - {flagship: 'gpt-5(\.[1-5])?(-codex|-pro)?(-max|-\d{4}.*)?$', cheaper: gpt-5.4-mini}
  - {flagship: 'gemini-2\.5-pro', cheaper: gemini-2.5-flash}
  - {flagship: 'gemini-3[.\d]*-pro', cheaper: gemini-3.8-flash}

high_efforts: [high, xhigh, max, ultra]
