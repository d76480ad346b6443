unused-tools:
  rules: [7]
  finds: MCP servers and tools that are sent and not called.
  limits: {requests: 4, used_share: 0.25, filtered_tokens: 1000}
  say:
    title: "{names:codes} never got a call, at {tokens:tokens} tokens a request"
    server: "{name:code}: {tokens:tokens} tokens{inferred:ours}, sent in {requests:#request} over {days:#day}, called {calls:#time}"
    inferred: " (inferred from the billed size)"
    partly: "Only a few tools of {names:codes} are called"
    tools: "{name:code}: {used:codes} of {tools:#tool} over {days:#day}"
  fixes:
    drop:
      title: Switch off {names:codes}
      basis: measured
      risk: Low. Switch one back on when a task needs it.
      minutes: 2
    drop-inferred:
      title: Switch off {names:codes}
      basis: estimated
      assumption: Schemas that are not logged are sized from the billed remainder; `--probe-mcp` measures them.
      risk: Low. Switch one back on when a task needs it.
      minutes: 2
    filter:
      title: Keep only the used tools of {names:codes}
      basis: measured
      risk: Medium. The agent can no longer reach their other tools.
      minutes: 2

schemas-not-deferred:
  rules: [7]
  finds: Schema deferral that exists in this version and is off.
  limits: {tokens: 2000}
  say:
    title: Every request carries {tokens:tokens} tokens of schemas that could be loaded on demand
    sent: "Sent in {requests:#request}; {used} of those tools got a call"
  fixes:
    defer:
      title: Load tool schemas on demand
      basis: estimated
      assumption: A tool that was called stays loaded, and the search for it adds nothing.
      risk: Low. The agent searches for a tool before it first uses it.
      minutes: 1
