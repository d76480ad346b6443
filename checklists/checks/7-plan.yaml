saver-experiment:
  rules: []
  limits: {share: 0.03, dollars_a_week: 1, large_result: 3500, full_share: 0.4, requests: 20}
