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
  cache-marks: >-
    On an OpenAI-style endpoint, Hermes sends Claude no cache marks. If your gateway also speaks Anthropic's protocol,
    add this under `model` in {file:code}. If not, use a provider that does:

openclaw:
  subagent-model-moves-jobs: "That setting would also move {jobs:codes} to the smaller model."

# Fixes. `habit-` marks the form for an agent that has no setting. Yes to a question means: make the fix.

question:
  shared-files: "Git tracks {files:codes}, so the change reaches your team."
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
  risk: Every tool stays available. The first use of one takes an extra step.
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
