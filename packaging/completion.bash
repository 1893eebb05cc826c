# shellcheck shell=bash disable=SC2207
_hotstack() {
    # The build fills these from the program's tables. An offer is a list of words, of which
    # @pids, @files and @commands stand for others. value_of has each option that takes a value.
    local command_names
    local -A options_of value_of first_operand_of later_operand_of
    # @TABLES@

    # Readline gives --format=json as three words.
    local word=${COMP_WORDS[COMP_CWORD]} command='' operands=0 option='' earlier
    for earlier in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if [[ $option ]]; then
            [[ $earlier == = ]] || option=''
        elif [[ $earlier == -?* ]]; then
            [[ ${value_of[$earlier]+set} ]] && option=$earlier
        elif [[ ! $command && "$command_names " == *" $earlier "* ]]; then
            command=$earlier
        else
            command=${command:-dump} operands=$((operands + 1))
        fi
    done

    local offer head=''
    if [[ $option ]]; then
        offer=${value_of[$command$option]-${value_of[$option]}}
        [[ $word == = ]] && word=''
        [[ $word == *,* ]] && head=${word%,*},
    elif [[ $word == -* ]]; then
        offer=${options_of[${command:-dump}]}
    elif [[ ! $command ]]; then
        offer="${first_operand_of[dump]} @commands"
    elif ((operands == 0)); then
        offer=${first_operand_of[$command]}
    else
        offer=${later_operand_of[$command]}
    fi

    # With -o default, readline offers files if nothing else matches.
    [[ $offer == *@files* ]] || compopt +o default 2>/dev/null
    [[ $offer == *@pids* ]] && offer+=" $("$1" list 2>/dev/null | awk '$1 + 0 { print $1 }')"
    offer=${offer/@commands/$command_names} offer=${offer/@pids/} offer=${offer/@files/}
    COMPREPLY=($(compgen -P "$head" -W "$offer" -- "${word#"$head"}"))
}
complete -o default -F _hotstack hotstack
