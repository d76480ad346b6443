cron-needs-no-model:
  rules: [4]
  needs: jobs
  limits: {runs: 2}

cron-without-precheck:
  rules: [12]
  needs: jobs
  limits: {runs: 2, quiet_share: 0.5}

cron-too-frequent:
  rules: [12]
  needs: jobs
  limits: {runs: 2, quiet_share: 0.7, idle_share: 0.95, often_minutes: 30, runs_when_less_often: 12}

cron-full-toolset:
  rules: [7]
  needs: jobs
  limits: {tokens: 3500, lump_keep: 0.2}

cron-full-context:
  rules: [5]
  needs: jobs
  limits: {tokens: 1500, quiet_share: 0.5}

background-in-chat:
  rules: [10, 12]
  needs: jobs
  limits: {tokens: 3000}

failing-job:
  rules: [9]
  needs: jobs
  limits: {runs: 2, share: 0.5}

housekeeping-overhead:
  rules: [9]
  limits: {share: 0.02}

empty-heartbeat:
  rules: [4, 12]
  needs: jobs
  limits: {runs: 2, share: 0.9}

duplicate-job:
  rules: [12]
  needs: jobs

self-driven-turns:
  rules: [9]
  limits: {hook_blocks: 2, exchanges: 3, reviews_share: 0.2, observer_runs: 20, observer_share: 0.8}
