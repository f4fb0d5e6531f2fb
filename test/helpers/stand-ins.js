import {mkdirSync, renameSync, writeFileSync} from 'node:fs';
import path from 'node:path';
import {puppetPath} from './puppet.js';

/** Settings under which the built-in agents are puppets. */
export const standIns = {claude: {command: [puppetPath]}, codex: {command: [puppetPath]}};

const titles = {working: 'Working', idle: 'Ready', needs_input: '[ ! ] Action Required'};

/**
 * A puppet in the part of Codex, which tells its status by its title. With no thread it has no channel of its own, so
 * clawd must type to it; `typed()` is all that has reached its keyboard.
 */
export const asCodex = async (clawd, puppet) => {
  const keys = path.join(clawd.folder, `keys-${puppet.id}`);
  writeFileSync(keys, '');
  await puppet.sh(`stty raw echo </dev/tty; cat </dev/tty >${keys} 2>&1 &`);
  const becomes = async (activity) => {
    await puppet.sh(`printf '\\033]2;${titles[activity]}\\007' >/dev/tty`);
    await clawd.when(puppet.id, (session) => session.activity === activity);
  };
  await becomes('working');
  return {...puppet, becomes, typed: () => clawd.read(keys)};
};

/** A puppet in the part of Claude Code: it writes the status file, hook payloads and a transcript. */
export const asClaude = (clawd, puppet) => {
  const transcript = path.join(clawd.folder, `${puppet.id}.jsonl`);
  const append = (file, record) => writeFileSync(file, `${JSON.stringify(record)}\n`, {flag: 'a'});
  const hook = (fields) =>
    append(path.join(clawd.home, 'sessions', puppet.id, 'signals.jsonl'), {
      hook_event_name: 'UserPromptSubmit',
      session_id: `conversation-${puppet.id}`,
      transcript_path: transcript,
      ...fields,
    });
  let messages = 0;
  return {
    ...puppet,
    transcript,
    hook,
    bill: (tokens) =>
      append(transcript, {
        type: 'assistant',
        timestamp: new Date().toISOString(),
        message: {id: `message-${++messages}`, model: 'scripted', usage: {input_tokens: tokens, output_tokens: 0}},
      }),
    status: (status) => {
      const file = path.join(clawd.env.HOME, '.claude', 'sessions', `${puppet.pid}.json`);
      mkdirSync(path.dirname(file), {recursive: true});
      writeFileSync(
        `${file}.new`,
        JSON.stringify({pid: puppet.pid, startedAt: Date.now(), statusUpdatedAt: Date.now(), status}),
      );
      renameSync(`${file}.new`, file);
    },
  };
};
