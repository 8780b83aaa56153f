@@FUNCTION@@() {
    # Bash splits words at = and : too, so pieces with no space between them are joined again.
    local line=${COMP_LINE:0:COMP_POINT} words=() last=-1 piece i
    for ((i = 0; i <= COMP_CWORD; i++)); do
        if ((i == 0)) || [[ $line == [[:space:]]* ]]; then
            last=$((last + 1))
            words[last]=
        fi
        line=${line#"${line%%[![:space:]]*}"}
        if ((i == COMP_CWORD)); then piece=$line; else piece=${COMP_WORDS[i]}; fi
        words[last]+=$piece
        line=${line:${#piece}}
    done

    # A reply replaces only the last piece, and is inserted as it stands.
    local kept=${words[last]%"$2"} word
    COMPREPLY=()
    while IFS= read -r word; do
        if [[ $word == *[=,] ]]; then compopt -o nospace 2>/dev/null; fi
        word=${word#"$kept"}
        if [[ $word == *[![:alnum:]%+,./:=@_-]* ]]; then printf -v word %q "$word"; fi
        COMPREPLY+=("$word")
    done < <(command @@PROGRAM@@ --complete "${words[@]:1}" 2>/dev/null)
}
complete -o default -F @@FUNCTION@@ @@NAME@@
