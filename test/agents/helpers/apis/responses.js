import {price, promptTokens, textOf} from './parts.js';

const entryOf = ({type, role, content, output}) => {
  if (type === 'agent_message')
    return {role: 'user', text: content.map((part) => part.text ?? part.encrypted_content).join('')};
  if (type?.endsWith('_output')) return {role: 'tool', text: textOf(output)};
  return {role: role ?? 'assistant', text: textOf(content)};
};

const callOf = ({shell, script, clawd, name, namespace, input}) => {
  if (script) return {type: 'custom_tool_call', name: 'exec', input: script};
  if (shell) return {name: 'exec_command', arguments: JSON.stringify({cmd: shell, ...input})};
  return {name: clawd ?? name, namespace: clawd ? 'mcp__clawd' : namespace, arguments: JSON.stringify(input)};
};

/** OpenAI's Responses API, as Codex uses it. */
export const responses = {
  agent: 'codex',
  path: /\/v1\/responses$/,
  bill: price,
  read(body) {
    const entries = body.input.map(entryOf);
    const developer = entries.filter(({role}) => role === 'developer').map(({text}) => text);
    return {
      aside: Boolean(body.text?.format),
      asideText: '{"title":"Scripted"}',
      system: [body.instructions, ...developer].join('\n'),
      entries: entries.filter(({role}) => role !== 'developer'),
    };
  },
  write({text, calls}, id) {
    const message = {type: 'message', id: `msg_${id}`, role: 'assistant', content: [{type: 'output_text', text}]};
    const items = [
      ...(text === undefined ? [] : [message]),
      ...calls.map((call, index) => ({type: 'function_call', call_id: `call_${id}_${index}`, ...callOf(call)})),
    ];
    const usage = {
      input_tokens: promptTokens,
      input_tokens_details: {cached_tokens: price.cacheRead},
      output_tokens: price.output,
      output_tokens_details: {reasoning_tokens: 10},
      total_tokens: promptTokens + price.output,
    };
    return [
      {type: 'response.created', response: {id: `resp_${id}`}},
      ...items.map((item) => ({type: 'response.output_item.done', item})),
      {type: 'response.completed', response: {id: `resp_${id}`, usage}},
    ];
  },
};
