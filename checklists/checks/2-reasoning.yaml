excess-reasoning:
  rules: [3]
  limits: {reasoning_per_request: 100, prompt_chars: 200, reply_tokens: 150, calls: 1, job_requests: 6, keep: 0.4, share: 0.1, keep_in_chats: 0.6}

flagship-on-routine:
  rules: [2]
  limits: {requests_per_run: 6, reply_tokens: 400}

premium-tier:
  rules: [2]

verbose-output:
  rules: [13]
  limits: {reply_tokens: 500, narration_tokens: 120, narrated_steps: 20, keep: 0.5}

ignored-setting:
  rules: [2, 3]
  needs: nothing

smaller-model:
  rules: [2]
  limits: {share: 0.25}
