oversized-context:
  rules: [5]
  needs: files
  finds: Always-loaded blocks that few runs need. Never rules of safety or style.
  limits: {marked_block: 100, plain_block: 500, plain_file: 1500, file_total: 300, needed_share: 0.3, runs: 3}
  say:
    title: "{file:code} sends {tokens:tokens} tokens that few runs need"
    block: "Lines {first}-{last}, {title:code}: {tokens:tokens} tokens; {reason}"
    dated: dated notes
    marked: its heading says that it is seldom needed
    untouched: its terms came up in {touched} of {runs:#run}
    listing: mostly diagrams or listings
    chosen: your choice
    imported: "{file:code} is imported whole by {importer:code}; its terms came up in {touched} of {runs:#run}"
  fixes:
    move:
      title: Move {blocks:#block} out of {file:code}
      basis: estimated
      assumption: The agent seldom needs to open text that was moved to a reference file.
      risk: Low. The text stays one read away, behind a pointer.
      minutes: 5
    import:
      title: Stop importing {file:code}
      basis: estimated
      assumption: The agent seldom needs to open text that was moved to a reference file.
      risk: Low. The file stays one read away.
      minutes: 1

duplicate-context:
  rules: [5]
  needs: files
  finds: The same or nearly the same block loaded twice.
  limits: {tokens: 25, untitled_tokens: 80, alike: 0.7, same: 0.97}
  say:
    title: "The same text is loaded more than once: {tokens:tokens} tokens in {blocks:#block}"
    same: "{title:code} in {file:code}, lines {first}-{last}, repeats {original:code}, line {line}"
    alike: "{title:code} in {file:code}, lines {first}-{last}, nearly repeats {original:code}, line {line}; merge them by hand"
  fixes:
    delete:
      title: Delete {blocks:#repeated block}
      basis: measured
      risk: None. One copy stays, in a file that is loaded wherever the other was.
      minutes: 3

truncated-context:
  rules: [5]
  needs: files
  finds: A file over its cap, and the instructions in it that never arrive.
  say:
    title: "{file:code} is cut to {cap:,} of its {chars:,} characters"
    lost: "Lines {first}-{last} never reach the model: {titles:codes}"
    advice: Trimming saves tokens only once the file is under its cap.

memory-as-log:
  rules: [11]
  needs: files
  finds: A journal in always-loaded memory.
  limits: {tokens: 300}
  say:
    title: "{file:code} is a journal: {tokens:tokens} tokens of dated entries in every request"
    block: "Lines {first}-{last}, {title:code}: {tokens:tokens} tokens"
    layers: Keep lasting facts here, project notes in a file for each project, and the journal where it is searched.
  fixes:
    move:
      title: Move the journal out of {file:code}
      basis: estimated
      assumption: The agent seldom needs to open text that was moved to a reference file.
      risk: Low. Copy any lasting fact out of the entries first.
      minutes: 5

fat-skill:
  rules: [6]
  finds: Big skill bodies that really were loaded.
  limits: {tokens: 2500, keep: 0.3}
  say:
    title: "The skill {name:code} loads {tokens:tokens} tokens at once"
    loaded: "Loaded {loads:#time}, first at {time:when} in {scenario:code}, and sent {times:#time} in all"
  fixes:
    split:
      title: Split the skill {name:code} into a router and references
      basis: estimated
      assumption: A task reads {keep:percent} of a skill that is split.
      risk: Low. Keep what every use needs in SKILL.md.
      minutes: 10
      habit: Keep a short router in its SKILL.md, and move each case to a file under `references/`.

unused-skills:
  rules: [6]
  finds: Skills that are listed in every request and never used.
  limits: {skills: 3, runs: 5}
  say:
    title: "{skills:#skill} went unused, at {tokens:tokens} tokens a request"
    period: "Not used in {runs:#run} over {days:#day}: {names:codes}"
  fixes:
    hide:
      title: Hide {skills:#unused skill}
      basis: measured
      risk: Medium. Rare is not unused, so keep any that you need now and then.
      minutes: 2
