#compdef deploy
# Completion for deploy in zsh. Our commands and flags are listed here; releases, charts and all else come from Helm.
_deploy_offers() {
  case $1 in
@TABLE@
  esac
}

_deploy() {
  local word=${words[CURRENT]} command='' skip='' each
  local -a before offers
  for each in "${(@)words[2,CURRENT-1]}"; do
    case $skip:${each/=*/=} in
    yes:*) skip='' ;;
    @OWN_WITH_VALUE@) skip=yes ;;
    @OWN_SWITCHES@ | :--*=) ;;
    *)
      if [[ -z $command && -n $(_deploy_offers "$each") ]]; then
        command=$each
        case $each in plan) each=upgrade ;; wait) each=status ;; diff) continue ;; esac
      fi
      before+=("$each")
      ;;
    esac
  done
  offers=(${(f)"$(_deploy_offers "$command ${words[CURRENT-1]}")"})
  if [[ -n $command && $word == -* ]]; then
    offers=(${(f)"$(_deploy_offers "$command")"})
  elif [[ ${#offers} -eq 0 && -z $skip ]]; then
    offers=(${(f)"$("${words[1]}" __completeNoDesc "${before[@]}" "$word" 2>/dev/null | grep -v '^:')"})
    [[ -n $command || ${#before} -gt 0 ]] || offers+=(@COMMANDS@)
  fi
  compadd -- "${(@u)offers}" || _files
}

if [[ ${funcstack[1]} == _deploy ]]; then _deploy "$@"; else compdef _deploy deploy; fi
