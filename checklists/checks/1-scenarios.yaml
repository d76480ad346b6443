daily-budget:
  rules: [1, 14]
  finds: Days over the budget, who caused them, and a baseline that is too short.
  limits: {baseline_days: 7}
  say:
    title: "{days:#day} went over the daily budget"
    day: "{day}: {level} at {tokens:tokens} tokens ({cost:price}); {share:percent} was {name:code}"
    short: "The logs cover {days:#day}, so weekly figures are projections"
