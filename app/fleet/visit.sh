# shellcheck shell=sh disable=SC2154
# Runs on the other side of ssh or kubectl exec, as the input of `sh`. Before it come the arguments,
# $size and $other_size (of the larger program and the smaller), $suffix (random), $sudo and $in_pod.
# The braces make the shell read all of it first, so the program can follow on the same stream once
# it has been asked for.
{
    say() { echo "hotstack-visit: $*"; }
    give_up() {
        say "$@"
        exit 1
    }

    # In a container we share the JVM's limit, and the kernel may kill all in it when that is hit.
    # It takes the folder of the cgroup, the file of its limit, and what cannot be reclaimed.
    check_memory() {
        [ -r "$1/$2" ] && [ -r "$1/memory.stat" ] && read -r room <"$1/$2" || return 0
        case $room in '' | *[!0-9]* | ??????????????*) return 0 ;; esac
        while read -r key value; do
            case " $3 " in *" $key "*) room=$((room - value)) ;; esac
        done <"$1/memory.stat"
        if [ -r "$1/memory.kmem.usage_in_bytes" ] && read -r value <"$1/memory.kmem.usage_in_bytes"; then
            room=$((room - value))
        fi
        [ "$room" -gt $((size + 24000000)) ] ||
            give_up "refuses: the container is within $((room / 1048576)) MiB of its memory limit," \
                "and hotstack could take it over that. Run hotstack on the node"
    }

    # Most sidecars can be spared the program. Every JVM has several threads.
    may_have_jvm() {
        for process in /proc/[0-9]*; do
            set -- "$process"/task/*
            [ $# -gt 3 ] || continue
            case $(cat "$process/maps" 2>/dev/null) in '' | *libjvm*) return 0 ;; esac
        done
        return 1
    }

    # An empty program does nothing, unless its file system is mounted noexec.
    has_room() {
        (: >"$file" && chmod 700 "$file" && "$file") 2>/dev/null &&
            { ! command -v head >/dev/null || head -c "$size" /dev/zero >"$file" 2>/dev/null; }
    }

    # A connection that breaks looks like the end of the program.
    is_whole() {
        command -v wc >/dev/null || return 0
        set -- $(($(wc -c <&4)))
        [ "$1" != 0 ] && { [ "$1" = "$size" ] || [ "$1" = "$other_size" ]; }
    }

    echo
    if [ "$in_pod" ]; then
        ! command -v cat >/dev/null || may_have_jvm || give_up "empty: it has no JVM"
        check_memory /sys/fs/cgroup memory.max 'anon shmem kernel_stack pagetables sock slab_unreclaimable'
        check_memory /sys/fs/cgroup/memory memory.limit_in_bytes 'total_rss total_shmem'
    fi
    for tool in cat chmod mkdir rm uname; do
        command -v $tool >/dev/null || give_up "bare: it has no $tool"
    done
    system=$(uname -s)
    [ "$system" = Linux ] || give_up "refuses: it runs $system, not Linux"
    (echo 1000 >/proc/$$/oom_score_adj) 2>/dev/null

    umask 077
    folder=
    trap 'rm -rf "$folder"' EXIT
    trap 'exit 1' HUP INT TERM PIPE
    for place in "${TMPDIR-}" /tmp /var/tmp "${XDG_RUNTIME_DIR-}" /dev/shm "${HOME-}" "$PWD"; do
        if [ "$place" ] && mkdir "$place/.hotstack-$suffix" 2>/dev/null; then
            folder=$place/.hotstack-$suffix file=$place/.hotstack-$suffix/hotstack
            has_room && break
            rm -rf "$folder"
            folder=
        fi
    done
    [ "$folder" ] || give_up "closed: no folder there has room for a program, and lets it run"

    # The file loses its name before it gets its content, so nothing stays however this ends.
    # shellcheck disable=SC2094
    exec 3>"$file" 4<"$file"
    rm -rf "$folder"
    trap - EXIT
    say "wants $(uname -m)"
    cat >&3 || give_up "end 1"
    exec 3>&-
    if ! is_whole; then
        echo "hotstack: the program did not arrive whole. Try again." >&2
        give_up "end 1"
    fi
    if [ "$sudo" ]; then
        sudo -n /proc/$$/fd/4 "$@" </dev/null
    else
        /proc/self/fd/4 "$@" </dev/null
    fi
    say "end $?"
    exit 0
}
