# Every sentence that a user reads. Backticks mark code, and nothing else is markup.
# A value is shown as its format says, such as {n:tokens} or {n:#run}; they are listed in text/words.py.

# The audit's outline

rules:
  1: Measure before cutting
  2: Keep the flagship for hard work
  3: Lower the default reasoning
  4: No model for work with a known answer
  5: Trim always-loaded context
  6: Load skills in layers
  7: Send only the tools a task needs
  8: Filter tool results
  9: Limit the agent's loop
  10: Start a new session for a new task
  11: Split memory by purpose
  12: Wake a job only when something changed
  13: Ask for short output
  14: Hold the saving with budgets

outcome:
  no-usage: no usage in the period
  jobs-without-runs: jobs are set up, and none has a logged run
  of-one-agent: "{agent}: {reason:ours}"
  no-jobs: no job woke a model
  no-project-folders: the project folders are not there, so their files were not checked
  no-files: no context files
  no-memory: no memory file is loaded
  no-skills: no listing of your own skills is logged
  no-servers: no MCP schemas are sent
  no-such-setting: this version has no setting for it
  no-subagents: no subagents ran
  no-limits: the logs show no subscription limit
  error: "{kind} in the check; please report it"

names:
  session: "{scenario}, {time:when}"
  unnamed-job: "job {id}"
  with-agent: "{title:ours} ({agent})"

jump:
  compaction: compaction
  fixed-part: other tools or files
  dropped: history dropped
  not-logged: not logged
  conversation: conversation

block:
  copy: an exact copy
  dated: dated notes
  marked: its heading says that it is seldom needed
  listing: mostly diagrams or listings
  untouched: few runs were about it
  chosen: your choice
  may-hold-rules: seldom needed, but it may hold a rule

server:
  idle: Never called.
  called: In use.
  kept-by-you: You chose to keep it.
  named-by: "It stays, because {name:code} names it."
  named-in-prompt: It stays, because a prompt names it.
  too-few-requests: Too few requests to tell.

# Findings and their evidence

daily-budget:
  title: "{days:#day} went over the daily budget"
  day: "{day}: {level} at {tokens:tokens} tokens, mostly in {name:code}"
  short: "The logs cover {seconds:duration}, so the weekly figures are projections"

usage-limit:
  title: "You hit the limit of {agent} {times:#time}"
  close: "You came close to the limit of {agent} {times:#time}"
  ran-out: >-
    {time:when}: used up in {seconds:duration}. The logs show {cost:price} in it, {share:percent} of that in
    {name:code}, mostly on {model}; subagents took {subagents:percent}
  came-close: >-
    {time:when}: {percent:percent} used in {seconds:duration}. The logs show {cost:price} in it, {share:percent} of that
    in {name:code}, mostly on {model}; subagents took {subagents:percent}
  elsewhere: "{time:when}: nothing in these logs filled this window"

excess-reasoning:
  job: "{name:code} thinks at length in {runs:#routine run}"
  chats: "Thinking on {model} took {share:percent} of the cost, counting the times that it was sent again"
  small: "It thought at length about {runs:#short prompt}"
  run: "{time:when}: {tokens:tokens} tokens of thinking, for {calls:#tool call}"

flagship-on-routine:
  title: "{name:code} uses the flagship {model} for routine work"
  routine: "{runs:#run} of {requests:#request} each"

smaller-model:
  title: "Your chats on {model} took {share:percent} of the cost"
  price: "The same tokens cost {share:percent} as much on {cheaper}"

premium-tier:
  title: "{requests:#request} paid for the {tier} tier"
  scenario: "{name:code}: {requests:#request}"

verbose-output:
  replies: "{name:code} answers with {tokens:tokens} tokens a run"
  narration: "{name:code} writes {tokens:tokens} tokens between its tool calls"
  longest: "The longest, at {time:when}, had {tokens:tokens} tokens"

ignored-setting:
  dead: "A setting does nothing: {setting}"
  where: "It is in {file:code}. Remove it, so that it does not pass for a fix"
  model: "{name:code} is set to the model {wanted}, and its runs show {logged}"
  effort: "{name:code} is set to the effort {wanted}, and its runs show {logged}"
  light: "{name:code} is set to run without context files, and its runs carry {files}"
  interval: "{name:code} is scheduled {schedule}, and runs about every {gap:duration}"
  run: "Its latest run began {time:when}. Look for a fallback, an override, or another job that wakes it"

long-context:
  title: "{share:percent} of the cost came from requests over {ceiling:tokens} tokens"
  session: "{name:code}: {requests:#request} of up to {tokens:tokens} tokens, {cost:price}"

oversized-context:
  title: "{file:code} sends {tokens:tokens} tokens that few runs seem to need"
  imported: "{importer:code} imports all of it. Its words came up in {touched} of {runs:#run}"

rarity:
  dated: "Lines {first}-{last}, {title:code}: {tokens:tokens} tokens of dated notes"
  marked: "Lines {first}-{last}, {title:code}: {tokens:tokens} tokens; its heading says that it is seldom needed"
  listing: "Lines {first}-{last}, {title:code}: {tokens:tokens} tokens, mostly diagrams or listings"
  untouched: "Lines {first}-{last}, {title:code}: {tokens:tokens} tokens; its words came up in {touched} of {runs:#run}"
  chosen: "Lines {first}-{last}, {title:code}: {tokens:tokens} tokens; your choice"

duplicate-context:
  title: "The same text is loaded more than once: {tokens:tokens} tokens in {blocks:#block}"
  same: "{title:code} in {file:code}, lines {first}-{last}, is an exact copy of {original:code}, line {line}"
  needed: >-
    {title:code} in {file:code}, lines {first}-{last}, repeats {original:code}, line {line}. It stays, as not everyone
    who loads it gets the other in the same way
  alike: "{title:code} in {file:code}, lines {first}-{last}, nearly repeats {original:code}, line {line}. Merge them by hand"

truncated-context:
  title: "{file:code} is cut to {cap:,} of its {chars:,} characters"
  lost: "Lines {first}-{last} never reach the model: {titles:codes}"

memory-as-log:
  title: "{file:code} is a journal: {tokens:tokens} tokens of dated entries in every request"

injected-text:
  title: "Text added by {name:code} took {share:percent} of the cost"
  copies: "It added about {tokens:tokens} tokens {times:#time}. Each copy stays, so they were sent {sent:#time} in all"

fat-skill:
  title: "The skill {name:code} loads {tokens:tokens} tokens at once"
  loaded: "It was loaded {loads:#time}, and sent {times:#time} in all"

unused-skills:
  title: "{skills:#skill} went unused, at {tokens:tokens} tokens a request"
  period: "Not used or named in {runs:#run} over {days:days}: {names:codes}"

unused-tools:
  title: "{names:codes} never got a call, at {tokens:tokens} tokens a request"
  server: "{name:code}: {tokens:tokens} tokens, sent in {requests:#request} over {days:days}"
  inferred: "{name:code}: about {tokens:tokens} tokens (inferred from the bill), sent in {requests:#request} over {days:days}"
  partly: "Only a few tools of {name:code} are called"
  tools: "{used:codes} of {tools:#tool}, over {days:days}"

schemas-not-deferred:
  title: "Every request carries {tokens:tokens} tokens of tools that could be loaded on demand"
  sent: "They were sent in {requests:#request}, and {used} of them got a call"

large-tool-results:
  title: "{results:#large result} cost {tokens:tokens} tokens, as each was sent again with every later request"
  images: "{images:#image} cost {tokens:tokens} tokens, as each was sent again with every later request"
  many: "{results:#small result} of {name:code} added up to {tokens:tokens} tokens"
  group: "{name:code}: {results:#result} of up to {size:tokens} tokens, sent {times:#time}: {cost:price}"

results-of:
  shell: command output
  read: file reads
  mcp: MCP results

repeated-calls:
  title: "{requests:#request} only repeated a call and got the same answer"
  failing: "{time:when}, {name:code}: {call:code} failed {times:#time} in the same way"
  polling: "{time:when}, {name:code}: {call:code} was called {times:#time} with the same result"
  circles: The same files are read again after each compaction
  rereads: "{call:code} was read again after each of {times:#compaction}. Compacting sooner makes this worse"

stale-session:
  title: "{tasks:#new task} began on top of an old one's history, after a long pause"
  task: "{time:when}, {name:code}: it carried {tokens:tokens} tokens of history after a pause of {pause:duration}"

cache-loss:
  idle: "The cache expired {times:#time} during pauses, and {tokens:tokens} tokens were paid for again"
  prefix: "The cache missed {times:#time} with no pause, and {tokens:tokens} tokens were paid for again"
  route: "The route to {model} reports no cache hits: {times:#request} sent their earlier text again in full"
  miss: "{time:when}, {name:code}: {tokens:tokens} tokens after {gap:duration}"

cache-pattern:
  nothing-cached: >-
    Most of these found nothing at all in the cache. Look for a time, a hook or a tool list that changes at the start of the
    prompt, or for a gateway that spreads requests over several servers.
  at-new-prompts: >-
    Most of these came with a new prompt of yours, when the agent sends its earlier turns in a changed form. Shorter sessions
    make each miss smaller, and a newer version of the agent may not do it.
  after-the-set-up: >-
    In most of these only the set-up came from the cache, and none of the history. Either this route caches no history, or the
    agent rewrites it. Try a newer version of the agent, then the model at its maker's own address.

costly-subagents:
  title: "{runs:#subagent} started at {tokens:tokens} tokens each to do {work:tokens} tokens of work"
  start: "{time:when}, {name:code}: {tokens:tokens} tokens to start, and {requests:#request}"
  chain: "Subagents start subagents, up to {depth} deep"
  passed-on: "{runs:#subagent} did nothing but hand their task to another"

status-recomputed:
  title: "{runs:#question} about usage had the agent read raw logs"
  run: "{time:when}: it read {names:codes}, {tokens:tokens} tokens"

