#compdef hotstack

local -a choices
case $words[CURRENT-1] in
--format) compadd text json collapsed html ;;
--state) compadd RUNNABLE BLOCKED WAITING TIMED_WAITING ;;
-o | --core | --exe | --sysroot | --token-file | --cert | --key | --cacert) _files ;;
*)
    if [[ $PREFIX == -* ]]; then
        choices=($($words[1] --help | grep -oE -- '(^| )--?[a-zA-Z][a-z-]*'))
        compadd -a choices
    else
        choices=(${(f)"$($words[1] list 2>/dev/null | awk '$1 + 0 { print $1 ":" $NF }')"})
        ((CURRENT > 2)) || choices+=(analyze top record list jcmd load properties serve help)
        _describe 'JVM or command' choices
        _files
    fi
    ;;
esac
