#compdef hotstack

_hotstack() {
    # The build fills these from the program's tables. An offer is a list of words, of which
    # @pids, @files and @commands stand for others. value_of has each option that takes a value.
    local command_names
    local -A options_of value_of first_operand_of later_operand_of
    # @TABLES@

    local command='' operands=0 option='' earlier
    for earlier in "${(@)words[2,CURRENT-1]}"; do
        if [[ -n $option ]]; then
            option=''
        elif [[ $earlier == -?* ]]; then
            [[ -n ${value_of[$earlier]+set} ]] && option=$earlier
        elif [[ -z $command && "$command_names " == *" $earlier "* ]]; then
            command=$earlier
        else
            command=${command:-dump} operands=$((operands + 1))
        fi
    done
    if [[ -z $option && $PREFIX == --*=* ]]; then
        option=${PREFIX%%=*}
        compset -P 1 '*='
    fi

    local offer
    if [[ -n $option ]]; then
        offer=${value_of[$command$option]-${value_of[$option]}}
        [[ $offer == @files ]] || compset -P '*,'
    elif [[ $PREFIX == -* ]]; then
        offer=${options_of[${command:-dump}]}
    elif [[ -z $command ]]; then
        offer="${first_operand_of[dump]} @commands"
    elif ((operands == 0)); then
        offer=${first_operand_of[$command]}
    else
        offer=${later_operand_of[$command]}
    fi

    local -a jvms
    local item matches_before=$compstate[nmatches]
    for item in ${=${offer/@commands/$command_names}}; do
        case $item in
        @pids)
            jvms=(${(f)"$($words[1] list 2>/dev/null | awk '$1 + 0 { print $1 ":" $NF }')"})
            _describe JVM jvms
            ;;
        @files) _files ;;
        *) compadd -- $item ;;
        esac
    done
    ((compstate[nmatches] > matches_before))
}

_hotstack "$@"
