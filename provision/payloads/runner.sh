# shellcheck shell=bash
# The detached process that runs one shell's actions. It holds descriptor 9, the action lock, until that shell has gone
# and the last outcome is on disk. It takes orders on standard input, and prints a line whenever an action has ended.
#
# Before bash 5.2, `read -t` can lose a byte as it times out. So what is read that way only wakes the reader up.

pv_flush() { dd if=/dev/null of="$1/journal.jsonl" conv=notrunc,fsync 2>/dev/null; }

# pv_note STATE LINES. The leading newline keeps these apart from a line that a power cut tore.
pv_note() { printf '\n%s\n' "$2" >>"$1/journal.jsonl"; }

# pv_supervise PID LOG TIMEOUT SILENCE returns when the action ends, or sets `limit` to the one that it passed.
# It counts seconds, because a new server's clock may jump.
pv_supervise() {
  local elapsed=0 quiet=0 size last=0
  until [[ $limit ]] || read -r -t 1 -u 3 || ! kill -0 "$1"; do
    size=$(stat -c %s "$2")
    if [[ $size == "$last" ]]; then quiet=$((quiet + 1)); else quiet=0 last=$size; fi
    # An installer that repeats its question forever would fill the disk.
    ((size > 2 ** 31)) && limit=output
    (($4 && quiet >= $4)) && limit=silence
    ((++elapsed >= $3)) && limit=timeout
  done
}

# pv_perform STATE KEY TOKEN TIMEOUT SILENCE EXPORTS fails only if the journal cannot be written.
pv_perform() {
  local log=$1/logs/$2.log started action code=124 limit=''
  IFS= read -r started <"$1/action.json" && pv_note "$1" "$started" && pv_flush "$1" || return
  while read -r -t 0 -u 3; do read -r -u 3; done
  set -m
  {
    set +m
    eval "$6"
    PROVISION_TAG=$3 PROVISION_KEEP=$1/kept/$2 bash "$1/action.sh" >>"$log" 2>&1 3>&-
    code=$?
    echo >&3
    # The usual ending saves a process by becoming the `sync`.
    ((code)) || exec sync
    exit "$code"
  } </dev/null >/dev/null 9>&- &
  action=$!
  set +m
  pv_supervise "$action" "$log" "$4" "$5"
  if [[ $limit ]]; then
    pv_end_tree "$action" "$3" 5
  else
    wait "$action"
    code=$?
  fi
  # What the action wrote must be on disk before the journal says that it finished.
  ((code == 0)) || sync
  pv_note "$1" "{\"format\":1,\"event\":\"exited\",\"token\":\"$3\",\"code\":$code,\"limit\":\"$limit\"}"
}

# pv_run STATE
pv_run() {
  local order
  exec 3<> <(:)
  while IFS= read -r -d '' order; do
    eval "set -- \"\$1\" ${order#*:}"
    pv_perform "$@" || break
    # The shell may be gone, and nobody reading.
    trap '' PIPE
    echo
    trap - PIPE
    # The next action's start flushes the journal, if it comes soon. Each order begins with a byte to spare.
    read -r -t 0.5 -n 1 || pv_flush "$1"
  done
}
