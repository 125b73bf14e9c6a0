# Completion for splift. Options and concepts come from the program itself.
_splift() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} command=${COMP_WORDS[1]} choices=
    # Bash parts --format=json into three words.
    if [[ $word == = ]]; then
        word=
    elif [[ $before == = ]]; then
        before=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    if ((COMP_CWORD == 1)); then
        choices='cc report rewrite explain dump --help --version'
    elif [[ $before == --format ]]; then
        choices='text json sarif html'
    elif [[ $word == -* && $command == cc ]]; then
        choices='--concepts --mpi --offload --only --profile --reassociate'
    elif [[ $word == -* ]]; then
        choices=$("$1" "$command" --help 2>/dev/null | grep -oE -- ' --[a-z][a-z-]+' | sort -u)
    elif [[ $before == --only || ($command == explain && $before != --concepts) ]]; then
        choices=$("$1" explain 2>/dev/null | awk '/^  [A-Z]/ { print $1 }')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _splift splift
