# shellcheck shell=bash disable=SC2207
_hotstack() {
    local word=${COMP_WORDS[COMP_CWORD]} choices
    COMPREPLY=()
    case ${COMP_WORDS[COMP_CWORD - 1]} in
    --format) choices="text json collapsed html" ;;
    --state) choices="RUNNABLE BLOCKED WAITING TIMED_WAITING" ;;
    -o | --core | --exe | --sysroot | --token-file | --cert | --key | --cacert) return ;;
    *)
        if [[ $word == -* ]]; then
            choices=$("$1" --help | grep -oE -- '(^| )--?[a-zA-Z][a-z-]*')
        else
            choices=$("$1" list 2>/dev/null | awk '$1 + 0 { print $1 }')
            ((COMP_CWORD > 1)) || choices+=" analyze top record list jcmd load properties serve help"
        fi
        ;;
    esac
    COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -F _hotstack hotstack
