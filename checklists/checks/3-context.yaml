oversized-context:
  rules: [5]
  needs: files
  limits: {marked_block: 100, plain_block: 500, plain_file: 1500, file_total: 300, needed_share: 0.3, runs: 3}

duplicate-context:
  rules: [5]
  needs: files
  limits: {tokens: 25, untitled_tokens: 80, alike: 0.7}
  retired: [same]

truncated-context:
  rules: [5]
  needs: files

memory-as-log:
  rules: [11]
  needs: files
  limits: {tokens: 300}

fat-skill:
  rules: [6]
  limits: {tokens: 2500, keep: 0.3}

unused-skills:
  rules: [6]
  limits: {skills: 3, runs: 5}

long-context:
  rules: [10]
  limits: {least_share: 0.03, enough_of_the_gain: 0.75}

injected-text:
  rules: [5]
  limits: {share: 0.02, times: 5}
