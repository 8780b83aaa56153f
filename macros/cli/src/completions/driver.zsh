@@FUNCTION@@() {
    local -a found
    found=(${(f)"$(command @@PROGRAM@@ --complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)"})
    if (( $#found == 0 )); then
        _files
        return
    fi
    # A value may follow these in the same word.
    compadd -S '' -- ${(M)found:#*[=,]}
    compadd -- ${found:#*[=,]}
    return 0
}
compdef @@FUNCTION@@ @@NAME@@
