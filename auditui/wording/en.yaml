# Every sentence that a user reads. Backticks mark code, and nothing else is markup.

refused:
  no-setting: "{agent} has no setting for that here."
