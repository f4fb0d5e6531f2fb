import {ask} from '../client/ask.js';
import type {Waited} from '../protocol/replies.js';
import type {Args} from '../protocol/requests.js';
import type {SessionView} from '../protocol/views.js';
import {type Output, warn} from './output.js';
import {renderWaited} from './render/session.js';
import {isTerminal, plainStyle, styleFor} from './render/style.js';
import {renderTree} from './render/tree.js';

type Progress = {show: (sessions: SessionView[]) => void; end: () => void};

/** The sessions as a tree that is redrawn in place. */
const liveProgress = ({stderr} = process): Progress => {
  const style = styleFor('stderr');
  let latest: SessionView[] = [];
  let height = 0;
  const draw = (rows: string[]): void => {
    // With wrapping off, each row is one line whatever its width.
    stderr.write(
      `${height > 0 ? `\u001B[${height}A` : ''}\u001B[J\u001B[?7l${rows.map((row) => `${row}\n`).join('')}\u001B[?7h`,
    );
    height = rows.length;
  };
  const redraw = (): void => draw(renderTree(latest.slice(0, Math.max(1, (stderr.rows || 24) - 2)), style));
  const timer = setInterval(redraw, 1000);
  return {
    show: (sessions) => {
      latest = sessions;
      redraw();
    },
    end: () => {
      clearInterval(timer);
      draw([]);
    },
  };
};

/** A line whenever a session's plan changes or it ends, and none at the start: a model pays for each. */
const plainProgress = (): Progress => {
  const said = new Map<string, string>();
  return {
    show: (sessions) => {
      for (const session of sessions) {
        const news = session.state === 'ended' ? session.state : (session.plan ?? '');
        if ((said.get(session.id) ?? news) !== news) warn(renderTree([session], plainStyle).join(''));
        said.set(session.id, news);
      }
    },
    end: () => {},
  };
};

const exitCodeOf = ({reason, sessions}: Waited): number => {
  if (reason === 'timeout') return 124;
  if (reason === 'attention') return 3;
  return sessions.some(({outcome}) => outcome !== null && outcome !== 'succeeded') ? 1 : 0;
};

export const waitFor = async (args: Args<'wait'>, json: boolean): Promise<Output> => {
  const progress = json ? null : isTerminal('stderr') ? liveProgress() : plainProgress();
  const onProgress = (sessions: unknown): void => progress?.show(sessions as SessionView[]);
  const data = await ask('wait', {...args, progress: !json}, {onProgress}).finally(() => progress?.end());
  return {data, text: () => renderWaited(data, styleFor()), exitCode: exitCodeOf(data)};
};
