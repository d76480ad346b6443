large-tool-results:
  rules: [8]
  finds: Results by size times the number of times they were resent.
  limits: {cap_chars: 8000, read_cap_factor: 4, tokens: 3500, keep_read: 0.5}
  say:
    title: "{results:#large result} of {what} cost {tokens:tokens} tokens as they were resent"
    group: "{label:code}: {results:#result} of up to {size:tokens} tokens, sent {times:#time} ({cost:price}), first at {time:when}"
    shell: commands
    read: file reads
    mcp: MCP tools
    other: tool calls
  fixes:
    cap:
      title: Cap the output of {what} at {chars:,} characters
      basis: measured
      risk: Medium. The agent must filter, or ask again for what was cut, and that second look is not counted.
      minutes: 1
      habit: 'Add to the agent''s instructions: `Never print a whole log or file. Use grep, head or tail, and keep output under 100 lines.`'
    cap-other:
      title: Keep the results of {what} under {chars:,} characters
      basis: measured
      risk: Medium. The agent must ask again for what was left out, and that second look is not counted.
      minutes: 1
      habit: 'Add to the agent''s instructions: `Ask tools and subagents for a summary, or for fewer rows and fields, never for everything.`'
    cap-read:
      title: Cap {what} at {chars:,} characters
      basis: estimated
      assumption: The agent still reads {keep_read:percent} of what a cap on file reads cuts off.
      risk: Medium. The agent reads big files in parts.
      minutes: 1
      habit: 'Add to the agent''s instructions: `Search a big file first, then read only the lines you need.`'
  habit_assumption: The agent follows the instruction, and keeps to the size of the cap.

repeated-calls:
  rules: [9]
  finds: Failing loops, polling, re-reads after compaction, and runs with far too many steps.
  limits: {repeats: 3, attempts: 2, steps: 200, rereads: 2}
  say:
    title: "{requests:#request} only repeated a call and got the same answer"
    failing: "{time:when}, {name:code}: {label:code} failed {times:#time} in the same way"
    polling: "{time:when}, {name:code}: {label:code} was called {times:#time} with the same result"
    rereads: "{label:code} was read again after each of {times:#compaction}; compacting sooner makes this worse"
    long: "{time:when}, {name:code}: one run took {requests:#request} ({cost:price})"
    other: The agent goes round in circles
  fixes:
    stop:
      title: Stop a loop after {attempts:.0f} identical attempts
      basis: estimated
      assumption: After the second identical attempt the agent stops, or waits in one call.
      risk: Low. A flaky command gets fewer tries.
      minutes: 2
      habit: 'Add to the agent''s instructions: `If a call gives the same result twice, stop and tell me. To wait, use one command that blocks.`'

stale-session:
  rules: [10]
  finds: History that is carried over a change of task or a long pause.
  limits: {history_tokens: 8000, terms: 3, overlap: 0.2, pause_hours: 4, overlap_after_pause: 0.5}
  say:
    title: "{switches:#new task} began on top of an old one's history"
    switch: "{time:when}, {name:code}: {prompt:code} carried {tokens:tokens} tokens of history{pause:ours}"
    pause: " after a pause of {seconds:duration}"
    compacted: "After its {times:#compaction}, check that bans, decisions, open actions and the current plan survived"
  fixes:
    fresh:
      title: Start a new session for each new task
      basis: estimated
      assumption: A prompt that shares few terms with the session is another task. Warming up a new session is deducted.
      risk: Low. Restate anything that the new task needs.
      minutes: 1

cache-loss:
  rules: [10]
  finds: Cache lost to idle expiry, apart from cache lost to a changing prefix.
  limits: {tokens: 4000, idle_seconds: 300, times: 3, share: 0.03}
  say:
    idle: "The cache expired {times:#time} during pauses, and {tokens:tokens} tokens were paid for again"
    prefix: "The cache missed {times:#time} with no pause, and {tokens:tokens} tokens were paid for again"
    miss: "{time:when}, {name:code}: {tokens:tokens} tokens after {gap:duration}"
    lifetime: "The longest pause that the cache survived was {gap:duration}"
    no-gain: A one-hour cache would cost more in writes than it saves, so start a new session after a long break.
    route: "This route hardly caches: {share:percent} of follow-up requests missed. Ask the provider, or use one that caches."
    causes: Look for a resume, or a time, hook or tool list that changes near the start of the prompt.
  fixes:
    longer:
      title: Keep the cache for an hour
      basis: estimated
      assumption: Pauses of under an hour then hit the cache, and every write costs the one-hour price.
      risk: None to quality.
      minutes: 1

costly-subagents:
  rules: [7, 9]
  finds: Subagents whose start-up or inherited context dwarfs their work.
  limits: {startup_tokens: 12000, work_share: 0.15}
  say:
    title: "{runs:#subagent} started at {startup:tokens} tokens each to do {work:tokens} tokens of work"
    run: "{time:when}, {name:code}: {startup:tokens} to start{inherited:ours}; {requests:#request}"
    inherited: ", {tokens:tokens} of it inherited history"
  fixes:
    lean:
      title: Start subagents lean
      basis: estimated
      assumption: Subagents get only the tools that they called, and none of their parent's history.
      risk: Low. Give each one a task that stands alone.
      minutes: 5

status-recomputed:
  rules: [4]
  finds: Status questions that are answered from raw logs.
  limits: {calls: 2, tokens: 3000, summary_tokens: 500, prompt_chars: 160}
  say:
    title: "{runs:#status question} had the agent read raw logs"
    run: "{time:when}: {prompt:code} read {labels:codes}, {tokens:tokens} tokens"
  fixes:
    file:
      title: Answer status questions from a prepared file
      basis: estimated
      assumption: One read of a {summary_tokens:.0f}-token summary answers a status question.
      risk: Low. The figures are up to 15 minutes old.
      minutes: 5
