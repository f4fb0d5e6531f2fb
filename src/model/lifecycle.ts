import type {Host, Life, Verdict} from './session.js';

export type LifeEvent =
  /** Its process exists. */
  | {type: 'opened'; host: Host}
  /** It must end, or its main process has. The first verdict stands. */
  | {type: 'stop'; verdict: Verdict}
  /** None of its processes is left. */
  | {type: 'gone'; at: number};

/** The only way in which a session's state changes. An event that does not apply returns the same object. */
export const transition = (life: Life, event: LifeEvent): Life => {
  switch (life.state) {
    case 'starting':
      if (event.type === 'opened') return {state: 'running', host: event.host};
      if (event.type === 'stop') return {state: 'stopping', host: {process: null, pane: null}, verdict: event.verdict};
      return life;
    case 'running':
      return event.type === 'stop' ? {state: 'stopping', host: life.host, verdict: event.verdict} : life;
    case 'stopping':
      // A window can open after the stop was asked for; the stop must then know where it is.
      if (event.type === 'opened') return life.host.pane === null ? {...life, host: event.host} : life;
      return event.type === 'gone' ? {state: 'ended', verdict: life.verdict, endedAt: event.at} : life;
    case 'ended':
      return life;
  }
};
