import {label} from '../../model/session.js';
import {oneLine, plural} from '../../model/text.js';
import type {Reply, Waited} from '../../protocol/replies.js';
import {standingOf} from '../../protocol/standing.js';
import type {Message, Result, SessionDetail, SessionView} from '../../protocol/views.js';
import {lines, type Style, table} from './style.js';
import {ageOf, factsOf, markOf} from './tree.js';

const heading = (session: SessionView, style: Style): string => {
  const code = session.exitCode ? `, exit code ${session.exitCode}` : '';
  return `${markOf(session, style)} ${style.paint('bold', label(session))} ${standingOf(session).word} after ${ageOf(session)}${code}`;
};

const resultLines = ({summary, left}: Result, {body}: Style): string[] => [
  ...(summary ? [body(summary)] : []),
  ...(left ? [`Left undone: ${body(left)}`] : []),
];

const workLines = ({id, worktree, changes, unclaimed, state}: SessionDetail): string[] => [
  ...(worktree && changes
    ? [
        `Branch ${worktree.branch}: ${plural(changes.commitCount, 'commit')}, ${plural(changes.files, 'file')} changed, +${changes.added} -${changes.removed}.`,
        ...changes.commits.map((commit) => `  ${oneLine(commit, 120)}`),
        ...(changes.files > 0 && state === 'ended'
          ? [`See it with: clawd diff ${id}. Take it with: clawd merge ${id}`]
          : []),
      ]
    : []),
  ...(unclaimed.length > 0
    ? [`Changed while it ran, and claimed by nobody: ${unclaimed.map((file) => oneLine(file, 200)).join(', ')}`]
    : []),
];

/** How a session stands or ended, for the one who waits for it. */
const outcome = (session: SessionDetail, style: Style): string =>
  lines(
    heading(session, style),
    session.plan && `Plan: ${session.plan}`,
    session.planOverdue && 'It has stated no plan.',
    session.waitingFor && `It asks the person: ${session.waitingFor}`,
    session.reason,
    session.result && resultLines(session.result, style),
    session.lastWords && `Last words:\n${style.body(session.lastWords)}`,
    workLines(session),
    session.resumable && session.outcome !== 'succeeded' && session.outcome !== 'cancelled'
      ? `To continue it: clawd resume ${session.id} "TEXT"`
      : null,
  );

export const renderMessage = ({kind, from, text}: Message, {body, paint}: Style): string =>
  `${paint('bold', kind === 'said' ? `Message from ${from ?? 'the person'}:` : 'clawd:')} ${body(text)}`;

export const renderWaited = ({reason, sessions, messages, stillLive}: Waited, style: Style): string => {
  const going = `${plural(stillLive, 'session')} still running`;
  const footer = {
    timeout: `The wait ran out of time, with ${going}. Wait again for the results.`,
    attention: stillLive > 0 && `Back early, with ${going}. Wait again afterwards.`,
    plans: `${going}. Correct one with send, or wait for the results.`,
    ended:
      stillLive > 0
        ? `${going}.`
        : sessions.length === 0 && 'There is nothing to wait for: no live children and no unread results.',
  }[reason];
  return [
    ...messages.map((message) => renderMessage(message, style)),
    ...sessions.map((session) => outcome(session, style)),
    footer || [],
  ]
    .flat()
    .join('\n\n');
};

export const renderShown = ({session, messages, brief}: Reply<'show'>, style: Style): string => {
  const {usage, claims} = session;
  const facts = Object.entries({
    agent: [session.agent, session.model, session.permissions && `permissions: ${session.permissions}`]
      .filter(Boolean)
      .join(', '),
    parent: session.parent,
    folder: session.cwd,
    branch: session.branch,
    claims: claims.join(', '),
    pid: session.pid,
    started: session.startedAt,
    cost: usage?.cost === null || !usage ? null : `$${usage.cost.toFixed(2)}`,
    also: factsOf(session).join(', '),
  }).flatMap(([name, value]) => (value ? [[`  ${name}`, oneLine(String(value), 2000)]] : []));
  return [
    lines(outcome(session, style), '', table(facts)),
    ...session.earlierResults.map((result) => lines('An earlier result:', resultLines(result, style))),
    ...messages.map((message) => renderMessage(message, style)),
    ...(brief ? [style.body(brief)] : []),
  ].join('\n\n');
};
