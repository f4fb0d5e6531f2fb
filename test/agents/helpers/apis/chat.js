import {price, promptTokens, textOf} from './parts.js';

const callOf = ({shell, clawd, name, input}) => ({
  name: shell ? 'bash' : clawd ? `clawd_${clawd}` : name,
  arguments: JSON.stringify(shell ? {command: shell, description: 'Scripted', ...input} : input),
});

/** OpenAI's Chat Completions API, as opencode uses it. */
export const chat = {
  agent: 'opencode',
  path: /\/v1\/chat\/completions$/,
  bill: price,
  read(body) {
    const entries = body.messages.map(({role, content}) => ({role, text: textOf(content)}));
    return {
      aside: !body.tools?.length,
      system: textOf(entries.filter(({role}) => role === 'system')),
      entries: entries.filter(({role}) => role !== 'system'),
    };
  },
  write({text, calls}, id, {model}) {
    const tool_calls = calls.map((call, index) => ({
      index,
      id: `call_${id}_${index}`,
      type: 'function',
      function: callOf(call),
    }));
    const usage = {
      prompt_tokens: promptTokens,
      prompt_tokens_details: {cached_tokens: price.cacheRead},
      completion_tokens: price.output,
      total_tokens: promptTokens + price.output,
    };
    const chunk = (choice) => ({id: `chat_${id}`, model, choices: [{index: 0, ...choice}]});
    return [
      chunk({delta: {role: 'assistant', content: text, tool_calls}}),
      {...chunk({delta: {}, finish_reason: calls.length > 0 ? 'tool_calls' : 'stop'}), usage},
    ];
  },
};
