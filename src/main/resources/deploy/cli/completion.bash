# shellcheck shell=bash
# Completion for deploy in bash. Our commands and flags are listed here; releases, charts and all else come from Helm.
_deploy_offers() {
  case $1 in
@TABLE@
  esac
}

_deploy() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command='' skip='' offers each
  local before=()
  # Bash makes three words of --flag=value.
  if [[ $word == = ]]; then word=''; elif [[ $previous == = ]]; then previous=${COMP_WORDS[COMP_CWORD - 2]}; fi
  for each in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    case $skip:$each in
    *:=) ;;
    yes:*) skip='' ;;
    @OWN_WITH_VALUE@) skip=yes ;;
    @OWN_SWITCHES@) ;;
    *)
      if [[ -z $command && -n $(_deploy_offers "$each") ]]; then
        command=$each
        case $each in plan) each=upgrade ;; wait) each=status ;; diff) continue ;; esac
      fi
      before+=("$each")
      ;;
    esac
  done
  offers=$(_deploy_offers "$command $previous")
  if [[ -n $command && $word == -* ]]; then
    offers=$(_deploy_offers "$command")
  elif [[ -z $offers && -z $skip ]]; then
    offers=$("$1" __completeNoDesc "${before[@]}" "$word" 2>/dev/null | grep -v '^:')
    [[ -n $command || ${#before[@]} -gt 0 ]] || offers+=$'\n'$(printf '%s\n' @COMMANDS@)
  fi
  COMPREPLY=()
  while IFS= read -r each; do
    if [[ -n $each && $each == "$word"* && " ${COMPREPLY[*]} " != *" $each "* ]]; then COMPREPLY+=("$each"); fi
  done <<<"$offers"
}
complete -o default -F _deploy deploy
