saver-experiment:
  rules: []
  finds: A token saver that suits this traffic, or one that is installed and idle.
  limits: {share: 0.03, dollars_a_week: 1, large_result: 3500, full_share: 0.4, requests: 20}
  say:
    idle: "{title} is installed and was never seen at work"
    where: "Found in {file:code}; nothing in {requests:#request} shows it active, while what it lists is still sent"
    try: Try {title} for a week
    standing: It adds about {tokens:tokens} tokens to every request, which the range takes off.
