import {appendFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, utimesSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';
import {fileURLToPath} from 'node:url';
import {execa} from 'execa';

export const binary = fileURLToPath(new URL('../../bin/clawd', import.meta.url));

export const user = (content) => ({type: 'user', message: {role: 'user', content}});
export const assistant = (reason) => ({type: 'assistant', message: {content: [], stop_reason: reason}});
export const attachment = (size) => ({type: 'attachment', attachment: {text: 'x'.repeat(size)}});
export const toolResult = (content, more) => user([{type: 'tool_result', tool_use_id: 'toolu_0', content, ...more}]);
export const jsonLines = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join('');

export const working = [user('Go'), assistant('tool_use')];
export const answered = [user('Go'), assistant('end_turn'), attachment(29_000)];

export const write = (file, text) => {
  mkdirSync(path.dirname(file), {recursive: true});
  writeFileSync(file, text);
};

/** A user's home with the files of one Claude Code conversation, and the built hook to run on them. */
export const claudeHome = (t) => {
  const home = realpathSync(mkdtempSync(path.join(tmpdir(), 'clawd-cap-')));
  t.teardown(() => rmSync(home, {recursive: true, force: true}));
  const env = {PATH: process.env.PATH, HOME: home, CLAWD_HOME: path.join(home, 'clawd')};
  const project = path.join(home, '.claude/projects/-repo');
  const transcript = path.join(project, 'first.jsonl');
  write(transcript, jsonLines([{...user('Hello'), cwd: '/repo'}]));

  let count = 0;
  const addAgent = (lines, {id = `a${++count}`, meta = {}, folder = 'first/subagents', age} = {}) => {
    const stem = path.join(project, folder, `agent-${id}`);
    if (lines) write(`${stem}.jsonl`, typeof lines === 'string' ? lines : jsonLines(lines));
    if (meta) write(`${stem}.meta.json`, JSON.stringify(meta));
    if (age) utimesSync(`${stem}.jsonl`, new Date(), new Date(Date.now() - age));
    return {id, file: `${stem}.jsonl`, add: (...more) => appendFileSync(`${stem}.jsonl`, jsonLines(more))};
  };
  const clawd = (args, options = {}) =>
    execa(process.execPath, [binary, ...args], {
      cwd: home,
      input: '',
      reject: false,
      extendEnv: false,
      ...options,
      env: {...env, ...options.env},
    });
  const payload = (fields) =>
    JSON.stringify({
      hook_event_name: 'PreToolUse',
      tool_name: 'Agent',
      tool_input: {},
      tool_use_id: `toolu_${++count}`,
      transcript_path: transcript,
      cwd: home,
      ...fields,
    });
  const hook = (limit, fields, more) =>
    clawd(['hook', 'subagent-cap', ...(limit === null ? [] : ['--limit', `${limit}`])], {
      input: payload(fields),
      env: more,
    });
  const passes = async (...args) => {
    const {exitCode, stderr} = await hook(...args);
    if (exitCode !== 0 && exitCode !== 2) throw new Error(stderr);
    return exitCode === 0;
  };
  return {home, env, project, transcript, addAgent, clawd, payload, hook, passes};
};
