# Completion for deploy in fish. Our commands and flags are listed here; releases, charts and all else come from Helm.
function __deploy_from_helm
    set -l words (commandline -opc)
    set -l before
    set -l skip
    for each in $words[2..-1]
        switch "$skip:$each"
            case 'yes:*'
                set skip
            case @OWN_WITH_VALUE@
                set skip yes
            case @OWN_SWITCHES@ ':--*=*' :diff
            case :plan
                set -a before upgrade
            case :wait
                set -a before status
            case '*'
                set -a before $each
        end
    end
    set -l word (commandline -ct)
    if __fish_seen_subcommand_from @COMMANDS@; and string match -q -- '-*' "$word"
        return
    end
    $words[1] __complete $before "$word" 2>/dev/null | string match -v ':*'
end

complete -c deploy -e
complete -c deploy -a '(__deploy_from_helm)'
@TABLE@
