# How large something must be to be worth the user's time. Each check's own limits are in checks/.

rule_count: 14

floors:
  finding_share: 0.002  # of the period's tokens or cost
  fix_share: 0.01       # of the cost
  fix_dollars_a_week: 0.10
  job_runs: 20          # a job with fewer runs gets findings, and no fix that could weaken it
  driver_share: 0.05    # a part of the bill from this size is listed with its ending

# The share of an agent's cost up to which a cause with no fix on offer is the price of the work.
usual_shares:
  scripts: 0.2
  self-driven: 0.05
  housekeeping: 0.15
  tier: 0.05
  cold-resumes: 0.25
  cache-misses: 0.05
  long-context: 0.25
  built-in: 0.85
  subagent-starts: 0.3
  servers: 0.25
  context-files: 0.25
  skills: 0.2
  reading: 1
  commands: 0.45
  tool: 0.2
  images: 0.05
  thinking: 0.4
  writing: 0.6
  prompts: 0.15
  injected: 0.05
  unexplained: 0.05
