import test from 'ava';
import {parseSettings} from '#src/config/settings';
import {decodeText} from '#src/model/text';

const parse = (text) => parseSettings('config.json', text, ['claude']);

test('the defaults are the promised ones, and follow from children', (t) => {
  t.deepEqual(parse('').limits, {
    children: 5,
    total: 20,
    rate: 20,
    rateWindow: 600_000,
    depth: 1,
    roots: 20,
    timeout: 1_800_000,
    maxTimeout: 14_400_000,
    subagents: 10,
    dispatches: 100,
    tokens: null,
    minFreeMemory: 512 * 2 ** 20,
  });
  t.like(parse('{"limits": {"children": 1, "maxTimeout": "10m"}}').limits, {total: 4, rate: 10, timeout: 600_000});
});

test('a file with a BOM, CRLF, comments and trailing commas reads like a clean one', (t) => {
  const saved = Buffer.from(
    '\uFEFF// mine\r\n{\r\n "limits": {"children": 3, /* more */ "minFreeMemory": "1 gb",},\r\n}\r\n',
  );
  t.deepEqual(parse(decodeText(saved, 'config.json')), parse('{"limits": {"children": 3, "minFreeMemory": "1GB"}}'));
});

for (const [text, message] of [
  ['{\n"Limits": {}}', /line 2: Limits is not a setting\. Did you mean limits\?/],
  ['{"limits.children": 3}', /limits\.children is not a setting/],
  ['{"limits": {\r\n\r\n"children": "5"}}', /line 3: limits\.children must be a whole number from 1 to 200/],
  ['{"limits": {"children": 201}}', /from 1 to 200/],
  ['{"limits": {"timeout": 30}}', /limits\.timeout must be a duration in quotes/],
  ['{"limits": {"timeout": "30"}}', /limits\.timeout.*Add a unit/],
  ['{"limits": {"timeout": "5h"}}', /more than limits\.maxTimeout/],
  ['{"limits": {"minFreeMemory": "512"}}', /such as "512MB"/],
  ['{"limits": {"depth": 1,\n"depth": 3}}', /line 2: limits\.depth is given twice/],
  ['{"limits": {\n"depth": 1\n"roots": 2}}', /line 3: not valid JSON \(comma expected/],
  ['{"agents": {"mine": {"command": "run it"}}}', /agents\.mine\.command must be a list/],
  ['{"agents": {"mine": {"comand": ["x"]}}}', /Did you mean command/],
  ['{"agents": {"mine": {}}}', /agents\.mine needs a command/],
  ['{"agents": {"claude": {"permissions": "ask"}}}', /is for custom agents/],
  ['{"agent": "nobody"}', /none of claude/],
  ['{"keys": {"back": "ctrl+q"}}', /tmux notation/],
  ['[]', /must be an object/],
]) {
  test(`${JSON.stringify(text)} is refused with its key and line`, (t) => {
    t.throws(() => parse(text), {code: 'bad_request', message});
  });
}
