large-tool-results:
  rules: [8]
  limits: {cap_chars: 8000, tokens: 3500, adding_up_share: 0.05, many: 20}
  retired: [read_cap_factor, keep_read]

repeated-calls:
  rules: [9]
  limits: {repeats: 3, attempts: 2, rereads: 2}
  retired: [steps]

stale-session:
  rules: [10]
  limits: {history_tokens: 8000, terms: 3, overlap: 0.2, pause_hours: 4, overlap_after_pause: 0.5}

cache-loss:
  rules: [10]
  limits: {tokens: 4000, idle_seconds: 300, times: 3, share: 0.03}

costly-subagents:
  rules: [7, 9]
  limits: {startup_tokens: 12000, work_share: 0.15, depth: 3}

status-recomputed:
  rules: [4]
  limits: {calls: 2, tokens: 3000, summary_tokens: 500, prompt_chars: 160}
