#!/bin/sh
# An auditui pre-check. Its arguments are the agent's call, which it makes only when there may be something to say.
# To switch it off, put `exec "$@"` on the next line.

# `env -i` leaves no HOME.
: "${HOME:=$(cd "$(dirname "$0")/../.." && pwd)}"
# An answer that means "nothing to report", besides the usual marks.
quiet_reply={{quiet_reply}}
{{core}}
is_silence() {
    answer=$(sed -e 's/^[[:space:]]*//' -e 's/[[:space:]]*$//' -e '/./,$!d' "$1")
    case $answer in
        '' | NO_REPLY | 'NO REPLY' | SILENT | '[SILENT]' | HEARTBEAT_OK | "$quiet_reply") return 0 ;;
    esac
    false
}

# With nowhere to keep an output, the job runs as it would without this script.
prepare || exec "$@"
trap 'rm -rf "$work"' EXIT
if [ -t 0 ]; then : >"$work/input"; else cat >"$work/input"; fi
if ! look; then
    "$@" <"$work/input"
    exit
fi
# The prompt can hold news of its own.
printf '%s\n' "$@" | cat - "$work/input" | cksum >>"$work/seen"

if has_nothing_new; then
    rm -f "$look"
    # Whatever reads the answer gets the one that the model gave to the same output.
    cat "$memory/answer"
    exit
fi

rm -f "$memory/seen"
{
    if [ -s "$work/input" ]; then printf '\n\n'; fi
    print_heading
    hand_over
} >"$work/news"
cat "$work/news" >>"$work/input"
"$@" <"$work/input" >"$work/answer"
status=$?
cat "$work/answer" || exit
[ "$status" -eq 0 ] || exit "$status"

forget_handed "$work/handed" "$now"
# An inbox can print the same letter twice, so only an output that got no answer may be passed over.
if ! $is_broken && is_silence "$work/answer"; then
    mv "$work/answer" "$memory/answer" && mv "$work/seen" "$memory/seen"
fi
