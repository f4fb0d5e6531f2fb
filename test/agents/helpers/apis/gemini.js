import {price, promptTokens, textOf} from './parts.js';

const entriesOf = ({role, parts}) =>
  role === 'model'
    ? [{role: 'assistant', text: textOf(parts)}]
    : parts.map(({functionResponse, text = ''}) =>
        functionResponse ? {role: 'tool', text: Object.values(functionResponse.response).join('\n')} : {role, text},
      );

const callOf = ({shell, name, input}) =>
  shell ? {name: 'run_shell_command', args: {command: shell, ...input}} : {name, args: input};

/** The Gemini API, as Gemini CLI uses it. */
export const gemini = {
  agent: 'gemini',
  path: /:streamGenerateContent$/,
  bill: price,
  read: (body) => ({
    aside: !body.tools?.length,
    system: textOf(body.systemInstruction?.parts),
    entries: body.contents.flatMap(entriesOf),
  }),
  write({text, calls}) {
    const parts = [...(text === undefined ? [] : [{text}]), ...calls.map((call) => ({functionCall: callOf(call)}))];
    const usageMetadata = {
      promptTokenCount: promptTokens,
      cachedContentTokenCount: price.cacheRead,
      candidatesTokenCount: price.output - 10,
      thoughtsTokenCount: 10,
      totalTokenCount: promptTokens + price.output,
    };
    return [{candidates: [{content: {role: 'model', parts}, finishReason: 'STOP'}], usageMetadata}];
  },
};
