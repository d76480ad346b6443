cron-needs-no-model:
  rules: [4]
  needs: jobs
  finds: A fixed text, or one fixed command whose result never needed the model's words.
  limits: {runs: 2}
  say:
    text: "{name:code} wakes a model to say the same thing every time"
    said: "All {runs:#run} called no tool and answered {reply:code}"
    command: "{name:code} wakes a model to run one command"
    ran: "All {runs:#run} ran {command:code} and added nothing to its result"
  fixes:
    text:
      title: Send the text of {name:code} from a script
      basis: measured
      risk: None. The wording no longer varies.
      minutes: 3
      habit: Replace the job with a plain scheduled message.
    command:
      title: Run {name:code} as a script, with no model
      basis: measured
      risk: Medium. When the output changes, you get it raw instead of the model's reading of it.
      minutes: 5

cron-without-precheck:
  rules: [12]
  needs: jobs
  finds: Runs that are mostly silent or see nothing new.
  limits: {runs: 2, quiet_share: 0.5}
  say:
    title: "{name:code} had nothing new in {quiet} of {runs:#run}"
    quiet: "{silent} ended in silence, and {unchanged} saw the same results as the run before"
    varied: Its runs share no command that a script could check first.
  fixes:
    precheck:
      title: Wake {name:code} only when something changed
      basis: measured
      risk: Low if the command only looks. It runs once more, in the pre-check.
      minutes: 5

cron-too-frequent:
  rules: [12]
  needs: jobs
  finds: A short interval on a job that seldom has news.
  limits: {runs: 2, quiet_share: 0.7, idle_share: 0.95, often_minutes: 30, runs_when_less_often: 12}
  say:
    title: "{name:code} runs {schedule} and seldom has news"
    woken: "The job {waker:code} sets {name:code} off {schedule}, and it seldom has news"
    quiet: "{quiet} of {runs:#run} had nothing new"
  fixes:
    rarer:
      title: Run {name:code} every {minutes} minutes
      basis: measured
      risk: Medium. News reaches you up to {minutes} minutes late.
      minutes: 1

cron-full-toolset:
  rules: [7]
  needs: jobs
  finds: A job that inherits tools that it never calls.
  limits: {tokens: 3500, lump_keep: 0.2}
  say:
    title: "{name:code} is sent {tokens:tokens} tokens of tools that it never calls"
    called: "In {runs:#run} it called {tools:codes}"
    none: "In {runs:#run} it called no tool"
    servers: "The unused tools include those of {servers:codes}"
  fixes:
    tools:
      title: Give {name:code} only the tools that it uses
      basis: measured
      risk: Low. Add any tool that it needs only when something is wrong.
      minutes: 1
    tools-inferred:
      title: Give {name:code} only the tools that it uses
      basis: estimated
      assumption: Schemas that are not logged are sized from the billed remainder; `--probe-mcp` measures them.
      risk: Low. Add any tool that it needs only when something is wrong.
      minutes: 1

cron-full-context:
  rules: [5]
  needs: jobs
  finds: A routine job that is sent the chat's context files.
  limits: {tokens: 1500, quiet_share: 0.5}
  say:
    title: "{name:code} is sent {tokens:tokens} tokens of context files for routine work"
    files: "Each request carries {files:codes}"
  fixes:
    light:
      title: Run {name:code} without the context files
      basis: measured
      risk: Medium. It loses your standing rules, so put any that it needs in its prompt.
      minutes: 1

background-in-chat:
  rules: [10, 12]
  needs: jobs
  finds: A heartbeat or job that resends a chat's history.
  limits: {tokens: 3000}
  say:
    title: "{name:code} resends {tokens:tokens} tokens of chat history with every run"
    peak: "At most {tokens:tokens} tokens, at {time:when}; {runs:#run} in the period"
  fixes:
    isolate:
      title: Run {name:code} in a session of its own
      basis: measured
      risk: Medium. It no longer knows what was said in the chat.
      minutes: 1
      habit: Update the agent to a version that can run this in a session of its own.

failing-job:
  rules: [9]
  needs: jobs
  finds: Runs that are paid for and then fail or time out.
  limits: {runs: 2, share: 0.5}
  say:
    title: "{name:code} failed in {failed} of {runs:#paid run}"
    latest: "The latest failure began {time:when}"
    error: "Its last error: {error:code}"
  fixes:
    pause:
      title: Pause {name:code} until it is repaired
      basis: estimated
      assumption: A job that keeps failing delivers nothing; once repaired, it costs this again.
      risk: High if some of its work still gets done before it fails.
      minutes: 1
      habit: Repair the job, or take it off its schedule.

housekeeping-overhead:
  rules: [9]
  finds: The agent's own reviews, titles and recaps.
  limits: {share: 0.02}
  say:
    title: "The agent's own housekeeping ({name}) took {share:percent} of its spend"
    runs: "{runs:#run} of {tokens:tokens} tokens each, the last at {time:when}"
  fixes:
    stop:
      title: Switch off the {name}
      basis: measured
      risk: Medium. The agent stops updating its memory and skills by itself.
      minutes: 1
