import {accessSync, constants, existsSync} from 'node:fs';
import path from 'node:path';
import {execa} from 'execa';
import {builtInAgent} from '../../agents/built-in.js';
import {agentNames, agentProgram, type Program} from '../../agents/resolve.js';
import {settingsFrom} from '../../agents/settings.js';
import {ask} from '../../client/ask.js';
import {parseJsonObject} from '../../config/edit.js';
import {readSettingsText} from '../../config/jsonc.js';
import {type Paths, resolvePaths} from '../../config/paths.js';
import {type Settings, withDefaults} from '../../config/schema.js';
import {messageOf} from '../../model/errors.js';
import {oneLine} from '../../model/text.js';
import {which} from '../../os/which.js';
import {installedCap, userSettingsFile} from '../../subagents/install.js';
import {findTmux} from '../../tmux/program.js';
import {table} from '../render/style.js';

/** A `warning` limits what clawd can do, and a `problem` stops it. */
export type Finding = {status: 'ok' | 'absent' | 'warning' | 'problem'; detail: string; fix?: string};

export type Diagnosis = {ok: boolean; checks: Array<{name: string} & Finding>};

const ok = (detail: string): Finding => ({status: 'ok', detail});
const warning = (detail: string, fix: string): Finding => ({status: 'warning', detail, fix});
const problem = (detail: string, fix: string): Finding => ({status: 'problem', detail, fix});

const isOlder = (version: string, than: string): boolean => version.localeCompare(than, 'en', {numeric: true}) < 0;

const versionOf = async (program: string): Promise<string | undefined> => {
  const {stdout} = await execa(program, ['--version'], {stdin: 'ignore', timeout: 15_000, reject: false});
  return /\d+\.\d+(\.\d+)?/.exec(stdout ?? '')?.[0];
};

const checkNode = (): Finding =>
  isOlder(process.versions.node, '20.19')
    ? problem(`${process.version} is too old`, 'Install Node 20.19 or later.')
    : ok(process.version);

const checkGit = async (): Promise<Finding> => {
  const version = await versionOf('git');
  if (!version) return warning('not found, and worktrees need it', 'Install git.');
  return isOlder(version, '2.38')
    ? warning(`${version} can merge a worktree only by fast-forward`, 'Install git 2.38 or later.')
    : ok(version);
};

const checkState = ({state}: Paths): Finding => {
  let folder = state;
  while (!existsSync(folder)) folder = path.dirname(folder);
  try {
    accessSync(`${folder}/.`, constants.W_OK | constants.X_OK);
    return ok(state);
  } catch {
    return problem(
      `${folder} is not a folder that you can write in`,
      'Correct that, or set CLAWD_HOME to another folder.',
    );
  }
};

const checkSocket = async (paths: Paths): Promise<Finding> => {
  // It loads the native library, whose failure is one of the things to report.
  const {runningServer} = await import('../../tmux/server-record.js');
  if (!runningServer(paths)) return {status: 'absent', detail: 'the supervisor is not running; clawd start runs it'};
  try {
    const {supervisor} = await ask('status', {}, {paths, patience: 2000, signal: AbortSignal.timeout(3000)});
    return ok(`the supervisor (pid ${supervisor.pid}) answers at ${paths.socket}`);
  } catch (error) {
    return problem(messageOf(error), 'If that lasts, run: clawd stop && clawd start');
  }
};

const packages: Record<string, string> = {
  claude: '@anthropic-ai/claude-code',
  codex: '@openai/codex',
  gemini: '@google/gemini-cli',
  opencode: 'opencode-ai',
};

const checkAgent = async ({name, command: [binary = '']}: Program, settings: Settings): Promise<Finding> => {
  const program = which(binary, process.env.PATH, process.cwd());
  const tested = builtInAgent(name)?.tested;
  const install = `npm install -g ${packages[name]}`;
  if (!program && settings.agents[name]?.command) {
    return problem(`"${binary}" is not on the PATH`, `Install it, or correct agents.${name}.command in the settings.`);
  }
  if (!program) return {status: settings.agent === name ? 'problem' : 'absent', detail: 'not installed', fix: install};
  // A custom agent might take --version for a task.
  if (!tested) return ok(program);
  const version = await versionOf(program);
  if (!version) return problem(`${program} gives no version`, install);
  if (isOlder(version, tested)) return warning(`${version} is older than the tested ${tested}`, install);
  return ok(version === tested ? version : `${version} (tested with ${tested})`);
};

const checkCap = (): Finding => {
  const file = userSettingsFile(process.env);
  const settings = parseJsonObject(file, readSettingsText(file));
  const command = installedCap(settings);
  if (settings.disableAllHooks === true)
    return warning('all hooks are turned off', `Remove disableAllHooks from ${file}.`);
  if (!command)
    return {status: 'absent', detail: 'only in sessions that clawd launches', fix: 'clawd subagents install'};
  const programs = [...command.matchAll(/'(\/[^']*)'(?= )|(?<=^| )(\/\S*)/g)].map(
    ([, quoted, bare]) => quoted ?? bare ?? '',
  );
  const missing = programs.find((program) => !existsSync(program));
  return missing
    ? warning(`its hook runs ${missing}, which has gone`, 'clawd subagents install')
    : ok(`installed in ${file}`);
};

/** Changes nothing and starts no supervisor. */
export const diagnose = async (): Promise<Diagnosis> => {
  const paths = resolvePaths();
  const check = async (name: string, find: () => Finding | Promise<Finding>, failed?: Omit<Finding, 'detail'>) => {
    try {
      return {name, ...(await find())};
    } catch (error) {
      return {name, status: 'problem' as const, detail: messageOf(error), ...failed};
    }
  };
  let settings = withDefaults({});
  const readSettings = (): Finding => {
    settings = settingsFrom(paths);
    return ok(existsSync(paths.settings) ? paths.settings : `the defaults, as there is no ${paths.settings}`);
  };
  const settingsCheck = await check('settings', readSettings, {status: 'problem', fix: 'Correct the file.'});
  const agents = Promise.all(
    agentNames(settings).map((name) => check(name, () => checkAgent(agentProgram(settings, name), settings))),
  );
  const checks = await Promise.all([
    check('node', checkNode),
    check('tmux', async () => ok((await findTmux(process.env.PATH)).version)),
    check('git', checkGit),
    Promise.resolve(settingsCheck),
    check('state', () => checkState(paths)),
    check('socket', () => checkSocket(paths), {status: 'problem', fix: 'Install clawd again, with its dependencies.'}),
    check('subagent cap', checkCap, {status: 'warning', fix: 'Correct the file.'}),
  ]);
  checks.push(...(await agents));
  if ((await agents).every(({status}) => status === 'absent')) {
    checks.push({name: 'agents', ...warning('none is installed', 'Install one of those above, or try: clawd demo')});
  }
  return {ok: checks.every(({status}) => status !== 'problem'), checks};
};

const marks = {ok: '✓', absent: '-', warning: '!', problem: '✗'};

export const renderDiagnosis = ({checks}: Diagnosis): string =>
  table(
    checks.flatMap(({name, status, detail, fix}) => [
      [marks[status], name, oneLine(status === 'absent' && fix ? `${detail} (${fix})` : detail, 500)],
      ...(fix && status !== 'absent' ? [['', '', `Fix: ${fix}`]] : []),
    ]),
  ).join('\n');
