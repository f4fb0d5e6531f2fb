import {answered, assistant, attachment, binary, claudeHome, toolResult, working} from '../test/subagents/helpers.js';
import {compare, heading, run, timed} from './measure.js';

// About 100 KB, ending in an attachment as real ones do.
const transcript = [
  ...Array.from({length: 7}, () => [assistant('tool_use'), toolResult('x'.repeat(10_000))]).flat(),
  ...answered,
  attachment(500),
];

export const hook = async (t) => {
  heading('The subagent hook');
  for (const count of [20, 1125, 11_000]) {
    const home = claudeHome(t);
    for (let index = 0; index < count; index++) {
      // Workflow agents and teammates never get the mark in their meta file, so their transcripts must be read.
      if (index < 10) home.addAgent(working);
      else home.addAgent(transcript, {meta: index % 5 === 0 ? {} : {finished: true}, age: (count - index) * 5000});
    }
    const refusal = () =>
      timed(() => run([binary, 'hook', 'subagent-cap'], {env: home.env, input: home.payload(), status: 2}));
    await compare(`the first refusal, with ${count} transcripts`, refusal, 1);
    await compare('  each later one', refusal);
    const admitting = [binary, 'hook', 'subagent-cap', '--limit', '100'];
    await compare('  an admission', () => timed(() => run(admitting, {env: home.env, input: home.payload()})));
  }
};
