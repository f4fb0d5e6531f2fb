import {type Core, inBackground} from '../supervisor/core.js';
import {openDesk} from '../supervisor/desk.js';

/** Loads the dashboard when a terminal first looks. Until then it costs neither time nor memory. */
export const showWhenWatched = (core: Core): void => {
  const desk = openDesk(core);
  let shown = false;
  const show = (): void => {
    if (shown) return;
    shown = true;
    inBackground(
      core,
      import('../tui/main.js').then(({showDashboard}) => showDashboard(desk)),
    );
  };
  // After the answer has gone out, so that the terminal attaches while the dashboard loads.
  core.signals.on('attaching', () => setImmediate(show));
  desk.subscribe(() => desk.viewer() && show());
};
