excess-reasoning:
  rules: [3]
  finds: High effort on short, routine runs.
  limits: {reasoning_per_request: 100, prompt_chars: 200, reply_tokens: 150, calls: 1, job_requests: 6, keep: 0.4}
  say:
    title: "{name:code} reasons at length on {runs:#routine run}"
    run: "{time:when}: {prompt:code} took {reasoning:tokens} reasoning tokens at effort {effort}"
  fixes:
    default:
      title: Lower the default reasoning of {model}
      basis: estimated
      assumption: Lower effort leaves {keep:percent} of the reasoning in routine runs; hard tasks are not counted.
      risk: Medium. Raise the effort again for a task that needs it.
      minutes: 1
      habit: Choose a lower effort for small questions.
    job:
      title: Run {name:code} at low reasoning
      basis: estimated
      assumption: Lower effort leaves {keep:percent} of the reasoning in routine runs; hard tasks are not counted.
      risk: Low. The job takes the same few steps each time.
      minutes: 1

flagship-on-routine:
  rules: [2]
  finds: A flagship model on a routine job or subagent.
  limits: {requests_per_run: 6, reply_tokens: 400}
  say:
    title: "{name:code} uses the flagship {model} for routine work"
    routine: "{runs:#run} of {requests:#request} each; the last began {time:when}"
    price: "The same tokens, cache writes included, cost {share:percent} as much on {cheaper}"
  fixes:
    job:
      title: Run {name:code} on {cheaper}
      basis: estimated
      assumption: The cheaper model does the work in the same number of steps.
      risk: Medium. Read its first few answers.
      minutes: 1
    subagents:
      title: Run subagents on {cheaper}
      basis: estimated
      assumption: The cheaper model does the work in the same number of steps.
      risk: Medium. It applies to every subagent, hard ones included.
      minutes: 1

premium-tier:
  rules: [2]
  finds: Priority or fast pricing where nobody waits or nobody chose it.
  say:
    title: "{requests:#request} paid for the {tier} tier"
    scenario: "{name:code}: {requests:#request} on {model}, first at {time:when}"
    unchosen: No setting asks for it; it is this front end's default.
  fixes:
    standard:
      title: Use the standard service tier
      basis: measured
      risk: None to quality. Answers come somewhat slower.
      minutes: 1

verbose-output:
  rules: [13]
  finds: Long replies from automation, and narration between steps that is then resent.
  limits: {reply_tokens: 500, narration_tokens: 120, narrated_steps: 20, keep: 0.5}
  say:
    replies: "{name:code} answers with {words:tokens} tokens a run"
    narration: "{name:code} narrates {words:tokens} tokens between its tool calls"
    example: "The longest, at {time:when}, had {words:tokens} tokens"
  fixes:
    replies:
      title: Ask {name:code} for a short answer
      basis: estimated
      assumption: An instruction leaves {keep:percent} of the prose.
      risk: Low, unless the long report is the point of the job.
      minutes: 2
      habit: 'Add to the job''s prompt: `Answer in at most five lines: status, reason, next action.`'
    narration:
      title: Stop the narration in {name:code}
      basis: estimated
      assumption: An instruction leaves {keep:percent} of the prose.
      risk: Low. You see less of what the agent is doing.
      minutes: 2
      habit: 'Add to the agent''s instructions: `Do not narrate between tool calls; report once at the end.`'

ignored-setting:
  rules: [2, 3]
  needs: nothing
  finds: A configured model, effort, interval or context mode that is not the logged one.
  say:
    dead: "A setting does nothing: {setting}"
    where: "It is in {file:code}; remove it, so that it does not pass for a fix"
    job: "{name:code} is set to {setting} {wanted}, and its runs show {logged}"
    run: "Its latest run began {time:when}; check for a fallback, an override or another job that wakes it"
