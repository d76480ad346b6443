# The wizard.

demo:
  cannot-write: "Cannot write the demo to {folder}: {cause}."

dates:
  day: "{day.day} {day:%b %Y}"
  weekday: "{day:%a}"
  day-of-week: "{day:%a} {day.day:>2}"
  span: "{first.day} {first:%b} - {last.day} {last:%b}"
  span-of-year: "{first.day} {first:%b} - {last.day} {last:%b %Y}"
  moment: "{time:%a} {time.day} {time:%b %H:%M}"

top:
  demo: demo
  demo-prices: demo, at API list prices
  prices: at API list prices
  agents: "{agents:#agent}"
  a-week: " a week"
  a-week-in-short: /wk
  projected: " a week, projected"
  projected-in-short: /wk est.
  position: "{step} {number}/{questions}"

step-name:
  1: Costs
  2: Reasoning
  3: Context
  4: Tools
  5: Output
  6: Jobs
  7: Plan

step-why:
  1: Measure before you cut. Most of a bill has only a few causes.
  2: The largest model and the longest thinking are for hard work, not for routine.
  3: Whatever is in the context is paid for again with every request.
  4: The definition of a tool is sent with every request, whether or not it is called.
  5: What a tool returns stays in the conversation, and is sent again with every later request.
  6: A scheduled job should wake a model only when there is something to judge.
  7: Make the changes, and see in a week whether they worked.

step-checks:
  2: models, effort, service tiers and the length of answers
  3: context files, memory, skills and the size of sessions
  4: MCP servers, and how tools are loaded
  5: large results, loops, the cache and subagents
  6: schedules, pre-checks, failures, and what each job is sent

passed:
  clean: "{step}: nothing to ask. Checked {checked:ours}."
  safe: "{step}: nothing to ask; the plan has {fixes:#safe fix}. `{number}` shows the findings."
  findings: "{step}: nothing to ask. Press `{number}` to see {findings:#finding}."
  partly: "{step}: nothing to ask, but not all was checked: {reason:ours}."
  unchecked: "{step}: not checked: {reason:ours}."

checked:
  title: "{step}: nothing to ask. This is what was checked."
  pass: none found
  finding: found
  not_applicable: "{detail:ours}"
  missing_data: not checked
  error: the check failed
  reason: "Why: {detail:ours}."
  fix: "Fix ({standing}): {title:ours}"

check-name:
  daily-budget: Days over the budget
  usage-limit: Limits that ran out
  excess-reasoning: Long thinking on easy work
  flagship-on-routine: A flagship model on routine work
  smaller-model: A large model for every chat
  premium-tier: A faster, more expensive tier
  verbose-output: Long answers
  ignored-setting: Settings that do nothing
  long-context: Very long sessions
  oversized-context: Seldom needed text in every request
  duplicate-context: Text that is loaded twice
  truncated-context: Files that are cut short
  memory-as-log: Memory used as a journal
  injected-text: Text that hooks add
  fat-skill: Large skills
  unused-skills: Unused skills
  unused-tools: Unused MCP servers
  schemas-not-deferred: All tools sent with every request
  large-tool-results: Large tool results
  repeated-calls: Calls that repeat
  stale-session: New tasks in old sessions
  cache-loss: Lost cache
  costly-subagents: Subagents that cost much to start
  status-recomputed: Usage questions answered from raw logs
  cron-needs-no-model: A job that needs no model
  cron-without-precheck: A job that wakes a model for no news
  cron-too-frequent: A job that runs too often
  cron-full-toolset: A job that is sent every tool
  cron-full-context: A job that is sent every file
  background-in-chat: A job that carries the chat's history
  failing-job: A job that fails
  empty-heartbeat: A heartbeat with no task
  duplicate-job: Two jobs that do the same
  self-driven-turns: Turns that nobody asked for
  housekeeping-overhead: The agent's own housekeeping
  saver-experiment: Add-ons that save tokens

key:
  accept: Accept
  agents: Agents
  all-agents: All agents
  apply: Apply
  apply-safe: All safe
  back: Back
  cancel: Cancel
  choose: Choose
  close: Close
  copy: Copy
  decide: Keep or drop
  delete: Delete the block, if it is an exact copy
  demo: Demo
  details: Details
  edit: Open in editor
  evidence: Evidence
  export: Export
  find: Find
  finish: Finish
  folder: Folder
  for-agent: Copy for my agent
  file-for-agent: Save for my agent
  help: Help
  in-or-out: In or out
  judge: Your judgement
  jump: Go to the overview, or to a step
  keep: Keep the block
  move: Move the block
  never-touch: Never touch
  next: Next
  next-audit: Next audit
  next-table: Next table
  "no": "No"
  open: Open
  period: Period
  plan: Plan
  quit: Quit
  read-again: Read again
  real-thing: Evidence
  receipt: A week later
  reverse: Reverse the order
  save-image: Save as image
  scroll: Scroll
  scroll-details: Scroll the details
  skip: Skip
  sort: Sort
  stop: Stop
  tables: Tables
  theme: Light or dark
  to-cut: All, or only the cut
  undo: Undo
  value: Value
  week-later: See a week later
  whole-text: Whole text
  will-do: Yes, I will do this myself
  "yes": "Yes"
  yes-apply: Yes, apply
  yes-undo: Yes, undo