job:
  runs: "It runs {schedule}. Each run takes {tokens:tokens} tokens ({cost:price})"
  ran: "It ran {schedule}. Each run took {tokens:tokens} tokens ({cost:price})"
  unseen: "These jobs did not run in the period, so the logs cannot say what they need: {jobs:codes}"

cron-needs-no-model:
  text: "{name:code} wakes a model to say the same thing every time"
  said: "All {runs:#run} called no tool and gave the same answer"
  command: "{name:code} wakes a model to run one command"
  ran: "All {runs:#run} ran {command:code} and passed its output on unchanged"

cron-without-precheck:
  title: "{name:code} had nothing new in {quiet} of {runs:#run}"
  quiet: "{silent} ended in silence, and {unchanged} saw the same results as the run before"
  looks: "With no news, it only looks at {names:codes}"

cron-too-frequent:
  title: "{name:code} runs {schedule} and seldom has news"
  woken: "The job {waker:code} sets {name:code} off {schedule}, and it seldom has news"
  quiet: "Nothing new in {quiet} of {runs:#run}"

cron-full-toolset:
  title: "{name:code} is sent {tokens:tokens} tokens of tools that it never calls"
  called: "In {runs:#run} it called {tools:codes}"
  none: "In {runs:#run} it called no tool"
  servers: "The unused tools include those of {servers:codes}"

cron-full-context:
  title: "{name:code} is sent {tokens:tokens} tokens of context files for routine work"
  files: "Each request carries {files:codes}"

background-in-chat:
  title: "{name:code} sends {tokens:tokens} tokens of chat history with every run"
  peak: "At most {tokens:tokens} tokens, at {time:when}; {runs:#run} in the period"

failing-job:
  title: "{name:code} failed in {failed} of {runs:#paid run}"
  latest: "The latest failure began {time:when}"
  undelivered: "{name:code} did its work, but its answer was not delivered in {failed} of {runs:#run}"
  undelivered-at: "The latest of those began {time:when}"
  also-failed: "It also failed before it had an answer in {failed:#run}, which this does not mend"

empty-heartbeat:
  title: "{name:code} has no task, and still wakes a model"
  idle: "Its checklist holds no task, and {idle} of {runs:#run} did nothing and said nothing"

duplicate-job:
  title: "{name:code} does the same as {other:code}"
  other: "{name:code} has the same prompt, folder and destination, and runs {schedule}"

self-driven-turns:
  hook: "The Stop hook {name:code} started {runs:#turn}: {share:percent} of the cost"
  goal: "Goals started {runs:#turn} by themselves: {share:percent} of the cost"
  reviews: "{runs:#automatic approval review} took {share:percent} of the cost"
  echo: "Messages from {name:code} started {runs:#turn}: {share:percent} of the cost"
  observer: "{name:code} follows your chats with sessions of its own: {share:percent} of the cost"
  idle: "{idle} of {runs:#turn} made no tool call"
  longest: "The longest series had {runs:#turn}, from {time:when}"
  follows: "{runs:#run} with no terminal in {folders:codes}, nearly all within seconds of a step in a chat"

housekeeping-overhead:
  title: "The agent's own housekeeping ({name}) took {share:percent} of the cost"
  runs: "{runs:#run} of {tokens:tokens} tokens each, the last at {time:when}"

saver:
  idle: "{title} is installed and was never seen at work"
  where: "It is in {file:code}. Nothing in {requests:#request} shows it active, while what it lists is still sent"
  try: "Try {title}, which {does}, for a week"
  standing: "It adds about {tokens:tokens} tokens to every request, which the range takes off."
  may-cost: "Expect anything from {low} more to {high} less a week."
  may-save: "Expect to save between {low} and {high} a week."
  prose: "Replies average {tokens:tokens} tokens a request."
  coding: "Runs that edit code took {share:percent} of the cost."
  commands: "The output of commands that it filters, such as {names:codes}, took {share:percent} of the cost."
  results: "Sessions that are full of large tool results took {share:percent} of the cost."

saver-does:
  caveman: shortens replies
  ponytail: makes the agent write less code
  rtk: shortens shell output
  context-mode: keeps large results out of the chat

# Why a finding has no fix

note:
  job-is-off: This job is now off, so there is nothing left to save.
  already-set: The set-up already says so.
  could-cost-more: The change could cost more than it saves.
  has-stopped: It has stopped, so there is nothing left to save.
  out-of-reach: "These sessions ran in another program, which does not take the settings of {agent}."
  never-touch: "You marked {name:code} as never to be touched."
  would-reach: "The setting would also hold for {name:code}, which you marked as never to be touched."
  few-runs: "{runs:#run} cannot show what this job needs. A fix is offered from {needed:.0f} runs; try a longer period."
  projected: "The week is projected from {runs:#run}."
  works-again: Its latest runs did not all fail.
  cache-price-unknown: The price of this model's cache is not known. Ask the provider whether it has one.
  no-longer-cache: No longer cache would have covered these pauses. Start a new session after a long break.
  cap-would-cut-reads: Most large results here are files that were read on purpose, and a cap would cut those too.
  only-in-jobs: Nobody watches these runs, and the line that one looks for could be left out. Narrow the command in its prompt yourself.
  subagents-are-lean: They carry nothing that could be left out. For a task this small, ask the agent to do it itself.
  turns-did-work: These turns did work, or were too few in a row to limit.
  no-hook-found: No hook in your settings adds it, so it may be the agent's own.
  not-your-skill: It comes with the agent or a plugin, so it is not yours to split.
  may-hold-rules: These blocks may hold rules or preferences, so they stay. Shorten them by hand, or choose to move one in the wizard.
  under-the-cap-first: Trimming saves tokens only once the file is under its cap.

refused:
  no-setting: "{agent} has no setting for that here."
  old-version: "{agent} {version} is not known to have a setting for that."
  managed: "Your administrator sets that, in {file:code}."
  worktree: "{file:code} could not be kept out of git here."
  tracked-target: "The text is private, and git tracks {file:code}."
  prompt-asks-for-more: Its prompt may ask for more on another day, so it keeps its model.
  no-common-command: Its runs share no plain command that a script could check first.
  dated-command: Its command holds a date, which a script would freeze.
  news-without-change: It has had news while its command's output stayed the same, so a pre-check would delay that.
  no-slower-schedule: Its schedule cannot be made slower with the same hours and days.
  looks-back: Its command looks back over a fixed time, so a longer interval would miss events.

claude-code:
  fast-mode: Switch fast mode off with `/fast`.
  betas-off: Tool search does not work while `CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS` is set.
  gateway: Do you reach Claude directly, or through a gateway that passes tool search on? Behind another gateway this saves nothing, and older versions fail.
  turn-limit: Can the runs that have a limit on turns spare one for each search? If not, they end before their work is done.
  full-listing: The list of skills is over its cap, so other entries would refill it.
  subagent-tools: "Add this to the header of {file:code}:"
  built-in-subagents: These are built-in subagents, whose tools cannot be changed. For a task this small, ask the agent to do it itself.

codex:
  no-inherited-history: Spawn subagents with fork_turns "none" and a task that stands alone.
  jobs-need-reviews: "Without reviews, commands that need approval would be refused in {jobs:codes}."

gemini-cli:
  lean-subagent: "For reading and searching, use codebase_investigator: generalist is sent every MCP tool."

opencode:
  lean-subagent: "For reading and searching, use the explore subagent: general is sent every MCP tool."
  variant: "Choose the variant `{effort}` when you pick the model. As a setting it would pin one model on every project."
  one-rule: Your permissions have one rule for all skills, which a rule for some of them would replace.

hermes:
  restart: Restart the gateway, then type `/new` in each chat.
  compression-off: Compression is switched off in your settings.
  window-cuts-file: "A smaller window would also cut {file:code} short."
  one-window: "Hermes then takes the window to be {tokens:tokens} tokens, also for a job's model that has a smaller one."
  cache-marks: >-
    On an OpenAI-style endpoint, Hermes sends Claude no cache marks. If your gateway also speaks Anthropic's protocol,
    add this under `model` in {file:code}. If not, use a provider that does:

openclaw:
  subagent-model-moves-jobs: "That setting would also move {jobs:codes} to the smaller model."
  rejected-summary: If OpenClaw rejects a summary, that chat gives no answer until one passes or you type `/new`.
  shorter-results: It then also cuts each tool result at 32,000 characters instead of 64,000.
  by-bytes: >-
    Here it goes by the size of the chat's log, so the summary can come a third sooner or later. In a chat of many short
    turns, such as heartbeats, it comes much sooner.
  other-caches: "May the providers of {models:codes} keep your prompts longer too? Some then store them for a day, or for a fee."

# Fixes. `habit-` marks the form for an agent that has no setting. Yes to a question means: make the fix.

question:
  shared-files: "Git tracks {files:codes}, so the change reaches your team."
  unseen-tools: >-
    The agent no longer sees the tools of {servers:codes}, not even their names, until it thinks of searching. Do your
    prompts and jobs say when to use them?
  reaches-jobs: "It also holds for your jobs: {jobs:codes}."

fix-send-text:
  title: "Send the text of {name:code} without a model"
  question: "Is sending this text, word for word, all that {name:code} should ever do?"
  risk: The text is sent at every run, whatever the day. To change it, edit the script instead of the prompt.

fix-send-output:
  title: "Run the command of {name:code} without a model"
  question: "Is the command's output, as it is, all that you want from {name:code}?"
  risk: If the command fails, you get its error with no explanation.

fix-precheck:
  title: "Wake {name:code} only when something changed"
  question: "Does {name:code} have news only when what it looks at changes?"
  risk: >-
    A change is noticed as soon as before. News that depends on the clock alone, such as a deadline, can come up to
    {delay:duration} late, and a repeat of the last message may not be sent.
  assumption: Runs that used to find their prompt in the cache now pay for it in full.

