function __assay_choices
    set -l words (commandline -opc)
    set -l verbs $words[2]
    test "$verbs" = port; and set -a verbs $words[3]
    if string match -q -- '-*' (commandline -ct)
        assay $verbs --help 2>/dev/null | grep -oE '^  -[^ {]+' | string trim | string split ,
    else if test "$words[2..]" = tunnel
        assay tunnel --help | sed -n 's/^  \([a-z]*\) \[.*/\1/p'
    else
        assay $verbs --help 2>/dev/null | sed -n '/^Subcommands:/,$ s/^  \([a-z]*\)[ ,].*/\1/p'
    end
end

complete -c assay -a '(__assay_choices)'
