unread:
  invalid: "not valid {form}"
  invalid-at-line: "not valid {form} (line {line})"
  invalid-at-character: "not valid {form} (character {character})"
  link-leaves: "a link to a place outside the copied home"
  not-settings: "not a table of settings"
  not-a-file: "not a regular file"
  too-large: "larger than the limit of {megabytes} MB"
  not-text: "not UTF-8 text"

quote:
  gone: "{path:ours} has changed or is gone. Run the audit again."
  no-text: "The logs hold only the numbers of this, and no text."

ignored:
  server-disabled-key: '"disabled": true on the server {name}'
  server-enabled-key: '"enabled": false on the server {name}'
  effort-level: "effortLevel, which {model} does not read from user settings"
  variant: "the variant of the agent {name}, which has no model beside it"
  wake-agent: "wakeAgent on the job {name}"
  job-list: "the job list"

coverage:
  quota: "{percent:g}% of the limit for {window:duration} was used on {time:when}"
