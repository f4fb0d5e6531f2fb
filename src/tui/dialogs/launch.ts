import path from 'node:path';
import {formatDuration, parseDuration} from '../../model/duration.js';
import {levels} from '../../model/permissions.js';
import {plainCommand} from '../../model/session.js';
import type {Viewer} from '../../protocol/desk.js';
import type {Reply} from '../../protocol/replies.js';
import type {Args} from '../../protocol/requests.js';
import type {SessionView} from '../../protocol/views.js';
import {ask, say, type Command} from '../commands.js';
import type {Scene} from '../scene.js';
import {shortPath} from '../words.js';
import {field, openForm, type Field} from './dialog.js';

type Value = (name: string) => string;

const launchFields = ({agents, home}: Viewer, cwd: string, hint: string, preferred?: string): Field[] => {
  const choices = [...agents, plainCommand];
  return [
    field('prompt', 'Task', '', {multiline: true, hint: agents.length > 0 ? hint : 'A command to run'}),
    field('agent', 'Agent', agents.find((agent) => agent === preferred) ?? choices[0], {choices}),
    field('cwd', 'Folder', shortPath(cwd, home)),
    field('worktree', 'Worktree', 'no', {choices: ['no', 'yes']}),
    field('title', 'Title', '', {hint: 'the start of the task'}),
    field('model', 'Model', '', {hint: "the agent's default", extra: true}),
    field('permissions', 'May do', 'default', {choices: ['default', ...levels], extra: true}),
    field('claim', 'Claims', '', {hint: 'paths that it will write, with commas between', extra: true}),
    field('base', 'Base', '', {hint: "the worktree's first commit; HEAD", extra: true}),
  ];
};

const launchArgs = (value: Value, {cwd, home, shell}: Viewer): Omit<Args<'new'>, 'resume'> => {
  const given = (name: string): string | undefined => value(name).trim() || undefined;
  const absolute = (from: string, to: string): string =>
    path.resolve(
      from,
      to.trim().replace(/^~(?=$|\/)/, () => home),
    );
  const folder = absolute(cwd, value('cwd'));
  const prompt = given('prompt') && value('prompt');
  const claims = value('claim')
    .split(',')
    .filter((claim) => claim.trim());
  return {
    cwd: folder,
    title: given('title'),
    model: given('model'),
    base: given('base'),
    permissions: levels.find((level) => level === value('permissions')),
    worktree: value('worktree') === 'yes' || undefined,
    claim: claims.length > 0 ? claims.map((claim) => absolute(folder, claim)) : undefined,
    ...(value('agent') === plainCommand
      ? {exec: prompt ? [shell, '-c', prompt] : [shell], title: given('title') ?? prompt?.trim().slice(0, 60)}
      : {agent: value('agent'), prompt}),
  };
};

const opened = ({session, warnings}: Reply<'new'>): Command[] => [
  {type: 'reveal', id: session.id, lineage: [session.root, session.parent ?? session.root]},
  warnings.length > 0 ? say(warnings.join(' '), 'warn') : say(`Started ${session.title}.`),
];

const openedToType = (reply: Reply<'new'>): Command[] => [...opened(reply), {type: 'attach', id: reply.session.id}];

export const newRoot = ({viewer}: Scene): Command =>
  openForm({
    id: 'new',
    title: 'New session',
    verb: 'start',
    fields: [
      ...launchFields(viewer, viewer.cwd, 'What should it do? Leave this empty to go straight in.'),
      field('resume', 'Continue', '', {hint: "an agent's own conversation id", extra: true}),
    ],
    submit: (value) =>
      ask(
        'new',
        {...launchArgs(value, viewer), resume: value('resume').trim() || undefined},
        value('prompt').trim() ? opened : openedToType,
      ),
  });

export const dispatchUnder = (parent: SessionView, {viewer, overview}: Scene): Command =>
  openForm({
    id: `dispatch ${parent.id}`,
    title: `Dispatch under ${parent.title}`,
    verb: 'dispatch',
    fields: [
      ...launchFields(viewer, parent.cwd, 'The task, complete in itself.', parent.agent),
      field('timeout', 'Time', '', {hint: formatDuration(overview.limits.timeout), extra: true}),
    ],
    submit(value) {
      if (!value('prompt').trim()) throw new Error('Write the task first.');
      const timeout = value('timeout').trim() ? parseDuration(value('timeout'), 'Time') : undefined;
      return ask('dispatch', {...launchArgs(value, viewer), timeout, under: parent.id}, opened);
    },
  });

export const shellIn = ({cwd}: SessionView, {viewer}: Scene): Command =>
  ask('new', {exec: [viewer.shell], cwd, title: `shell in ${path.basename(cwd)}`}, openedToType);

export const resume = ({id, title}: SessionView): Command =>
  openForm({
    id: `resume ${id}`,
    title: `Resume ${title}`,
    verb: 'resume',
    fields: [field('prompt', 'Next', '', {multiline: true, hint: 'What should it do next?'})],
    submit: (value) => ask('resume', {id, prompt: value('prompt').trim() ? value('prompt') : undefined}, opened),
  });