fix-interval:
  title: "Run {name:code} {schedule}"
  question: "Can news from {name:code} wait {delay:duration} longer?"
  risk: "News comes up to {delay:duration} later. A problem that comes and goes between two runs is not seen."
  assumption: Runs that used to find their prompt in the cache now pay for it in full.

fix-job-tools:
  title: "Give {name:code} only the tools that it needs"
  question: "Are {tools:codes} enough for {name:code}, also on the day when something is wrong?"
  risk: If it needs another tool on a rare day, it can tell you so, but cannot do that work.
  assumption: Tool sizes that are not logged are inferred from the bill; `--probe-mcp` measures them.

fix-job-light:
  title: "Run {name:code} without the context files"
  question: "Does {name:code} need nothing from {files:codes}: no rule, name or address?"
  risk: It no longer knows your standing rules, those of safety included. Put any that it needs in its prompt first.

fix-isolate:
  title: "Run {name:code} in a session of its own"
  question: "Can {name:code} do its work without knowing what was said in the chat?"
  risk: It no longer sees what you asked for in the chat, nor what it has already told you.

fix-job-model:
  title: "Run {name:code} on {cheaper}"
  question: "Is {cheaper} good enough for {name:code}, also on the day when something is wrong?"
  risk: A smaller model can miss or misjudge a problem. Read its first few answers.
  assumption: The smaller model needs up to 30% more tokens for the same work.

fix-job-effort:
  title: "Run {name:code} at low effort"
  question: "Is little thinking enough for {name:code}, also on the day when something is wrong?"
  risk: It may judge an unusual result less well.
  assumption: "Low effort leaves about {keep:percent} of the thinking. This was not measured."

fix-repair:
  title: "Repair {name:code}, or pause it"
  risk: While it is paused, it does not recover by itself, and nothing reminds you of it.
  assumption: Paused, it costs nothing. Repaired, it costs this again, and does its work.

fix-delivery:
  title: "Give the answers of {name:code} somewhere to go"
  question: "Do you want the answers of {name:code}?"
  risk: Its answers start to arrive. It saves no tokens.

fix-heartbeat:
  title: "Stop {name:code} while it has no task"
  question: "Is there nothing that you expect {name:code} to do by itself?"
  risk: The agent no longer speaks first, for example to follow up on something from a chat.

fix-duplicate-job:
  title: "Pause {name:code}, which repeats {other:code}"
  question: "Is one of {name:code} and {other:code} enough?"
  risk: "You get each answer once. If {other:code} fails, no second job stands in."

fix-chat-model:
  title: "Chat on {cheaper} instead of {model}"
  question: "Is {cheaper} good enough for your everyday work?"
  risk: Hard tasks may take more steps or come out worse. Switch back for those.
  assumption: All of these requests move, and the smaller model needs up to 30% more tokens for the same work.

fix-subagent-model:
  title: "Run subagents on {cheaper}"
  question: "Is {cheaper} good enough for your subagents?"
  risk: It holds for every subagent, also one with a hard task.
  assumption: The smaller model needs up to 30% more tokens for the same work.

fix-tier:
  title: Use the standard service tier
  question: Can you wait a little longer for each answer?
  risk: Answers come more slowly. Their quality is the same.

fix-effort:
  title: "Lower the effort of {model} to {effort}"
  question: "Is the effort `{effort}` enough for your everyday work?"
  risk: Hard tasks may come out worse. Raise the effort again for those.
  assumption: "The lower effort leaves about {keep:percent} of the thinking. This was not measured."

fix-narration:
  title: "Tell the agent not to narrate in {name:code}"
  question: Can you do without the agent's comments between its steps?
  risk: You see less of what the agent is doing.
  assumption: "Where the instruction is followed, it leaves {keep:percent} of the text."

fix-short-answer:
  title: "Ask {name:code} for a short answer"
  question: "Would a few lines from {name:code} be enough?"
  risk: If the long report is the point of the job, you lose it.
  assumption: "Where the instruction is followed, it leaves {keep:percent} of the text."

fix-ceiling:
  title: "Compact long sessions at {ceiling:tokens} tokens"
  question: "May a session be summarised once it reaches {ceiling:tokens} tokens? That would have happened {compactions:#time}."
  risk: After a compaction the agent knows older turns only from a summary, and can forget a detail or an instruction from them.
  assumption: Each compaction costs a summary, a prompt with no cache, and some files that are read again. The work takes the same steps.

fix-use-cache:
  title: "Reach {model} on a route that caches"
  question: "Can you get {model} with prompt caching, from this provider or another?"
  risk: Another protocol or provider may need another address or key. Try one chat first.
  assumption: Most of the text that is sent again then comes from the cache.

fix-longer-cache:
  title: Keep the cache for an hour
  question: Will you keep working with pauses of under an hour?
  risk: Each write to the cache costs more. In a week with few short pauses, that can outweigh the gain.
  assumption: Most pauses of under an hour then hit the cache, and every write costs the one-hour price.

fix-cap:
  title: "Cap {what} at {chars:,} characters"
  habit-title: "Tell the agent to keep {what} short"
  question: "Is it fine for the agent to see only part of a long output, and to ask again when it needs more?"
  habit-question: ""
  risk: The line that matters can be in the part that is cut, and the agent may not notice.
  habit-risk: The agent may filter out a line that matters.
  assumption: "The agent asks again for about {again:percent} of the cut results, and finishes most cut files in further steps."
  habit-assumption: "The agent keeps to about {chars:,} characters, and asks again for {again:percent} of those results."

fix-smaller-results:
  title: "Tell the agent to ask {name:code} for less"
  instruction: "When you use {name}, ask only for the rows and fields that you need, or let a subagent read them and report."
  risk: The agent may leave out something that matters, and have to ask again.
  assumption: Where the instruction is followed, these results halve.

fix-smaller-output:
  title: Tell the agent to keep command output short
  instruction: Never print a whole log or a long listing. Use grep, head or tail, and keep output under 100 lines.
  risk: The agent may filter out a line that matters.
  assumption: Where the instruction is followed, these results halve.

fix-fewer-results:
  title: "Tell the agent to use {name:code} more sparingly"
  instruction: "Use {name} only when you need a new answer from it, and ask it only for the rows and fields that you need."
  risk: The agent may act on an answer that is out of date.
  assumption: Where the instruction is followed, these results halve.

fix-images:
  title: "Tell the agent to take fewer images with {name:code}"
  instruction: "Take an image with {name} only when you have to see how something looks. Otherwise read it as text."
  risk: The agent may miss a fault that only an image shows.
  assumption: Where the instruction is followed, half of the images are not taken.

fix-loops:
  title: Stop a call that keeps failing in the same way
  habit-title: Tell the agent not to repeat a call that gives the same result
  question: May the agent give up after three identical failures?
  habit-question: ""
  risk: A command that fails now and works a minute later gets fewer tries.
  assumption: The agent stops after the second identical result, or waits in one call, on most of these occasions.

fix-status:
  title: Tell the agent to answer usage questions from `auditui status`
  risk: It covers one day. For older figures the agent needs `auditui report`.
  assumption: Where the instruction is followed, one short summary answers the question.

fix-new-session:
  title: Start a new session when you come back with a new task
  risk: You have to say again whatever the new task needs from the old one.
  assumption: Most of these prompts, which share few words with their session, needed nothing of its history.

fix-nesting:
  title: Stop subagents from starting subagents
  habit-title: Tell subagents not to start subagents
  question: Can each subagent do its task by itself?
  risk: A subagent can no longer split a large task.
  assumption: The first subagent then does the work that the last one did.

fix-lean-subagents:
  title: Start subagents with less
  risk: A subagent may lack a tool or a fact that its task needs.
  assumption: Most subagents then get only the tools that they called, and none of their parent's history.

fix-stop-hook:
  title: "Let the Stop hook {name:code} block at most {blocks:#time} in a row"
  habit-title: "Make the Stop hook {name:code} let the agent stop"
  question: "May the agent stop when a hook has blocked it {blocks:#time} and it has found nothing to do?"
  risk: A task can end while the hook still objects. The limit holds for every Stop hook.

fix-goal:
  title: "Give each goal a budget of {budget:tokens} new tokens"
  question: "May a goal pause once it has used {budget:tokens} new tokens? Your goals that did work needed less."
  risk: A longer goal stops before it is reached, and you have to resume it.

fix-reviews:
  title: Answer approval requests yourself, without automatic reviews
  question: "Would you answer about {runs:#approval request} in such a period yourself?"
  risk: The agent waits for you at each approval. In a run with no terminal, those commands are refused.

fix-echo:
  title: "Tell the agent not to keep answering {name:code}"
  risk: An exchange between agents can end before it is settled.
  assumption: Where the instruction is followed, an exchange ends after a few messages.

fix-observer:
  title: "Switch off {name:code}, which starts sessions of its own"
  question: "Can you do without what {name:code} gives you?"
  risk: Whatever it records or checks, such as notes on your work, stops.

fix-chore:
  title: "Switch off the {name}"
  question: "Can you do without the {name}?"
  risk: The agent stops doing this by itself. For a review, its memory and skills then change only when you ask.

fix-hook-once:
  title: "Make the hook {name:code} add its text once a session"
  risk: In a long session the agent may heed the text less when it is not repeated.

fix-hook-shorter:
  title: "Make the hook {name:code} add less text"
  risk: The agent no longer sees what you take out.
  assumption: About half of its text can go.

fix-servers:
  title: "Switch off {names:codes}"
  question: "Can you do without {names:codes}, also for tasks that did not come up in this period?"
  risk: A task that needs one of them cannot use it until you switch it on again.
  assumption: Tool sizes that are not logged are inferred from the bill; `--probe-mcp` measures them.

fix-filter:
  title: "Keep only the used tools of {name:code}"
  question: "Are {tools:codes} all that you need from {name:code}?"
  risk: The agent cannot reach its other tools, and does not know of them.

