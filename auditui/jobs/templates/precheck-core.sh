job={{job}}
command={{command}}
folder={{folder}}
# Each output waits in $memory/pending until a run of the model that was given it has succeeded.
memory={{memory}}
# News or not, the model is woken in these minutes of the day, and after this many seconds without a run.
zone={{zone}}
wake_windows={{windows}}
longest_sleep={{longest_sleep}}
# A command that takes longer is stopped. A longer output is handed over by its two ends and its path.
longest_look=300
most_bytes=50000

now=$(date +%s)
tick=$(printf '%s-%07d' "$now" "$$")
pending=$memory/pending
work=$memory/work/$tick

prepare() {
    (umask 077 && mkdir -p "$pending" "$work") || return
    # What a killed tick had fetched is news too.
    for part in "$pending"/*.part; do
        if [ -e "$part" ] && has_ended "${part%.part}"; then mv "$part" "${part%.part}.txt"; fi
    done
    for old in "$memory"/work/*; do
        if has_ended "$old"; then rm -rf "$old"; fi
    done
}

has_ended() {
    name=${1##*/}
    process=$(echo "${name#*-}" | sed 's/^0*//')
    # After a day, the number belongs to some other process.
    ! kill -0 "$process" 2>/dev/null || [ $((now - ${name%-*})) -gt 86400 ]
}

clock() {
    if [ -n "$zone" ]; then TZ=$zone date "$1"; else date "$1"; fi
}

within_time_limit() {
    if command -v timeout >/dev/null; then
        timeout "$longest_look" "$@"
    elif command -v perl >/dev/null; then
        perl -e 'alarm shift; exec @ARGV' "$longest_look" "$@"
    else
        "$@"
    fi
}

# Runs the command once. The file $look then holds the time and what it printed, and $work/seen the latter alone.
look() {
    look=$pending/$tick.part
    shell=$(command -v bash || echo sh)
    clock '+--- Output at %Y-%m-%d %H:%M ---' >"$look" || return
    (cd "$folder" || exit 126; within_time_limit "$shell" -c "$command") </dev/null >>"$look" 2>"$work/errors"
    status=$?
    cat "$work/errors" >>"$look"
    is_broken=false
    if [ "$status" -ge 124 ] || { [ "$status" -ne 0 ] && [ -s "$work/errors" ]; }; then
        is_broken=true
        printf '\n(It failed with exit status %s. Run it yourself if you need its output.)\n' "$status" >>"$look"
    elif [ "$status" -ne 0 ]; then
        printf '\n(Its exit status was %s.)\n' "$status" >>"$look"
    fi
    tail -n +2 "$look" >"$work/seen"
}

has_pending() {
    for file in "$pending"/*.txt; do
        [ -e "$file" ] && return 0
    done
}

is_due() {
    hours=$(clock +%H)
    minutes=$(clock +%M)
    minute=$((${hours#0} * 60 + ${minutes#0}))
    for window in $wake_windows; do
        if [ "$minute" -ge "${window%-*}" ] && [ "$minute" -lt "${window#*-}" ]; then return 0; fi
    done
    last_run=$(cat "$memory/last-run" 2>/dev/null)
    slept=$((now - ${last_run:-0}))
    [ "$slept" -gt "$longest_sleep" ] || [ "$slept" -lt 0 ]
}

has_nothing_new() {
    ! $is_broken && cmp -s "$work/seen" "$memory/seen" && ! has_pending && ! is_due
}

print_heading() {
    echo "[Pre-check of job $job] This command has been run for you already. Use its output, and do not run it again:"
    printf '%s\n\n' "$command"
}

print_output() {
    if [ $(($(wc -c <"$1"))) -le "$most_bytes" ]; then
        cat "$1"
    else
        head -c $((most_bytes / 2)) "$1"
        printf '\n[The middle is left out. Read it in %s]\n' "$1"
        tail -c $((most_bytes / 2)) "$1"
    fi
    echo
}

# Prints what is pending, oldest first, and lists it in $work/handed. A long backlog takes several runs.
hand_over() {
    newest=${look%.part}.txt
    mv "$look" "$newest"
    bytes=0
    for file in "$pending"/*.txt; do
        if [ "$file" != "$newest" ] && [ "$bytes" -lt "$most_bytes" ] && print_output "$file"; then
            bytes=$((bytes + $(wc -c <"$file")))
            echo "${file##*/}" >>"$work/handed"
        fi
    done
    print_output "$newest" && echo "${newest##*/}" >>"$work/handed"
}

# Notes that the run which was given the files listed in $1, at the time $2, has succeeded.
forget_handed() {
    while read -r name; do rm -f "$pending/$name"; done <"$1"
    echo "$2" >"$memory/last-run"
}
