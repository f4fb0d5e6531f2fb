import {tokensOf} from '../../model/session.js';
import {formatCount} from '../../model/text.js';
import {standingOf} from '../../protocol/standing.js';
import type {SessionView} from '../../protocol/views.js';
import {clickable, fit, gap, hanging, join, lineWidth, paragraph, span, type Line, type Size} from '../draw/line.js';
import {inside, panel, type Window} from '../draw/panel.js';
import {showTab} from '../navigation.js';
import {isLive} from '../rows.js';
import type {Scene} from '../scene.js';
import {tabs} from '../state.js';
import {ageOf, shortPath} from '../words.js';
import {infoLines} from './documents.js';
import {helpPage} from './help.js';
import {changeCounts, flagsOf, timeLeft} from './status.js';

/** The fetched text, and a way to tell which part of it was drawn, for the keys that scroll. */
export type Reader = {lines: (width: number) => Line[]; drew: (window: Window & {rest: number}) => void};

const scrolled = (lines: Line[], shown: number, {view}: Scene, fromEnd: boolean, reader: Reader): [Line[], Window] => {
  const last = Math.max(0, lines.length - shown);
  const rest = fromEnd ? last : 0;
  const window = {top: Math.min(last, view.scroll ?? rest), shown, total: lines.length};
  reader.drew({...window, rest});
  return [lines.slice(window.top, window.top + shown), window];
};

const summary = (session: SessionView, {now, viewer}: Scene, {width, height}: Size): Line[] => {
  const {word, tone} = standingOf(session);
  const {plan, waitingFor, claims, worktree, branch, usage, subagents} = session;
  const left = timeLeft(session, now);
  const tokens = tokensOf(usage);
  const roomy = height >= 18;
  const labelled = (label: string, text: string, look: 'plain' | 'urgent' | 'muted'): Line[] =>
    hanging(
      fit([span(label, 'muted')], 8),
      roomy ? paragraph(text.slice(0, 1000), width - 8, look).slice(0, 3) : [[span(text, look)]],
    );
  const asks = isLive(session) && session.activity === 'needs_input' && waitingFor;
  const place = [shortPath(session.cwd, viewer.home), worktree?.branch ?? branch].filter(Boolean);
  return [
    join([
      span(word, tone),
      ...(isLive(session) ? flagsOf(session) : []),
      span(session.agent, 'muted'),
      span(ageOf(session, now), 'muted'),
      left.length > 0 && left,
      tokens > 0 && span(`${formatCount(tokens)} tokens`, 'muted'),
      subagents?.running && span(`${subagents.running} sub`, 'muted'),
      changeCounts(session),
    ]),
    ...(asks ? labelled('asks', asks, 'urgent') : []),
    ...(plan && (roomy || !asks) ? labelled('plan', plan, 'plain') : []),
    ...(roomy ? labelled('in', worktree ? `worktree ${worktree.branch}` : place.join(' on '), 'muted') : []),
    ...(roomy && claims.length > 0
      ? labelled('claims', claims.map((claim) => claim.replace(`${session.cwd}/`, '')).join(', '), 'muted')
      : []),
  ];
};

const tabBar = (scene: Scene): Line =>
  tabs.flatMap((tab) =>
    clickable([span(` ${tab} `, tab === scene.tab ? 'selectedStrong' : 'muted')], showTab(scene, tab)),
  );

export const detail = (scene: Scene, size: Size, reader: Reader): Line[] => {
  const {session, tab} = scene;
  if (!session) return panel(size, [], {});
  const room = inside(size);
  const {mark, tone} = standingOf(session);
  const bar = tabBar(scene);
  const above = [
    ...summary(session, scene, room),
    [...bar, gap(1), span('─'.repeat(Math.max(0, room.width - lineWidth(bar) - 1)), 'rule')],
  ];
  const all = tab === 'info' ? infoLines(session, scene, room.width) : reader.lines(room.width);
  const [lines, window] = scrolled(
    all,
    Math.max(1, room.height - above.length),
    scene,
    tab === 'screen' || tab === 'events',
    reader,
  );
  return panel(size, [...above, ...lines], {
    title: [span(`${mark} `, tone), span(session.title, 'strong')],
    corner: [span(session.id, 'muted')],
    window: tab === 'screen' && scene.view.scroll === null ? undefined : window,
  });
};

const pageTitles = {help: 'Keys', limits: 'Limits', events: 'Events'};

export const page = (scene: Scene, size: Size, reader: Reader): Line[] => {
  const name = scene.view.page ?? 'help';
  const {width, height} = inside(size);
  const all = name === 'help' ? helpPage(scene, width) : reader.lines(width);
  const [lines, window] = scrolled(all, height, scene, name === 'events', reader);
  const foot = window.top + height < all.length ? [span('↓ more', 'muted')] : [];
  return panel(size, lines, {title: [span(pageTitles[name], 'strong')], foot, window});
};
