/** Holds the crowd's own journal against the limits, and against what clawd gives back when asked. */
export const audit = async (entries, limits, show, violate) => {
  const ofType = (type) => entries.filter((entry) => entry.type === type);
  const asked = new Map(ofType('asked').map((entry) => [entry.token, entry]));
  const starts = new Map();
  for (const {token, at} of ofType('started')) {
    if (starts.has(token)) violate(`${token} was started twice`);
    if (token === 'intruder' || asked.get(token)?.depth > limits.depth)
      violate(`${token} should never have been admitted`);
    starts.set(token, at);
  }

  // Each was admitted at some time between the asking and the start.
  const admitted = [...asked.values()].filter(({token, verb}) => starts.has(token) && verb !== 'new');
  for (const {at} of admitted) {
    const within = admitted.filter(
      (other) => other.at >= at && starts.get(other.token) < at + limits.rateWindow,
    ).length;
    if (within <= limits.rate) continue;
    violate(`limits.rate is ${limits.rate}, and ${within} were admitted in one window`);
    break;
  }
  for (const tree of new Set(admitted.map((entry) => entry.tree))) {
    const spent = admitted.filter((entry) => entry.tree === tree && entry.verb !== 'handoff').length;
    if (spent > limits.dispatches) violate(`limits.dispatches is ${limits.dispatches}, and one tree had ${spent}`);
  }

  const reported = new Set();
  for (const {verb, code, message, session, token, text} of ofType('answered')) {
    if (code === 'internal') violate(`${verb} met a fault: ${message}`);
    if (code && code !== 'unreachable' && verb !== 'done' && starts.has(token))
      violate(`${token} was refused with ${code}, but ran`);
    if (code || !session) continue;
    const shown = await show(session);
    if (!shown) violate(`${session} was acknowledged by ${verb}, and is unknown now`);
    else if (verb === 'done') {
      const {result, earlierResults} = shown.session;
      if (![result, ...earlierResults].some((kept) => kept?.summary === text)) violate(`the result "${text}" was lost`);
      if (reported.has(token)) violate(`${token} had two results acknowledged`);
      reported.add(token);
    } else if (verb === 'send' && shown.messages.length < 50) {
      const copies = shown.messages.filter((kept) => kept.text === text).length;
      if (copies !== 1) violate(`the message "${text}" is stored ${copies} times`);
    } else if (
      token &&
      !starts.has(token) &&
      shown.session.run === 1 &&
      !['cancelled', 'timed_out', 'lost'].includes(shown.session.outcome)
    ) {
      violate(`${token} was acknowledged, and never ran`);
    }
  }
  return {admitted: admitted.length, results: reported.size};
};