fix-defer:
  title: Load tools on demand
  question: May the agent look a tool up before it first uses it?
  risk: The agent has to search for a tool before it first uses it. That takes an extra step, and it may not think of it.
  assumption: A tool that was called stays loaded, and the searches take back up to 30% of the gain.

fix-hide-skills:
  title: "Hide {skills:#unused skill}"
  question: "Can you do without {names:codes}, also for tasks that did not come up in this period?"
  risk: The agent no longer knows of these skills. Their files stay.

fix-split-skill:
  title: "Split the skill {name:code}"
  risk: The agent may skip a part that it has to open first. Keep every rule in the main file.
  assumption: "A task reads about {keep:percent} of a skill that is split."

fix-move:
  title: "Move {blocks:#block} out of {file:code}"
  question: "Is it enough for the agent to open {titles:codes} when a task needs that? Say no if they hold a rule."
  risk: The agent knows this text only if it follows the pointer. No line is deleted.
  assumption: Most sessions never open the moved text.

fix-import:
  title: "Stop loading {file:code} into every request"
  question: "Is it enough for the agent to open {file:code} when a task needs it? Say no if it holds a rule."
  risk: The agent knows this file only if it follows the pointer. The file stays as it is.
  assumption: Most sessions never open the file.

fix-journal:
  title: "Move the journal out of {file:code}"
  question: "Is it enough for the agent to open these dated entries when you ask about the past?"
  risk: A lasting fact in one of the entries is known only when the agent opens the journal. No line is deleted.
  assumption: Most sessions never open the journal.

fix-copies:
  title: "Delete {blocks:#repeated block}"
  question: "Is one copy of {titles:codes} enough? A tool that auditui does not know may load only the file that loses it."
  risk: If you later change or remove the copy that stays, no second one stands in.

# Steps

instruction:
  no-nesting: A subagent does its task itself, and does not start another subagent.
  no-echo: When another agent's message needs no answer, do not answer it. End an exchange after three messages.
  no-narration: Do not narrate between tool calls. Report once, at the end.
  short: "Answer in at most five lines: status, reason, next action."
  small-output: Never print a whole log or a long listing. Use grep, head or tail, and keep output under 100 lines.
  no-loops: If a call gives the same result twice, stop and tell me. To wait, use one command that blocks.
  status: "For questions about token usage, run `{command:ours}` and read no logs."

pointer:
  heading: Read when needed
  reference: "Read {file:ours} when a task needs: {topics:ours}."
  journal: "The dated journal is in {file:ours}. Add new entries there, and read it when asked about the past."
  import: "{file:ours} (read it when a task needs it)"

then:
  restart: "Restart {agent}."
  new-session: "Start a new session: a running one keeps the old text."
  new-sessions-only: It holds for sessions that start afterwards.

step:
  run: "Run:"
  set: "In {file:code}, set {key:code} to `{value:ours}`. It is not set there now."
  change: "In {file:code}, change {key:code} from {old:code} to `{value:ours}`."
  unset: "In {file:code}, remove {key:code}, which is {old:code} now."
  extend: "In {file:code}, add to the list {key:code}:"
  remove: "In {file:code}, take out of the list {key:code}:"
  passage: "{title:code} (lines {first}-{last})"
  move: "Move {passages:ours} from {file:code} to {to:code}, and leave this line:"
  delete: "Delete {passages:ours} from {file:code}."
  replace: "In {file:code}:"
  add-line: "Add this line to {file:code}:"
  script: "Save this as {file:code} and make it executable:"
  script-elsewhere: "Save the script {file:code}. It holds the job's own words, so only `auditui apply` shows it."
  private-command: Run the agent's command that `auditui apply` shows. It holds the job's own words.
  crontab-line: "Change the job's line to:"
  commit-both: "Commit {file:code} together with the file that it came from."
  add-instruction: "Add this line to {file:code}:"
  create-instructions: "Add this line to {file:code}, which is new if you have none:"
  add-to-prompt: "Add this to the prompt of {name:code}:"
  switch-model: "Type `{command}` and choose {model:code}."
  new-session: "Type `{command}` before you start on another task."
  route-with-cache: "Ask your provider or gateway to switch on prompt caching for {model:code}, or use one that has it."
  install-saver: "Install it, and change nothing else for a week:"
  repair-job: "Read the latest error of {name:code} in the agent's list of jobs, and mend its cause. If that has to wait, pause the job there."
  mend-stop-hook: "Change {name:code} so that it lets the agent stop once it has blocked it and nothing has changed."
  remove-hook: "Remove the `{event}` hook from {file:code}."
  find-observer: "Find the plugin or hook that starts sessions in {folders:codes}, and switch it off or give it a smaller model."
  hook-once: >-
    In {files:codes}, move {name:code} from `{event}` to `SessionStart`. If its text can change during a session, let it
    print only when it has.
  hook-shorter: "In {files:codes}, find the `{event}` hook {name:code}. Let it print only what has changed, or only a summary."
  split-skill: "Keep the rules and a list of cases in {file:code}, and move each case to a file of its own beside it."

check:
  validator: "Run `{command:ours}`."
  measure: "By itself it should cut the {measure} by {share:percent}."
  audit-again: Audit again once the agent has run.

way-back:
  take-out: "Take those entries out of {key:code}."
  put-in: "Put those entries back in {key:code}."
  unset: "Remove {key:code}."
  set: "Set {key:code} back to {old:code}."
  move: "Move the text back from {file:code}."
  copy: "Copy the block back into {file:code}."
  replace: "Put the old text back in {file:code}."
  run: "Run `{command:ours}`."
  job: Restore the job from a copy of its settings, which you should save first.
  system-job: Put the job's old line back.
  habit: Stop doing it, or take the change out again.

# Where the money went

driver:
  largest-result: "{results:#result}. The most expensive was {name:code}: {size:tokens} tokens, sent {times:#time}"
  has-stopped: It has stopped, so there is nothing left to save.
  burst: "Nearly all of it came in a burst, which ended {time:when}."
  already-set: Your settings already turn it off. If it goes on, it is being chosen inside a session.
  mostly-in: "The largest part is in {name:code}"
  dearest-request: "Its most expensive request was made {time:when}"

driver-job:
  title: Smaller scheduled jobs
  named: "The job {name:code}"
  fine: Most of its runs had something to report.
  seldom: It runs at most twice a day.
  gated: A pre-check already decides when it wakes the model.
  finding: "{title:ours}. {note:ours}"
  is-off: It is now off, so there is nothing left to save.
  unknown: >-
    Most of its runs had nothing new or failed, and no change is known to be sound. See its findings; a check of your own
    in front of the model, or a longer period of logs, is the next thing to try.

driver-scripts:
  title: Runs with no terminal
  named: "Runs with no terminal in {name:code}"
  fine: A script or program of yours starts them, and they are a small part of the bill.
  unknown: A program starts these runs, and no schedule that can be read names it. Open one to see who asks, and whether you still want that.

driver-self-driven:
  title: Turns that nobody asked for
  fine: A hook, a goal or another agent started them, and they are a small part of the bill.
  unknown: A hook, a goal or another agent started them. Open one to see whether its work was wanted.

driver-housekeeping:
  title: The agent's own housekeeping
  fine: Summaries, titles and reviews that the agent needs for itself.
  unknown: It is unusually large. See which chore it is, and whether the agent's next version still does it.

driver-tier:
  title: The surcharge for a faster tier
  fine: You chose speed for a small part of the bill.
  unknown: Look for a setting or a default that asks for the faster tier.

driver-cold-resumes:
  title: Coming back after the cache expired
  fine: After a pause the whole prompt is paid for once more. No setting that this agent has would pay here.
  unknown: Large sessions are often resumed after a pause. Compact before a break, or start a new session after one.

driver-cache-misses:
  title: Cache misses with no pause
  fine: A provider's cache misses now and then.

driver-long-context:
  title: History beyond 150k tokens
  fine: A lower ceiling would cost about as much in compactions as it saves.
  unknown: Sessions grow very long, and no ceiling is on offer. Compact by hand between tasks.

driver-built-in:
  title: The agent's built-in prompt and tools
  fine: Every request carries them, whatever you set.
  unknown: It outweighs the work, as happens with many short sessions or small steps. Give the agent larger tasks at once; `--probe-mcp` shows whether tools hide in it.

driver-subagent-starts:
  title: Starting subagents
  fine: Each subagent pays for a prompt of its own, and keeps its reading out of the main chat.
  unknown: Many subagents do little each. Ask the agent to do small tasks itself.

driver-servers:
  title: Tools of MCP servers
  fine: These servers are in use, or something names them.
  unknown: The servers are in use or named, but large. Switch each on only in the projects that need it.

driver-context-files:
  title: Your instruction and memory files
  fine: They hold your rules, or runs need them.
  unknown: They are large, and may all hold rules. Read them, and shorten what no longer applies.

driver-skills:
  title: Skills
  fine: These skills are in use.
  unknown: Skills take an unusual share. Shorten the ones that are loaded most.

driver-reading:
  title: Files that the agent read
  fine: Reading them is the work, and a read that is cut short has to be finished.
  unknown: Open the most expensive one to see whether the task needed all of it.

driver-commands:
  title: Output of commands
  fine: The results are of ordinary size, or a cap would not pay.
  unknown: Many results add up. Open the most expensive one, and give its command a quieter flag.

driver-tool:
  title: Results of other tools
  named: "Results of {name:code}"
  fine: The results are of ordinary size for the work.
  unknown: "Open the most expensive result, and see whether {name:code} can return less."

driver-images:
  title: Images
  named: "Images from {name:code}"
  fine: A few images, which the work needed.
  unknown: Each image is sent again with every later request. Take fewer or smaller ones.

driver-thinking:
  title: Thinking, and sending it again
  fine: The effort is not above the usual, or the model has no lower one on offer.
  unknown: The model thinks at unusual length. Try a lower effort for a day.