command:
  step: "Step {number}: {name}"
  table: "Table: {name}"

reading-page:
  title: Reading the logs…
  amount: "{read:,.0f} of {known:,.0f} MB"
  promise: auditui is offline, calls no model, and changes nothing unless you apply a fix.
  stopped: Reading was stopped. A shorter period is read more quickly.
  demo: See the demo, a generated week of four agents
  folder: Read another folder, such as a home that was copied from a server
  again: Read again
  back: Go back to the audit that was open

period:
  title: Which days do you want to audit?
  today: Today
  days: "The last {days} days"
  latest: The latest week that has logs
  dates: Other dates…
  ask: The first day and the last day
  not-dates: "{typed:code} is not a period. Type two dates, such as 2026-02-22 2026-02-28."

overview:
  spent: "spent in {seconds:duration}"
  saving: "to save a week ({share:percent})"
  one-fix: "fix, {minutes:#minute}"
  fixes: "fixes, {minutes:#minute}"
  no-usage: "No usage was found for {days}."
  latest: "The latest logs are from {days}."
  no-logs: No log holds a request, from any day. Use the agent, and come back.
  set-up-only: "Only the set-up was checked. {plan:ours}"
  audit-that-week: "Audit {days}"
  receipt: See whether the fixes of your last audit worked
  start: "Start the audit: {questions:#question}"
  set-up: Go through the set-up alone
  decision: you decide
  pace: "At this pace, a week costs about {weekly}."
  projection: "A week would cost about {weekly}, projected from {seconds:duration} of logs."
  start-without-questions: Start the audit
  warnings: "See the warning about {agents:codes}."
  jobs: "{share:percent} went to scheduled jobs, while nobody was there."
  do-first: Do these first, to save each week
  paid-for: What you paid for

limits:
  when: When
  peak: Peak
  percent: "{percent:.0f}%"
  filled-in: Filled in
  mostly: Mostly by
  window: Window
  elsewhere: use that is not in these logs
  model: "{share:percent} on {name}"
  effort: "{share:percent} at the effort {name}"
  subagents: "{share:percent} in subagents"
  unlogged: "About {share:percent} is not in these logs"

ending-name:
  fix: has a fix
  trade-off: your decision
  price-of-the-work: price of the work
  cause-unknown: no known fix

picture:
  quiet: no news
  news: news
  growth: The largest session
  requests: "{requests:#request}"
  window: The window filling
  logged-use: Logged use, up to the lock-out
  later: "+{duration}"
  filled-by: What filled it
  days: By day
  parts: By kind of token
  models: Cost by model
  parts-of: Its tokens
  where: What these cost in all
  results: Most expensive results
  servers: Tokens in each request
  server: "{size}, {calls:#call}"
  blocks: Tokens in each request

fate:
  keep: keep
  move: move
  delete: delete

question-page:
  do-you-want: "Do you want this? {title:ours}."
  prompt: Prompt
  runs: Runs
  schedule: "{schedule}, {cost} in all"
  delivers: Sends to

option:
  "yes": "Yes. {title:ours}"
  other-way: "No. {title:ours}"
  "no": No. Keep it as it is
  never-job: This job is critical. Never touch it
  never: "Never touch {names:codes}"
  later: Decide later
  given: your answer
  recommended: recommended
  by-itself: by itself
  if-by-itself: This saving is if it is done by itself.
  if-no: It leaves the plan, and later audits do not ask again. In the plan, Space takes it back.
  if-never: No fix will change it, in this audit or a later one. In the plan, Space takes that back.
  if-later: Nothing is decided, and the plan goes by its own advice.
  if-later-counted: It stays in the plan's total. You are asked again before it is applied.

value-name:
  other: Value
  long-context: Compact at
  cron-without-precheck: At least every
  cron-too-frequent: Every
  large-tool-results: Characters
  flagship-on-routine: Model
  smaller-model: Model
  excess-reasoning: Effort

