import {shellQuote} from '../../model/text.js';
import {spell} from '../../protocol/check.js';
import type {Command} from '../../protocol/declare.js';
import {optionsOf, visibleParams} from '../parse.js';

export const shells = ['bash', 'zsh', 'fish'] as const;

type Entry = {verb: string; summary: string; flags: string[]; words: string[]; ids: boolean};

const listIds = `clawd ls --all 2>/dev/null | grep -o '^[0-9a-f]\\{6\\}'`;

const entryOf = ([verb, command]: [string, Command]): Entry => {
  const [, first] = visibleParams(command).find(([, {place}]) => place === 'position') ?? [];
  const flags = optionsOf(command).map((named) => spell(...named));
  return {
    verb,
    summary: command.summary,
    flags,
    words: [...(first?.choices ?? [])],
    ids: first?.value?.startsWith('ID') ?? false,
  };
};

const cases = (entries: Entry[]): string =>
  entries
    .map(
      ({verb, flags, words, ids}) =>
        `    ${verb}) flags='${flags.join(' ')}' choices="${ids ? `$(${listIds})` : words.join(' ')}" ;;`,
    )
    .join('\n');

const scripts: Record<(typeof shells)[number], (entries: Entry[]) => string> = {
  bash: (entries) => `_clawd() {
  local word=\${COMP_WORDS[COMP_CWORD]} flags='--help --version' choices='${entries.map(({verb}) => verb).join(' ')}'
  [ "$COMP_CWORD" -eq 1 ] || case \${COMP_WORDS[1]} in
${cases(entries)}
  esac
  [[ $word == -* ]] && choices=$flags
  COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -F _clawd clawd`,
  zsh: (entries) => `#compdef clawd
_clawd() {
  local flags choices
  local -a verbs=(${entries.map(({verb, summary}) => `\n    ${shellQuote(`${verb}:${summary}`)}`).join('')}
  )
  (( CURRENT == 2 )) && { _describe command verbs; return }
  case $words[2] in
${cases(entries)}
  esac
  [[ $PREFIX == -* ]] && choices=$flags
  compadd -- \${=choices} || _files
}
if [[ $funcstack[1] == _clawd ]]; then _clawd "$@"; else compdef _clawd clawd; fi`,
  fish: (entries) =>
    [
      `function __clawd_ids; ${listIds}; end`,
      ...entries.flatMap(({verb, summary, flags, words, ids}) => {
        const within = `complete -c clawd -n '__fish_seen_subcommand_from ${verb}'`;
        return [
          `complete -c clawd -f -n __fish_use_subcommand -a ${verb} -d ${shellQuote(summary)}`,
          ...flags.map((flag) => `${within} -l ${flag.slice(2)}`),
          ...(ids || words.length > 0 ? [`${within} -f -a '${ids ? '(__clawd_ids)' : words.join(' ')}'`] : []),
        ];
      }),
    ].join('\n'),
};

export const completionScript = (shell: (typeof shells)[number], commands: Record<string, Command>): string =>
  scripts[shell](Object.entries(commands).map(entryOf));
