#!/bin/sh
# An auditui pre-check, which the job's trigger runs. Its argument is the receipt of the last run that succeeded.
# It prints `sleep`, or else `wake` with a new receipt, and then the text for the model.
{{core}}
# A trigger cannot read the answer. So an output is passed over only once two runs in a row have had it.
settle() {
    forget_handed "$1/handed" "${receipt%-*}"
    if cmp -s "$1/seen" "$memory/previous"; then
        cp "$1/seen" "$memory/seen"
    elif [ -e "$1/seen" ]; then
        cp "$1/seen" "$memory/previous"
    else
        rm -f "$memory/previous"
    fi
}

# An inbox can print the same letter a third time, so the model is told of every output that was passed over.
note_repeats() {
    [ -s "$memory/repeats" ] || return 0
    {
        printf '%s\n' "--- Earlier: the output of the last run came again, $(($(wc -l <"$memory/repeats"))) more times ---"
        if ! cmp -s "$work/seen" "$memory/seen"; then head -c 2000 "$memory/seen"; fi
    } >"$pending/$((now - 1))-repeats.txt" && rm "$memory/repeats"
}

receipt=${1:-none}
prepare || exit
trap 'rm -rf "$work"' EXIT
if [ -d "$memory/runs/$receipt" ]; then settle "$memory/runs/$receipt"; fi
rm -rf "$memory/runs" "$memory/news.txt"
look || exit

if has_nothing_new; then
    echo "$now" >>"$memory/repeats"
    rm -f "$look"
    echo sleep
    exit
fi

note_repeats
rm -f "$memory/seen"
if $is_broken; then rm "$work/seen"; fi
{
    print_heading
    hand_over
} >"$memory/news.txt"
mkdir "$memory/runs" && mv "$work" "$memory/runs/$tick" || exit
echo "wake $tick"
cat "$memory/news.txt"