ceiling:
  at: At
  saves: Saves a week
  compactions: Compactions

about:
  by-itself: "{saves:ours} That is if it is done by itself."
  why: Why
  prompt: The job's prompt
  changes: What auditui changes
  by-hand: What you do
  scripts: "Save {files:codes}. The details have the text."
  left: Left for you to do
  assumes: The estimate assumes
  check: Afterwards
  undo: To undo it by hand
  evidence: Evidence
  share: "{amount:ours}, {share:percent} of the cost"
  session: "{amount:ours} in {requests:#request} of up to {largest:tokens} tokens, with {compactions:#compaction}."
  warning: "Warning: {warning:ours}."
  never-logged: What this agent never writes down
  cannot-apply: "It cannot be applied as things stand. {reason:ours}"

lead:
  runs: "The runs of {name:code}"
  first-run: Its first run
  session: "{share:percent}: {name:code}"
  fix: "Fix: {title:ours}"

plan-page:
  saving: "The plan could save about {saving} a week ({share:percent})"
  projected: "The plan could save about {saving} a projected week ({share:percent})"
  applied: "{applied} of {fixes} applied"
  as-it-is: A week as it is
  with-plan: With the plan
  earlier: Applied earlier
  open: Your decision, on top of the plan
  dismissed: You said no
  protected: Never touched
  experiments: To try for a week
  left-out: "{fixes} not in the plan, each priced by itself"
  applied-at: "Applied on {time:when}."
  findings: "Press `tab` for the {findings:#finding}."
  is-protected: No fix changes it. Space takes that back.

progress:
  waiting: waiting
  working: working
  applied: applied
  by_hand: your turn
  failed: failed
  safe: safe
  asks: asks you
  for-you: by hand

closing:
  of: "of {fixes:#fix} applied"
  before: a week as it is
  projected: a week, projected
  after: with the whole plan
  come-back: "Come back on {day:%A} {day.day} {day:%B} to see what changed."
  saved: "This audit is saved as the baseline. On that day, run:"
  not-saved: "This audit is not saved yet. On that day, run:"
  demo: "The demo saves nothing. Press `c` to skip ahead a week."
  no-usage: With no usage, there is nothing to compare with later, so no baseline is saved.
  long-block: "({lines} lines: go back to the plan, and press c to copy them)"
  failed: Failed
  done: Done
  waiting: Not applied yet
  farewell: "The baseline is saved. On {day}, see what worked: {command:ours}"

receipt:
  title: A week later
  reading: Reading the logs since your last audit…
  change: a week, at equal prices
  same: is no clear change
  promised: promised
  saved: saved a week
  before: Before
  after: After
  projected-before: Before, projected
  projected-after: After, projected
  fix-column: Fix
  promised-column: Promised
  saved-column: Saved
  messages: Messages
  messages-of: "Messages to you: {messages}"
  signs: Signs of quality
  signs-fine: No sign of quality got worse.
  signs-worse: "Look at this, as it got worse: {signs:ours}"
  ask: "Were the answers as good? Press `j`."
  judge: Were the agent's answers as good as before? This goes into the export.
  basis: What was compared
  more: "and {fixes} more"
  foot: Measured by auditui from the agents' own logs, at API list prices.

runs:
  figures: "{amount:ours} in {runs:#run}. Each sent {sent:tokens} tokens, {cached:percent} of them from the cache, and got {got:tokens} back."
  started: Most expensive first
  thinking: Thinking
  failed: failed

run:
  title: "One run of {requests:#request}, and what each one sent"
  untitled: One run
  prompt: the prompt
  sent: ", sent {times:#time}"

quote-page:
  reading: Reading it from its source…
  prompt: Prompt
  call: Call
  result: Result
  reply: Answer
  cut: "a cap of {chars:,} characters would cut here"
  empty: The log holds no text for this.

table-name:
  scenarios: Scenarios
  causes: Causes
  sessions: Sessions
  days: Days
  models: Models
  blocks: Files
  servers: Servers
  results: Results
  jobs: Jobs
  findings: Findings
  agents: Agents

table:
  agent: Agent
  at-stake: At stake
  block: Block and file
  calls: Calls
  cause: Cause
  compactions: Compactions
  cost: Cost
  could: "could {fate}"
  count: "{rows:#row} · "
  day: Day
  empty: This table has no rows.
  ending: What follows
  failed: Failed
  finding: Finding
  folder: Folder
  job: Job
  kind: Kind
  largest: Largest
  last-request: Last request
  model: Model
  no-fix: no fix
  no-match: Nothing here matches. Tab looks in the next table.
  plan: In the plan
  protected: never touch
  requests: Requests
  result: Command or file
  results: Results
  runs: Runs
  scenario: Scenario
  schedule: Schedule
  search: Find…
  server: Server
  session: Session
  share: Share
  silent: No news
  size: Size
  switch-off: switch off
  times-sent: Times sent
  tokens: Tokens
  tokens-a-run: Tokens a run
  warning: has a warning
  with-subagents: "Including subagents: {amount}"

