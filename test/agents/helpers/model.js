import {once} from 'node:events';
import {createServer} from 'node:http';
import {text as readText} from 'node:stream/consumers';
import {anthropic} from './apis/anthropic.js';
import {chat} from './apis/chat.js';
import {gemini} from './apis/gemini.js';
import {responses} from './apis/responses.js';

const apis = [anthropic, responses, gemini, chat];

// The steps of a script. A string is said, and ends the turn. A list of calls is one reply.
/** Calls the agent's shell tool. */
export const run = (shell, input) => ({shell, input});
/** Calls one of clawd's MCP tools. */
export const mcp = (clawd, input = {}) => ({clawd, input});
/** Runs JavaScript that calls tools, which is how most of Codex's models use them. */
export const code = (script) => ({script});
/** Calls any other tool. */
export const call = (name, input, namespace) => ({name, input, namespace});
/** Answers with an HTTP error that clients do not retry. */
export const apiError = {status: 400};
/** Never answers. */
export const hang = () => new Promise(() => {});

const replyOf = (step) => (typeof step === 'string' ? {text: step, calls: []} : {calls: [step].flat()});

/** Finds the last prompt that holds a script's cue, and counts the replies since. */
const placeOf = (entries, cues) => {
  const cueIn = ({role, text}) => {
    const found = role === 'user' ? cues.filter((cue) => text.includes(cue)) : [];
    return found.sort((left, right) => text.lastIndexOf(right) - text.lastIndexOf(left))[0];
  };
  const start = entries.findLastIndex(cueIn);
  const since = entries.slice(start + 1);
  return {
    cue: start < 0 ? undefined : cueIn(entries[start]),
    step: since.filter(({role}, index) => role === 'assistant' && since[index - 1]?.role !== 'assistant').length,
    results: since.filter(({role}) => role === 'tool').map(({text}) => text),
  };
};

const sendJson = (response, status, value) =>
  response.writeHead(status, {'content-type': 'application/json'}).end(JSON.stringify(value));

/**
 * A model on loopback that speaks the API of each client.
 *
 * `model.on('@cue', step, step…)` scripts every conversation whose latest cued prompt holds `@cue`: one step for each
 * reply, then "ok" for ever. A step may be an async function of the turn that gives a step.
 * A turn is `{at, agent, cue, step, system, prompts, results, body}`; `results` are the tool results since the cue.
 */
export const startModel = async () => {
  const scripts = new Map();
  const turns = [];
  let replies = 0;

  const answer = async (api, body, response) => {
    const {aside, asideText = 'Scripted', system, entries} = api.read(body);
    let step = asideText;
    let turn;
    if (!aside) {
      const prompts = entries.filter(({role}) => role === 'user').map(({text}) => text);
      turn = {at: performance.now(), agent: api.agent, system, prompts, body, ...placeOf(entries, [...scripts.keys()])};
      turns.push(turn);
      step = scripts.get(turn.cue)?.[turn.step] ?? 'ok';
      if (typeof step === 'function') step = await step(turn);
    }
    if (step.status) {
      return sendJson(response, step.status, {error: {type: 'invalid_request_error', message: 'Scripted failure'}});
    }
    if (turn && !response.destroyed) turn.bill = api.bill;
    const events = api.write(replyOf(step), `${process.pid}_${++replies}`, body);
    response.writeHead(200, {'content-type': 'text/event-stream'});
    response.end(
      events.map((event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`).join(''),
    );
  };

  const server = createServer(async (request, response) => {
    const [path] = request.url.split('?');
    const body = await readText(request).catch(() => '');
    const api = apis.find((candidate) => candidate.path.test(path));
    if (api && body) await answer(api, JSON.parse(body), response);
    else if (/count_?tokens/i.test(path)) sendJson(response, 200, {input_tokens: 100, totalTokens: 100});
    else sendJson(response, 404, {error: {message: 'Not scripted'}});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Every request of a conversation, in order. Requests on the side, such as for a title, are left out. */
    turns,
    on: (cue, ...steps) => void scripts.set(cue, steps),
    /** The tool results that the conversation with this cue has sent so far. */
    results: (cue) => turns.findLast((turn) => turn.cue === cue)?.results ?? [],
    /** The tokens billed for the turns that pass the filter. */
    billed(filter = () => true) {
      const total = {input: 0, output: 0, cacheRead: 0, cacheWrite: 0};
      for (const {bill} of turns.filter((turn) => turn.bill && filter(turn))) {
        for (const kind of Object.keys(total)) total[kind] += bill[kind];
      }
      return total;
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
};
