unused-tools:
  rules: [7]
  limits: {requests: 4, used_share: 0.25, filtered_tokens: 1000}

schemas-not-deferred:
  rules: [7]
  limits: {tokens: 2000}