dialog:
  help: About this page
  apply: "Apply this? {title:ours}"
  apply-safe: "Apply {fixes:#safe fix}?"
  demo: The demo has no agent to change. On your own set-up, this would be done.
  undo: "Undo this? {title:ours}"
  undone: "Undone: {title:ours}"
  partly-undone: "Not wholly undone: {title:ours}"
  export: "Export as Markdown to:"
  for-agent: "Save the plan as a task for your agent to:"
  save-image: "Save the receipt as an image, with no names in it, to:"
  overwrite: "{path:ours} exists. Overwrite it?"
  folder: "A home folder, or an agent's own folder:"
  probe: Start these MCP servers to measure their tools?

notice:
  unexpected: "Something failed ({kind}). `auditui report` may show where; please report it."
  answer-lost: "Your answer could not be worked into the plan, so it was taken back. {reason:ours}"
  resumed: "This is where you left off, with your answers. Press `0` for the overview."
  resumed-period: "These are the days of your unfinished audit. Press `p` on the overview for others."
  undo-first: "This is applied, so undo it in the plan first: {title:ours}."
  busy: A change is being made. Wait until it is done.
  no-safe-fix: "No safe fix is left. Press `a` on any other fix to see its question."
  not-applied: "Not applied: {title:ours}. {reason:ours}"
  steps-left: "Steps are left for you: {title:ours}. `c` copies their text."
  undone: "Undone: {title:ours}."
  not-undone: "Not undone: {title:ours}. {reason:ours}"
  protected: "It will never be touched. Under \"Never touched\", Space takes that back."
  copied: "Copied {fixes:#fix} as a task for your agent."
  copied-steps: Copied the text of the steps that are left.
  wrote: "Wrote {path:ours}"
  demo-period: The demo has one week.
  writing-demo: Writing the demo…
  looking: Looking for the latest logs…
  last-agent: An audit needs at least one agent.
  database: "{path:ours} is a database, which an editor cannot show."
  no-editor: "No editor was found. Set `EDITOR`, or open {path:ours} yourself."
  no-suspend: "An editor cannot be started from here. The file is {path:ours}"
  editor-failed: "{editor:code} could not be started: {cause}."

help:
  reading: auditui reads the logs and settings of the agents that it finds. Later audits read only what is new.
  overview: >-
    Costs are what the tokens cost at API list prices. On a subscription you do not pay that, but it shows what uses up
    your limit. A `+` after a cost means that some tokens have no known price. Enter on a row opens its evidence.
  limits: >-
    Each row is a window of your subscription that ran out or came close. Shares are of the use that these logs show;
    other machines and the web chat fill the same window.
  costs: >-
    The bill is divided by cause, and the causes add up to it. The totals are billed, and their split is estimated. Each
    cause has a fix, is your decision, is the price of the work, or has no known fix.
  checked: This step has no question for you. Its safe fixes are in the plan already.
  question: >-
    The logs show what happened, and only you know what should happen on a rare day. The amount beside an answer is what
    it saves in a week, on top of the rest of the plan. An answer changes only the plan: nothing is applied before step 7.
  own-question: This question is from your settings. The report shows your answer.
  plan: >-
    Each saving is on top of the others, so they add up. A safe fix leaves the agent's behaviour as it is. Every change is
    shown before it is made, and can be undone, also in a later run. A fix that you take out stays out in later audits.
    Copying goes through your terminal (OSC 52), so it works over SSH.
  closing: A later audit is compared with this one. Fixes that you make by hand are recognised too.
  receipt: >-
    Each fix is measured on the same kind of work and at the same prices, so a quiet week is not a saving. The logs show
    only signs of quality; you are the judge of the answers. The image holds figures, and no name of yours.
  details: The rows at the foot open the real text, which is read from the logs and never stored.
  runs: A run is all that one prompt or one tick of a schedule set off.
  run: >-
    Each bar is what one request sent. Whatever a tool returns is sent again with every later request. A long run shows
    its first and last requests and its largest jumps.
  quote: This is read from its source, with secrets masked. It is never stored or exported.
  tables: >-
    A scenario is work of one kind and origin: a project's chats, or one job. In Files, Servers and Agents, Space decides
    on the row. `--probe-mcp` measures the sizes that are inferred from the bill.