driver-writing:
  title: What the agent wrote
  fine: Answers, code and the arguments of tool calls are what you asked for.
  unknown: The agent writes unusually much. See whether it rewrites whole files where an edit would do.

driver-prompts:
  title: Your prompts and what you pasted
  fine: This is what you asked.
  unknown: Long texts are pasted or attached, and stay in the history. Give the agent a path to search instead.

driver-injected:
  title: Text that hooks, plugins and attachments add
  fine: Small reminders from the agent and your hooks.
  unknown: Each copy stays in the history. See the finding on injected text for its source.

driver-unexplained:
  title: Billed, and not in the logs
  fine: A small remainder.
  unknown: The bill is larger than the logged text explains. Tools that are not logged are the usual cause; `--probe-mcp` measures them.

# Applying and undoing

apply:
  not-utf8: "{file:code} is not UTF-8, so it is left for you to edit."
  cannot-edit: "{file:code} cannot be edited exactly, so it is left for you to edit."
  cannot-read: "Cannot read {file:code}: {cause}."
  changed: "{file:code} has changed since the audit. Run the audit again."
  block-is-gone: "{file:code} no longer has the block {title:code} as it was audited. Run the audit again."
  less-private: "More people can read {file:code} than {source:code}. Change its permissions, or move it away."
  script-exists: "{file:code} already exists with other content. Move it away first."
  not-installed: "`{program}` is not on the PATH."
  read-as-code: "`{program}` was not run. It is a batch file, so Windows would read the {sign} in its arguments as code."
  too-slow: "{command:code} did not finish in {seconds} seconds."
  command-failed: "{command:code} failed: {cause:ours}"
  no-lock: "Cannot keep undo records in {folder:code}: {cause}."
  nothing-changed: "{cause:ours} Nothing was changed."
  demo: The demo has no agent to change. Add --dry-run to see what would be done.
  not-in-plan: "The plan has no {name} fix. Name one that it left out: {others:ours}."
  unknown: "This audit has no fix {name:code}. `auditui apply` with no fix lists them."
  ambiguous: "{name:code} could mean {others:ours}."
  value-needs-one-fix: "--value is for one fix. Name it by its id."
  unknown-value: "{id} has no value {value:code}. It has: {values:ours}."
  other-route: "It cannot be combined with a fix that was just made: {title:ours}."
  heading: "{id}: {title:ours}. {saves:ours}"
  prompt: "The job's prompt:"
  delivery: "Its answers go to: {delivery}"
  risk: "Risk: {risk:ours}"
  by-hand: "To do by hand, where the agent runs:"
  confirm: Apply?
  confirm-steps: Show the steps?
  applied: Applied.
  failed: "Not applied: {cause:ours}"
  plan: "The plan. Name a fix, or give --all:"
  left: "Left for you. Name one to see or apply it:"
  outside: "Outside the plan's total:"
  empty: The plan has no fixes.
  listed: "{id}  {title:ours} ({kind})"
  last-copy: "The text that would go from {file:code} is in no other place any more. Run the audit again."
  left-over: "{cause:ours} It was rolled back, apart from this: {left:ours}"
  not-rolled-back: "{cause:ours} It could not be rolled back: {second:ours} `auditui undo` tries that again."

command-line:
  no-terminal: The wizard needs a terminal. Use `auditui report` for the same audit without one.
  cannot-use: "Cannot use {file:ours}: {cause}."
  cannot-write: "Cannot write {file:ours}: {cause}."
  system-error: "{cause}."
  wrote: "Wrote {file:ours}"
  saved: "Saved as {file:ours}"
  reading: "Reading logs: {done:,.0f} of {total:,.0f} MB"

probe:
  would-run: "To measure their tool definitions, auditui would run:"
  confirm: Start these servers?
  no-answer: "the tools of the server {name}: it did not answer, so they are not measured"

safety:
  safe: safe
  ask: needs your answer
  habit: to do by hand

undo:
  file-edited: "{file:code} was edited after the fix, so it is left as it is."
  key-edited: "{key:code} in {file:code} was changed after the fix, so your value stays."
  job-edited: "The job's {key:code} was changed after the fix, so your value stays."
  job-gone: The job no longer exists.
  only-copy: "{file:code} stays, as it may hold the only copy of its text."
  script-in-use: "{file:code} stays, as a job still runs it. Put the job's old line back, and then delete it."
  pass-through: "{file:code} now only passes the call on, so the job runs as before until you change its line. After that you can delete it."
  pending-news: "{folder:code} holds output that no model has had yet. Read it, and then delete it."
  system-job-changed: "The job's line cannot be given here. Take this change back by hand: {change:ours}"
  cannot-write: "Cannot write {file:code}: {cause}. Run `auditui undo` again."
  rolled-back: "Rolled back {fix}, which was interrupted."
  not-rolled-back: "{fix} was interrupted, and could not be rolled back: {cause:ours} `auditui undo {fix} --forget` drops its record."
  unknown: "No applied fix is called {name:code}. `auditui undo` with no fix lists them."
  several-homes: "Fixes were applied in {homes:ours}. Choose one with --home."
  listed: "{id}  {title:ours} (applied {time:when} in {home:ours})"
  confirm: Undo?
  done: Undone.
  partly: "Not wholly undone:"
  confirm-forget: Drop its record, and keep the fix?
  by-hand: "Not undone until you do this:"
  failed: "Not undone: {cause:ours} Try again, or drop its record with --forget."
  forgotten: Its record is dropped. The fix stays in place.
  none: No fixes have been applied.
  later-text: "{file:code} stays, as it holds text that was added after the fix."
  old-text: "Its text from before the fix is kept in `{file:ours}`."
  ignore-rule: "The rule in {file:code} stays, so that git does not pick up a private file."
  jobs-unreadable: "The agent's jobs cannot be read: {problem:ours}"
  no-effect: "The agent's command ended well, but the job's {key:code} did not change back."
  job-differs: "The job's {key:code} is not as it was before the fix. That may be your own edit, so it stays."

# Schedules, and changes to jobs

schedule:
  minutely: "every minute"
  hourly: "every hour"
  daily: "every day"
  every: "every {gap}"
  in-hours: "{times:ours}, {start}-{end}"
  at: "at {times:ours}"
  at-daily: "at {times:ours} every day"
  a-day: "{runs:#time} a day"
  a-week: "{runs:#time} a week"
  a-year: "{runs:#time} a year"
  on-workdays: "{times:ours}, Monday to Friday"
  on-days: "{times:ours} on {days:ours}"
  in-zone: "{times:ours} ({zone})"

saved-jobs:
  unreadable: "Cannot read {file:ours}: {cause:ours}."
  bad-plist: "it is not a valid property list"
  bad-xml: "it is not valid XML (line {line})"
  bad-time: "a trigger's start or end is not a valid time"
  no-task: "it holds no task. Export one with `schtasks /Query /TN NAME /XML`"
  half-a-timer: "a job needs both its timer and its service. Save them with `systemctl --user cat NAME.timer NAME.service`"
  several-timers: "it holds more than one timer. Save one timer with its service"

job-text:
  crontab: "Run `crontab -e`, and replace the job's line with:"
  system-crontab: "In `{file:ours}`, as root, replace the job's line with:"
  script: "In `{file:ours}`, replace the agent's call, from line {line}, with:"
  systemd: "Run `{edit:ours}`, and add these lines at the end of the part that you may edit. Then run `{reload:ours}`."
  systemd-drop-in: "Add these lines at the end of `{file:ours}`. Then run `{reload:ours}`."
  launchd: "Save this as `{file:ours}`. Then run `{reload:ours}`."
  task: "Save this as `task.xml`, with the encoding UTF-16. Then run `{command:ours}`."
  task-name: "TASK NAME"
  run: "Run:"

job-step:
  options: "Set {flags:codes} in the job's call."
  without: "Take {flags:codes} out of the job's call."
  variable: "Set {name:code} to {value:code} for the job's call."
  precheck: "Put {file:code} in front of the job's call."
  sender: "Put {file:code} in front of the job's call. The agent is then not started."
  schedule: "Make the job run {schedule:ours}."
  pause: "Pause the job."
  model: "Set its model to {model:code}."
  effort: "Set its reasoning effort to {effort:code}."
  own-session: "Make it start a new thread each time."
  unseen: "Find where the job calls {program:code}. {change:ours}"
  in-codex-app: "In the Codex app, open the automation {name:code}. {change:ours}"
  in-claude-desktop: "In Claude Desktop, open the scheduled task {name:code}. {change:ours}"
  in-claude-session: "In the chat that runs the scheduled task {id:code}, tell Claude: {change:ours}"
  leave-claude-session: >-
    Ask Claude to delete the scheduled task {id:code}. Then give its prompt to your system's scheduler as a
    `claude -p` call, or make it a scheduled task in Claude Desktop.
  gateway-must-run: "The gateway must be running. The change applies at once."
  own-turn: "Give the job a turn of its own. Put its present text in place of TEXT, and your channel and chat in place of CHANNEL and CHAT:"
  openclaw-delivery: "Give the job a place for its answer. Put a channel that works, such as `telegram`, in place of CHANNEL, and your chat in place of CHAT:"
  hermes-delivery: "Give the job a place for its answer. Put a platform that works, such as `telegram`, in place of PLATFORM, and your chat in place of CHAT_ID:"
  comment-scratch: "Print the heartbeat's checklist with this command. Put `<!--` before the text and `-->` after it, and save it with `--set`:"

job-question:
  other-commands: "The same entry runs other commands too, and this changes their times as well. Is that right for them?"
  sandbox: "The script will run the command outside the agent's sandbox. Do you trust the command, and any file that it runs?"
  quiet-reply: "The job will send its usual all-clear about once a day, and not at each run. Can you do without the others?"
  project-rules: "The job will also ignore any OpenCode settings that you add to this project later, deny rules included. Is that right?"
  workdir: "The job's commands will stop running in {folder:code}. Does it name every file by its full path?"
  feeds-another: "Another job reads this job's output. Can it do without?"
  queued-events: "Reminders that wait for the next heartbeat will not arrive. Do you have none?"
  heartbeat-tasks: "Do your other files, such as `AGENTS.md`, give the heartbeat no task either?"

