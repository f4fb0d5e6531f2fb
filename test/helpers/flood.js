// Sends a number of dispatches as fast as it can, a few at a time, and prints how they were answered.
import {ask} from '#src/client/ask';

let left = Number(process.argv[2]);
const counts = {};

const worker = async () => {
  while (left-- > 0) {
    const code = await ask('dispatch', {prompt: 'more'}, {env: {}}).then(
      () => 'admitted',
      (error) => error.code,
    );
    counts[code] = (counts[code] ?? 0) + 1;
  }
};

await Promise.all(Array.from({length: 8}, worker));
console.log(JSON.stringify(counts));
