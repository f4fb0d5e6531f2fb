import {setStage} from './stage.js';
import {tellStory} from './story.js';

const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

const print = (line: string): void => void process.stdout.write(`${line}\n`);

/** Plays the demo on the dashboard, or with no terminal prints its story. Gives the exit status. */
export const playDemo = async (watched: boolean): Promise<number> => {
  const interruption = new AbortController();
  const interrupt = (): void => interruption.abort();
  for (const signal of signals) process.on(signal, interrupt);
  // A reader that has had enough, such as `head`, must not keep the instance from being removed.
  process.stdout.removeAllListeners('error').on('error', interrupt);
  const stage = setStage(watched ? 1 : 0.02);
  try {
    if (!watched) print('A demo in a throwaway instance. The agents are scripted; the gate and its limits are real.\n');
    await stage.clawd(['new', '--title', 'demo release', 'Play the part <lead>.']);
    if (watched) await stage.clawd([], {stdio: 'inherit', cancelSignal: interruption.signal});
    else await tellStory(stage, print, interruption.signal);
  } finally {
    await stage.remove();
    for (const signal of signals) process.off(signal, interrupt);
  }
  if (interruption.signal.aborted) return 130;
  print(`${watched ? '' : '\n'}The demo is over and has left nothing behind. Run "clawd" to start with a real agent.`);
  return 0;
};
