import {price, textOf} from './parts.js';

const entriesOf = ({role, content}) => {
  if (role === 'assistant') return [{role, text: textOf(content)}];
  if (typeof content === 'string') return [{role: 'user', text: content}];
  return content.map((part) =>
    part.type === 'tool_result' ? {role: 'tool', text: textOf(part.content)} : {role: 'user', text: part.text ?? ''},
  );
};

const callOf = ({shell, clawd, name, input}) =>
  shell ? {name: 'Bash', input: {command: shell, ...input}} : {name: clawd ? `mcp__clawd__${clawd}` : name, input};

const bill = {...price, cacheWrite: 20};

/** The Messages API, as Claude Code uses it. */
export const anthropic = {
  agent: 'claude',
  path: /\/v1\/messages$/,
  bill,
  read: (body) => ({
    aside: !body.tools?.length,
    system: textOf(body.system),
    entries: body.messages.flatMap(entriesOf),
  }),
  write({text, calls}, id, body) {
    const blocks = [
      ...(text === undefined
        ? []
        : [
            [
              {type: 'text', text: ''},
              {type: 'text_delta', text},
            ],
          ]),
      ...calls.map(callOf).map(({name, input}, index) => [
        {type: 'tool_use', id: `toolu_${id}_${index}`, name, input: {}},
        {type: 'input_json_delta', partial_json: JSON.stringify(input)},
      ]),
    ];
    const usage = {
      input_tokens: bill.input,
      output_tokens: 1,
      cache_read_input_tokens: bill.cacheRead,
      cache_creation_input_tokens: bill.cacheWrite,
    };
    const message = {id: `msg_${id}`, type: 'message', role: 'assistant', model: body.model, content: [], usage};
    const delta = {stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn', stop_sequence: null};
    return [
      {type: 'message_start', message: {...message, stop_reason: null, stop_sequence: null}},
      ...blocks.flatMap(([start, change], index) => [
        {type: 'content_block_start', index, content_block: start},
        {type: 'content_block_delta', index, delta: change},
        {type: 'content_block_stop', index},
      ]),
      {type: 'message_delta', delta, usage: {output_tokens: bill.output}},
      {type: 'message_stop'},
    ];
  },
};
