prices:
  house-model: {input: 2, output: 10, cache_read: 0.2, cache_write: 2.5, cache_write_1h: 4}
budget: {warn_tokens: 3000000, critical_tokens: 5000000, warn_dollars: 10, critical_dollars: 20}
job_budgets:
  digest: {warn_tokens: 200000}
limits:
  unused-tools: {requests: 50}
  floors: {fix_share: 0.02}
questions:
  - {step: 6, ask: "Does anyone read the digest?"}
