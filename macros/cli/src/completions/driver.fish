function @@FUNCTION@@
    set -l words (commandline -opc)
    set -l last (commandline -ct)
    set -e words[1]
    command @@PROGRAM@@ --complete $words "$last" 2>/dev/null
end
# File names are offered only where there is no answer.
complete -c @@NAME@@ -f -n '@@FUNCTION@@ | string length -q' -a '(@@FUNCTION@@)'
