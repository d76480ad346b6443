#!/bin/sh
# An auditui sender. It prints this command's output in place of the model, and ignores its arguments.
command={{command}}
silence={{silence}}

cd {{folder}} || exit
shell=$(command -v bash || echo sh)
output=$("$shell" -c "$command" </dev/null 2>&1)
output=${output:-$silence}
[ -z "$output" ] || printf '%s\n' "$output"