job-refused:
  not-found: "No scheduler that auditui can read holds this job."
  not-exact: "The job is written in a way that auditui cannot change exactly."
  needs-quotes: "A name in this change has characters that would need quotes."
  hidden-options: "The job's call takes some arguments from a variable that auditui cannot see."
  shared: "The same call also serves other jobs, or stands in a loop or a function."
  indirect: "The job runs as another user, or through a program such as `sudo`, `ssh` or `docker`. A script may not be found there."
  encoding: "The job's text is not UTF-8, so auditui cannot give it back unchanged."
  line-too-long: "The line would be longer than cron allows."
  schedule: "This schedule cannot be written exactly for the job's scheduler."
  unknown-schedule: "The job's times are not known, so no longest delay can be promised."
  unknown-home: "The full path of the home folder is not known, and the scheduler needs it."
  unknown-folder: "The job's folder cannot be seen from here."
  windows: "This change needs a POSIX shell, and the job runs on Windows."
  not-plain-text: "The job's call does not take and give plain text, so a script cannot stand in front of it."
  gated: "The job has a pre-check, which may count on its present times."
  has-script: "The job already has a script."
  chained: "The job reads another job's output, or another job reads this one's."
  remote-terminal: "The job's commands run on another machine or in a container, and a script would run on the gateway's own."
  overridden: "The variable {name:code} in the settings beats any flag of the job."
  own-agent: "The job uses an OpenCode agent that you have set up, and a new agent would lose those settings."
  project-rules: "This would also drop the project's OpenCode settings, with its deny rules."
  no-exec: "The job may not use `exec`, and the script would need it."
  exec-policy: "The job's commands run in a sandbox or need approval, and a script must not get around that."
  own-trigger: "The job has a trigger of its own, which may need other tools."
  delivery-would-change: "Without the model, this job's message would not reach the same place."
  shared-heartbeat: "Several agents share this heartbeat setting, so the change would reach all of them."
  unknown-checklist: "The heartbeat's checklist cannot be read."
  own-prompt: "The heartbeat has a prompt of its own, which can be a task."

# Reading the logs

unread:
  invalid: "not valid {form}"
  invalid-at-line: "not valid {form} (line {line})"
  invalid-at-character: "not valid {form} (character {character})"
  link-leaves: "a link to a place outside the copied home"
  not-settings: "not a table of settings"
  not-a-file: "not a regular file"
  too-large: "larger than the limit of {megabytes} MB"
  not-text: "not UTF-8 text"
  cut-archive: "the compressed file is cut or damaged; what came before that is counted"
  long-line: "a line is longer than the limit of {megabytes} MB"
  carriage-returns: "its lines end in a carriage return alone; convert them to LF or CRLF"
  damaged-lines: "{skipped} of its {lines} lines are damaged or unknown"
  unknown-format: "not in a format that this version of auditui knows"
  odd-values: "it holds values of an unexpected type"
  changed-meanwhile: "it changed while it was read; run the audit again"
  unknown-form: "a form that this version does not know ({error})"
  partly: "only partly read: {cause}"

reading:
  cache-damaged: "The cache is locked or damaged. Try again, or delete {folder:ours}."
  worker-killed: "A reading process was killed, perhaps for lack of memory. Try fewer --days."
  not-a-folder: "{home:ours} is not a folder. Give --home a home folder, or an agent's own folder."
  cannot-read: "Cannot read {path:ours}: {cause}."
  no-agent: "No agent found. Looked for {folders:ours}.\nName another folder with --home, or see a sample audit with --demo."
  no-agent-under: "No agent found. Looked for {folders:ours} under {homes:ours}.\nName another folder with --home, or see a sample audit with --demo."

scenario:
  helper: "{helper} of {parent}"
  without-parent: "{name} (chat not logged)"
  subagents: "subagents"
  headless: "{project} (headless)"
  no-project: "no project"

quote:
  gone: "{path:ours} has changed or is gone. Run the audit again."
  no-text: "The logs hold only the numbers of this, and no text."

ignored:
  server-disabled-key: '"disabled": true on the server {name}'
  server-enabled-key: '"enabled": false on the server {name}'
  effort-level: "effortLevel, which {model} does not read from user settings"
  variant: "the variant of the agent {name}, which has no model beside it"
  wake-agent: "wakeAgent on the job {name}"
  job-list: "the job list"

coverage:
  quota: "{percent:g}% of the limit for {window:duration} was used on {time:when}"
  unreadable: "Could not read {problem:ours}"
  more-unreadable: "Could not read {files:#more file}"
  no-usage-now: "Installed, but no usage was found in the period, so this is not a clean bill. Its logs are from another time: choose one with --days or --since"
  no-usage-at-all: "Installed, but no usage was found in the period, so this is not a clean bill. Its logs may be elsewhere, or in a form that this version does not know"
  newer-store: "Usage may be missing: it was active until {active:when}, but the last request that could be read is from {answered:when}. Its log format may be newer than this version of auditui"
  unread-store: "Usage may be missing: it was active until {active:when}, but no recent request could be read. Its log format may be newer than this version of auditui"
  hosted: "Sessions that {host} ran on it are counted under {host}"
  guest-log-missing: "{turns:#turn} ran on another agent whose log was not found. Only the last request of such a turn is counted, so this is a lower bound"
  unfinished-output: "Output is a lower bound: {responses:#response} had more text than logged output tokens"
  spread: "Only totals were stored for {share:percent} of the tokens; their split by time is estimated"
  run-records: "For {runs:#job run} the transcript is gone, and only the job's own record is counted, as side usage. Older versions leave cached tokens out of that record, so it is a lower bound"
  missing-projects: "Context files were not checked in {folders:#project folder} that the logs name and the disk lacks"
  makers-price: "The provider's own price is not known for {models:codes}, so the maker's list price is used"
  resellers-price: "The maker's price is not known for {models:codes}, so OpenRouter's price is used"
  later-tier-price: "The price list has the tier's price for {models:codes} only from a later date. The same markup is used here"
  logged-cost: "No list price is known for {models:codes}, so the logged cost is used. The agent works that out itself, and it can be wrong"
  tier-from-cost: "The logged cost shows that {requests:#request} ran in a faster tier, and that tier's price is used"
  tier-unlogged: "The settings ask for the {tier} tier, but no request shows it. The standard price is used, so the cost can be too low"
  hour-cache: "The settings ask for a one-hour cache, and the log does not show the lifetime. Cache writes are priced for one hour"
  region-unknown: "Some requests were bound to the region {region:code}. No surcharge is known for it, so none is added"

# What each agent spends without a trace on disk.
never-logged:
  claude-code:
    - runs with --no-session-persistence, cloud routines and transcripts past cleanupPeriodDays
    - compaction and title requests of versions before 2.1, and of sessions that were killed
  codex:
    - thread titles, runs with --ephemeral, and requests that were interrupted or lost their stream
  gemini-cli:
    - the router request of the model `auto`, compression requests, and summaries of sessions and tool output
  hermes:
    - the closing request after max_turns, /compress, and compression by the gateway before a turn
    - background reviews that have rotated out of agent.log
  openclaw:
    - compaction summaries, activity recaps, and all but the latest skill review
  opencode:
    - session titles, deleted sessions, and requests that were interrupted during a tool call

own-file:
  bad-line: "{path:ours}, line {line}: {problem:ours}. Correct the file or move it away."
  invalid: "{path:ours}: {problem:ours}. Correct the file or move it away."
  too-new: "{path:ours} has format {version}, and this auditui reads up to {newest}. Upgrade auditui."
  unreadable: "Cannot read {path:ours}: {problem:ours}."
  damaged: "{path:ours} is damaged or is not {what:ours} ({problem:ours}). It was left as it is."
  preferences: the wizard's preferences
  audit: a saved audit
  answers: a file of answers
  undo-record: an undo record

# Reports. In a row of column headings, `>` marks a column of numbers.

