apply:
  last-copy: "The text that would go from {file:code} is in no other place any more. Run the audit again."
  left-over: "{cause:ours} It was rolled back, apart from this: {left:ours}"
  not-rolled-back: "{cause:ours} It could not be rolled back: {second:ours} `auditui undo` tries that again."

undo:
  later-text: "{file:code} stays, as it holds text that was added after the fix."
  old-text: "Its text from before the fix is kept in `{file:ours}`."
  ignore-rule: "The rule in {file:code} stays, so that git does not pick up a private file."
  jobs-unreadable: "The agent's jobs cannot be read: {problem:ours}"
  no-effect: "The agent's command ended well, but the job's {key:code} did not change back."
  job-differs: "The job's {key:code} is not as it was before the fix. That may be your own edit, so it stays."
