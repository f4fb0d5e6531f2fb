/** The text of a message's content, which is a string or a list of parts. */
export const textOf = (content) =>
  typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('\n');

/** What the model bills for each reply. `input` does not include the cached tokens. */
export const price = {input: 100, output: 50, cacheRead: 30, cacheWrite: 0};

export const promptTokens = price.input + price.cacheRead;