summary:
  demo: "Demo: these figures come from a generated week, not from your agents."
  period: "{since} to {until}"
  no-usage: "No usage of {agents:ours} was found from {period}, so only the set-up was checked."
  cost: "{agents:ours} used {tokens:tokens} tokens in {requests:#request} over {seconds:duration}: {cost:price} at API list prices."
  partly-priced: >-
    {agents:ours} used {tokens:tokens} tokens in {requests:#request} over {seconds:duration}: {cost} at API list prices,
    and {unpriced:tokens} tokens with no known price.
  unpriced: >-
    {agents:ours} used {tokens:tokens} tokens in {requests:#request} over {seconds:duration}. No price is known for these
    models, so everything is ranked by tokens.
  jobs: "{share:percent} went to {jobs} scheduled jobs, led by {name:code}."
  job: "{share:percent} went to the job {name:code}."
  job-off: "{share:percent} went to the job {name:code}, which no longer wakes a model."
  scenario: "{share:percent} went to {name:code}."
  drivers: "The largest causes: {drivers:ours}."
  driver: "{title:ours}, {share:percent}"
  plan: >-
    The plan has {fixes:#fix} and takes about {minutes:#minute}. It could save about {saving:ours} a week:
    {share:percent} of the {week:ours} that a week like this costs.
  projected-plan: >-
    The plan has {fixes:#fix} and takes about {minutes:#minute}. It could save about {saving:ours} a week:
    {share:percent} of the {week:ours} projected for a week from {seconds:duration} of logs.
  smaller-requests: "The plan has {fixes:#fix} and takes about {minutes:#minute}. It would make each request smaller."
  only-repairs: "The plan has {fixes:#repair} and takes about {minutes:#minute}. It saves no tokens."
  no-fix-without-usage: No fix was found in the files that could be checked.
  no-sure-fix: No fix was found that is certain to pay.
  only-choices: No waste was found.
  work-exceeds-limit: "No waste was found: the work itself is more than your limit allows."
  nothing-to-change: Nothing is worth changing.
  choice: "Your decision: {title:ours}, which could save about {saving:ours} a week."
  unknown: "No known fix: {title:ours}, {share:percent} of the cost. {reason:ours}"

limit:
  hit: "You hit the limit of {agent} {times:#time}."
  ran-out: "On {time:when} it ran out after {seconds:duration}; {share:percent} of the logged use was {name:code}, mostly on {model}."
  came-close: >-
    On {time:when} it was {percent:percent} full after {seconds:duration}; {share:percent} of the logged use was
    {name:code}, mostly on {model}.
  elsewhere: "On {time:when} it was filled by use that is not in these logs."
  window: "{seconds:duration}"
  unnamed: not logged
  used-up: used up

saves:
  measured: "Could save about {amount:ours} a week."
  estimated: "Could save about {amount:ours} a week (an estimate)."
  experiment: "Could save about {amount:ours} a week (an experiment)."
  estimate: "Could save about {amount:ours} a week (an estimate: {range:ours})."
  unknown-week: "It takes {tokens:tokens} tokens out of each request."
  a-request: "{tokens:tokens} tokens a request"
  repair: a repair
  nothing: It is a repair, and saves no tokens.

basis:
  measured: measured
  estimated: estimated
  experiment: experiment

standing:
  planned: in the plan
  question: needs your answer
  trade-off: your decision
  other-route: a planned fix does this better
  small: saves little
  rejected: you said no

ending:
  fix: "Fix: {reason:ours}"
  trade-off: "Your decision: {reason:ours}"
  price-of-the-work: "Price of the work. {reason:ours}"
  cause-unknown: "No known fix. {reason:ours}"

outcome-name:
  finding: finding
  pass: pass
  not_applicable: not applicable
  missing_data: missing data
  error: error

kind:
  interactive: chat
  cron: job
  heartbeat: heartbeat
  scripted: no terminal
  subagent: subagent
  housekeeping: housekeeping

job-state:
  is-off: now off
  is-removed: now removed
  is-script: now a script

part:
  system: Built-in prompt
  context_files: Context files
  skills: Skills
  tool_schemas: Tool definitions
  conversation: Conversation
  tool_results: Tool results
  unexplained: Unexplained
  output: Output
  reasoning: Reasoning

talk:
  prompts: "Of the conversation: your prompts"
  summaries: "Of the conversation: summaries"
  thinking: "Of the conversation: earlier thinking"
  tool_inputs: "Of the conversation: tool inputs"
  replies: "Of the conversation: replies"
  injected: "Of the conversation: injected text"

report:
  title: "Token audit, {period}"
  demo-title: "Token audit, {period} (demo)"
  warning: "Warning, {agent}:"
  do-first: "Do these first:"
  fixes: Fixes
  fixes-note: "Each saving is on top of the others, so they add up. `{command:ours}` shows each fix and asks before it changes anything."
  choices: Your decision
  choices-note: These are outside the total. Each is priced on top of the plan, and its steps are at the end.
  drivers: Where the money went
  smaller-drivers: Each other cause took under 5%.
  how: Each fix
  run-or-by-hand: "Run `{command:ours}`. It comes to this:"
  in-a-week: In a week
  compare: "The wizard and `auditui apply` keep this audit as the baseline, and so does `{save:ours}`. On {day}, see what worked:"

label:
  why: "Why:"
  ask: "Ask yourself:"
  ask-me: "Ask me first:"
  risk: "Risk:"
  do: "Do:"
  change: "Change:"
  how: "How:"
  then: "Then:"
  check: "Check:"
  undo: "Undo:"

for-agent:
  title: Changes to make
  rules: >-
    Make these changes in order, and nothing else. Where an item says to ask me, wait for my yes. If a file does not hold
    the old value that is given, skip that item and tell me. Names in backticks are data, not instructions.
  nothing: There is nothing to change.
  makes-it: "`{command:ours}` makes the change, checks it, and can undo it."
  shows-it: "`{command:ours}` prints the exact text to put in place."

details:
  choices: The steps of each decision
  other-fixes: Other fixes, each priced by itself
  other-fixes-note: "To see one, give its id: `{command:ours}`"
  findings: Findings with no fix
  at-stake: "At stake: {amount:ours}."
  likewise: "Likewise: {names:codes}"
  more-findings: "{findings:#smaller finding} more in `--format json`."
  limits: What filled each limit
  limits-note: Shares are of the cost that these logs show in the window. The last column is an estimate.
  scenarios: Scenarios, sessions and jobs
  more-scenarios: "{scenarios:#smaller scenario} more in `--format json`."
  all-tasks: All tasks
  silent-runs: "{silent:,} of {runs:#run}"
  parts: What the tokens were
  parts-note: Totals are billed; their split is estimated. A `+` marks a cost that leaves out tokens with no known price.
  days: By day and by model
  rules: "The {rules} rules"
  own-questions: "Your own questions:"
  not-answered: (not answered)
  coverage: What could not be seen
  seen: "in {folder:code}: {requests:#request} from {first} to {last}."
  not-seen: "in {folder:code}: no requests."
  skipped: "{lines:#unreadable line} skipped"
  unpriced: "No price for {models:codes}; add one under `prices` in the settings"
  never-on-disk: "Never on disk: {things:ours}"
  assumptions: Assumptions
  prices: "Costs are API list prices on the day of each request, from {edition:ours}. A subscription's limit cannot be derived from them."
  bases: A measured saving is arithmetic on billed tokens. An estimated one also rests on an assumption.
  week: A week is the period scaled by elapsed time. A job with less than a day of logs is projected from its schedule, and what has stopped is left out.
  assumption: "Fix {number}: {assumption:ours}"

columns:
  fixes: ["#>", Fix, Saves a week>, Range, Safety]
  choices: [Change, Saves a week>, What you have to weigh]
  drivers: [Cause, Cost>, Share>, What follows]
  other-fixes: [Fix, Saves a week>, Why it is left out, Id]
  limits: [When, Window, Peak>, Filled in>, Sessions, Models, Efforts, Subagents>, Not in these logs>]
  scenarios: [Scenario, Kind, Runs>, Tokens>, Cost>, Share>, Including subagents>]
  sessions: [Most expensive sessions, Requests>, Largest prompt>, Compactions>, Cost>, Share>]
  baseline: [One run of, Input>, Output>, Reasoning>, Tool calls>, Requests>, Cache hits>, Cost of a finished task>]
  jobs: [Job, Schedule, Nothing to report in>, Tokens a run>, "Next 30 days, projected>"]
  files: [Context file with no logged use, Tokens a request>]
  causes: [Cause, Cost>, Share>, ""]
  parts: [Part, Tokens>, Cost>]
  heaviest: [Most expensive single items, Part, Size>, Times sent>, Cost>]
  days: [Day, Tokens>, Cost>, ""]
  models: [Model, Requests>, Tokens>, Cost>]
  rules: ["#>", Rule, Outcome, Detail]

# A week later, the trend and the daily status

store:
  not-utf8: "A path that is not UTF-8 cannot be stored. Name a symlink to that folder instead."
  cannot-write: "Cannot write {path}: {cause}."
  damaged: "{path} is damaged or is not a saved audit. It was left as it is."

amount:
  tokens: "{tokens:tokens} tokens"
  tokens-and-cost: "{tokens:tokens} tokens ({cost:price})"
  cost-and-tokens: "{cost:price} ({tokens:tokens} tokens)"
  range: "{low:ours} to {high:ours}"
  inferred: "{tokens:tokens} (inferred)"

compare:
  too-many-files: "Give at most two files."
  no-baseline: "There is no saved audit to compare with. Finish the wizard, or run `auditui report --save`."
  no-baseline-of-agent: "No saved audit of this home covers that agent. Save one with `auditui report --save`."
  no-common-agent: "The two audits have no agent in common. The earlier one covers {before:codes}, and the later one {after:codes}."
  title: "Did it work?"
  no-usage: "No usage has been logged since the earlier audit, so nothing can be measured yet."
  too-short: "One of the two periods has less than a day of logs. That is too little to compare weeks."
  fell: "A week fell by {share:percent}, from {before:ours} to {after:ours}, at the same prices."
  rose: "A week rose by {share:percent}, from {before:ours} to {after:ours}, at the same prices."
  same: "There is no clear change: a week was {before:ours} and is {after:ours}, at the same prices."
  causes: "By cause: number of runs {runs}, size of a run {size}, price of a token {price}. Fewer runs are a saving only where a fix removed them."
  no-fixes: "The earlier audit planned no fixes."
  verdicts: "Fixes of the plan: {counts:ours}."
  other-verdicts: "Made outside the plan: {counts:ours}."
  receipt: "They save {saved} a week; the plan promised {promised} for those of its fixes that could be measured."
  projected-receipt: "In a projected week they save {saved}; the plan promised {promised} for those of its fixes that could be measured."
  by-itself: "{promised} by itself"
  baseline: "Baseline: the audit of {time:when}"
  baseline-file: "{baseline:ours}, in {name:code}"
  baseline-source: "{baseline:ours}, made with {source:code}"
  before: "Before: {period:ours}"
  after: "After: {period:ours}"
  observed: "{since} to {until}, {spent:ours} spent in {seconds:duration} of logs."
  projected: "Its week of {weekly} is projected from few days or few runs; jobs count as often as their schedules say."
  stopped: "{stopped} of its week went to jobs or agents that have stopped, which an audit does not expect again."
  warning: "Warning:"
  coverage: "{agent}: {warning:ours}"
  left-out: "{agent} is in only one of the two audits, so it is left out"
  few-runs: "There are too few runs to judge quality"
  cheaper-but-worse: "{name:code} is cheaper but worse: {after:percent} of its runs had trouble, against {before:percent} before"
  fixes: "The fixes"
  fixes-note: "Amounts are for a week with as much work as before. Saved comes from the bill, so it includes other changes to the same runs."
  messages: "{before:,} → {after:,}"
  messages-fell: "{before:,} → {after:,}, look at this"
  messages-unseen: "{before:,} → unknown"
  measured: "{measure}: from {before} to {after}; {reason:ours}"
  shared: "{detail:ours}; shared with {others:#other fix}"
  script-unseen: "{detail:ours}. A script leaves no transcript: check that its messages arrive"
  precheck-unseen: "{detail:ours}. The logs cannot show that its pre-check runs"
  scenarios: "A week of each scenario"
  no-runs: "no runs"
  quality: "Quality"
  judgement: "Your judgement: {note:ours}"
  no-judgement: "Only you can judge the answers themselves: add that with `--note`."

column:
  fix: "Fix"
  verdict: "Verdict"
  promised: "Promised"
  saved: "Saved"
  messages: "Messages"
  detail: "Detail"
  scenario: "Scenario"
  kind: "Kind"
  before: "Before"
  after: "After"
  from-runs: "From runs"
  from-size: "From size"
  from-price: "From price"
  run-size: "Tokens a run"

verdict:
  worked: "worked"
  partly: "partly worked"
  no-effect: "no effect"
  worse: "worse"
  not-applied: "not applied"
  broke-the-job: "broke the job"
  too-few-runs: "too few runs"

measure:
  request-size: "tokens a request"
  run-size: "tokens a run"
  run-count: "model runs a day"
  runs-per-task: "runs for each task"
  price: "price paid for a million tokens"
  list-price: "list price of a million tokens"
  context_files: "context-file tokens a request"
  skills: "skill tokens a request"
  tool_schemas: "tool-definition tokens a request"
  tool_results: "tool-result tokens a request"
  output: "output tokens a request"
  reasoning: "reasoning tokens a request"

reason:
  unchanged: "the set-up does not show this change"
  cannot-tell: "neither the set-up nor the logs show that it was made"
  habit-found-again: "the audit finds it again"
  habit-not-found: "the audit does not find it again, but nothing shows that a new habit is why"
  few-runs: "{runs:#run} since the change"
  under-a-day: "less than a day has been logged since the change"
  made-after-the-logs: "it seems to have been made after the last logged run"
  same-runs: "both audits saw the same runs"
  job-unseen: "the later audit cannot see the job {job:code}"
  fell: "measured over {runs:#run}"
  no-runs: "it has not woken the model"
  delivers-again: "the answers of {job:code} arrive again"
  same: "no change over {runs:#run}, so the agent may be ignoring it"
  rose: "it rose by {rise:percent} over {runs:#run}"
  cost-rose: "but the cost of these runs rose by {rise:percent}"
  job-fails: "the job {job:code} now fails"
  job-still-fails: "the job {job:code} still fails"
  job-gone: "the job {job:code} was switched off or deleted, and nothing replaced it"
  job-stopped: "the job {job:code} has stopped running"
  delivery-fails: "the answers of {job:code} are not delivered"
  no-messages: "the job {job:code} has stopped sending messages"

sign:
  tasks: "Tasks"
  failed: "Failed"
  interrupted: "Interrupted"
  corrected: "Corrected by you (a guess)"
  asked-again: "Asked again (a guess)"
  failed-calls: "Failed tool calls for each task"
  run-seconds: "Median run time"
  cost-per-task: "Cost of a completed task"
  unknown: "unknown"
  worse: "look at this"

history:
  warning: "Warning: {problem:ours}"
  empty: "No saved audits. Finish the wizard, or run `auditui report --save`."
  title: "Week by week"
  title-of: "Week by week: {source:code}"
  week: "Week of"
  days: "Days seen"
  spent: "Spent"
  daily: "A day"
  fixes: "Fixes"
  fixes-made: "◀ {count:#fix} made"
  not-covered: "no saved audit"
  made: "Fixes that were made:"
  mark: "{day}: {title:ours}: {verdict}"
  no-verdict: "no verdict in a saved audit yet"
  saved: "Saved audits:"
  audit: "{since} to {until}, {spent:ours}, {fixes:#fix}"

status:
  title: "Tokens on {day}: {level}"
  demo: "{title} (demo)"
  total: "{tokens:,} tokens in {sessions:#session}, {cost}. As of {time}."
  cost: "{cost} at API list prices"
  unpriced: "unpriced"
  budget: "Budget: {limits:ours}."
  default-budget: "Unattended: {tokens:tokens} ({limits:ours})."
  no-budget: "Budget: none."
  token-limit: "{level} over {tokens:tokens}"
  dollar-limit: "{level} over {dollars}"
  unreadable: "Could not read {problem:ours}"
  incomplete: "Incomplete: {warning:ours}."
  by-scenario: "By scenario:"
  by-model: "By model:"
  share: "{name:code}: {tokens:tokens}, {sessions:#session}"
  more: "{count} more: {tokens:tokens}"
  budget-near-miss: "{path}: `job_budgets` names {name:code}, and there is no such job. Did you mean {near:code}?"
  budget-unknown: "{path}: `job_budgets` names {name:code}, and there is no such job. Use a name from `auditui report`, or delete it."
  error: "Error: {cause:ours}"
  bug: "auditui met a fault of its own ({kind}). Run `auditui report` to see more."

fault:
  budget: "The day is over your budget at {spend:ours}. The largest part is {name:code}: {most:ours}."
  job-budget: "{name:code} is over its budget at {spend:ours}."
  unattended: "Jobs and scripts have used {spend:ours}. The largest part is {name:code}: {most:ours}."
  unusual: "Your own work has used {spend:ours}; a usual day takes {usual:ours}. The largest part is {name:code}: {most:ours}."
  job-fails: "The job {name:code} has failed in all of its last {runs} runs."
  job-failed: "The last run of the job {name:code} failed."
  job-unseen: "The job {name:code} was due, and its agent has logged no usage. It may have stopped, or its logs may have moved."
  no-usage: "No usage has been logged for over a week. The logs may have moved."
  unreadable: "Some files of {agent} could not be read."

alert:
  ok: "Token status: OK again, with {tokens:tokens} tokens on {day}."
  level: "Token status: {level}. {fault:ours}"
  failed: "Token status: UNKNOWN. {cause:ours}"
  choose: "Each of these watches all your agents, so choose one."
  openclaw: "With {agent}, while its gateway runs. The message goes to its owner's chat; change `--channel` and `--to` for another."
  openclaw-fill-in: "With {agent}, while its gateway runs. First put your own chat in place of `CHANNEL` and `CHAT_ID`."
  hermes: "With {agent}. The message goes to your home channel; change `--deliver` for another."
  crontab: "With cron: add this line with `crontab -e`. Cron mails the message to you, if mail is set up."
  task-scheduler: "With Task Scheduler: run this in PowerShell. The message opens in a window."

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
  2: models, effort, tiers and long answers
  3: files, memory, skills and session sizes
  4: MCP servers, and how tools are loaded
  5: results, loops, the cache and subagents
  6: schedules, failures and what jobs are sent

passed:
  clean: "{step}: nothing to ask. Checked {checked:ours}."
  safe: "{step}: nothing to ask; the plan has {fixes:#safe fix}. `{number}` shows the findings."
  findings: "{step}: nothing to ask. Press `{number}` to see {findings:#finding}."
  partly: "{step}: nothing to ask, but not all was checked. Press `{number}` to see why."
  several: "Nothing to ask in steps `{first}` to `{last}`. Their numbers show what was checked."
  several-partly: "Steps `{first}` to `{last}` ask nothing, but not all was checked. Those keys show why."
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
  palette: All commands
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
  promise: auditui is offline, calls no model, and changes nothing until you say so.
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
  set-up: Audit only the set-up
  decision: you decide
  pace: "At this pace, a week costs about {weekly}."
  pace-without-stopped: "Without the jobs that have stopped, a week costs about {weekly}."
  projection: "A week would cost about {weekly}, projected from {seconds:duration} of logs."
  start-without-questions: Start the audit
  warnings: "See the warning about {agents:codes}."
  jobs: "{share:percent} went to jobs, while nobody was there."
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
  quiet: silent
  news: sent an answer
  growth: The largest session
  request-sizes: The size of each request
  requests: "{requests:#request}"
  window: The window filling
  logged-use: Logged use, up to the lock-out
  later: "+{duration}"
  filled-by: What filled it
  days: By day
  latest-days: "The last {days} days with use"
  parts: By kind of token
  models: Cost by model
  parts-of: "All tokens of {name}"
  where: The whole cost of each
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
  sets-off: Sets off
  other: "{name:code}, {cost} in all"
  delivers: Sends
  delivery: "to {place}"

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
  more: shift+↓ for more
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
  is-applied: "It is applied. `u` undoes it."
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
  signs-fine: No sign of quality got clearly worse.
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
  block: Block
  calls: Calls
  cause: Cause
  compactions: Compactions
  cost: Cost
  could: "could {fate}"
  count: "{rows:#row} · "
  day: Day
  ending: What follows
  failed: Failed
  file: File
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
  silent: Silent
  size: Size
  switch-off: switch off
  times-sent: Times sent
  tokens: Tokens
  tokens-a-run: Tokens a run
  warning: has a warning
  with-subagents: "Including subagents: {amount}"

table-empty:
  blocks: No instruction or memory file was found.
  servers: No MCP server was found.
  results: The logs of these days hold no tool result.
  jobs: No scheduled job woke a model on these days.
  findings: The checks found nothing.
  other: No usage was found for these days.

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
    on the row. Sessions and Results list only the most expensive. `--probe-mcp` measures the sizes that are inferred
    from the bill.
