daily-budget:
  rules: [1, 14]
  limits: {baseline_days: 7}

usage-limit:
  rules: [1, 14]
  limits: {close_percent: 90}
