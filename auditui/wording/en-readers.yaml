unread:
  invalid: "not valid {form}"
  invalid-at-line: "not valid {form} (line {line})"
  invalid-at-character: "not valid {form} (character {character})"
  link-leaves: "a link to a place outside the copied home"
  not-settings: "not a table of settings"
  not-a-file: "not a regular file"
  too-large: "larger than the limit of {megabytes} MB"
  not-text: "not UTF-8 text"
  cut-archive: "the compressed file is cut or damaged; what came before that is counted"
  long-line: "a line is longer than the limit of {megabytes} MB"
  carriage-returns: "its lines end in a carriage return alone; convert them to LF or CRLF"
  damaged-lines: "{skipped} of its {lines} lines are damaged or unknown"
  unknown-format: "not in a format that this version of auditui knows"
  odd-values: "it holds values of an unexpected type"
  changed-meanwhile: "it changed while it was read; run the audit again"
  unknown-form: "a form that this version does not know ({error})"
  partly: "only partly read: {cause}"

reading:
  cache-damaged: "The cache is locked or damaged. Try again, or delete {folder:ours}."
  worker-killed: "A reading process was killed, perhaps for lack of memory. Try fewer --days."
  not-a-folder: "{home:ours} is not a folder. Give --home a home folder, or an agent's own folder."
  cannot-read: "Cannot read {path:ours}: {cause}."
  no-agent: "No agent found. Looked for {folders:ours}.\nName another folder with --home, or see a sample audit with --demo."
  no-agent-under: "No agent found. Looked for {folders:ours} under {homes:ours}.\nName another folder with --home, or see a sample audit with --demo."

scenario:
  helper: "{helper} of {parent}"
  subagents: "subagents"
  headless: "{project} (headless)"
  no-project: "no project"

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
  unreadable: "Could not read {problem:ours}"
  more-unreadable: "Could not read {files:#more file}"
  no-usage-now: "Installed, but no usage was found in the period, so this is not a clean bill. Its logs are from another time: choose one with --days or --since"
  no-usage-at-all: "Installed, but no usage was found in the period, so this is not a clean bill. Its logs may be elsewhere, or in a form that this version does not know"
  newer-store: "Usage may be missing: it was active until {active:when}, but the last request that could be read is from {answered:when}. Its log format may be newer than this version of auditui"
  unread-store: "Usage may be missing: it was active until {active:when}, but no recent request could be read. Its log format may be newer than this version of auditui"
  hosted: "Sessions that {host} ran on it are counted under {host}"
  guest-log-missing: "{turns:#turn} ran on another agent whose log was not found. Only the last request of such a turn is counted, so this is a lower bound"
  unfinished-output: "Output is a lower bound: {responses:#response} had more text than logged output tokens"
  spread: "Only totals were stored for {share:percent} of the tokens; their split by time is estimated"
  run-records: "For {runs:#job run} the transcript is gone, and only the job's own record is counted, as side usage. Older versions leave cached tokens out of that record, so it is a lower bound"
  missing-projects: "Context files were not checked in {folders:#project folder} that the logs name and the disk lacks"
  makers-price: "The provider's own price is not known for {models:codes}, so the maker's list price is used"
  resellers-price: "The maker's price is not known for {models:codes}, so OpenRouter's price is used"
  later-tier-price: "The price list has the tier's price for {models:codes} only from a later date. The same markup is used here"
  logged-cost: "No list price is known for {models:codes}, so the logged cost is used. The agent works that out itself, and it can be wrong"
  tier-from-cost: "The logged cost shows that {requests:#request} ran in a faster tier, and that tier's price is used"
  tier-unlogged: "The settings ask for the {tier} tier, but no request shows it. The standard price is used, so the cost can be too low"
  hour-cache: "The settings ask for a one-hour cache, and the log does not show the lifetime. Cache writes are priced for one hour"
  region-unknown: "Some requests were bound to the region {region:code}. No surcharge is known for it, so none is added"
