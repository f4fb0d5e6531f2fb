import {chmodSync, readFileSync, writeFileSync} from 'node:fs';
import {connect} from 'node:net';
import path from 'node:path';
import test from 'ava';
import {execa} from 'execa';
import {instance} from '../helpers/instance.js';

/** Writes to the socket by `send`, and gives the answer's error code, or nothing if it was only cut off. */
const converse = (clawd, send) =>
  new Promise((resolve) => {
    let answer = '';
    const socket = connect(clawd.paths.socket, () => send(socket));
    socket.on('data', (chunk) => (answer += chunk)).on('error', () => {});
    socket.on('close', () => resolve(/"code":"(\w+)"/.exec(answer)?.[1]));
  });

const request = (verb, args) =>
  `${JSON.stringify({verb, args, context: {request: 'r', cwd: '/', version: '0', build: ''}})}\n`;

const endless = (socket) => {
  const chunk = Buffer.alloc(2 ** 20, '{');
  const more = (error) => error || socket.destroyed || socket.write(chunk, more);
  more();
};

test('garbage on the socket is refused, and changes nothing', async (t) => {
  const clawd = await instance(t);
  const {pid} = (await clawd.ok('status')).supervisor;
  for (const garbage of [
    'GET / HTTP/1.1\r\n',
    '\0\u00FF',
    '{"verb":\n',
    '{}\n',
    request('explode', {}),
    request('dispatch', {prompt: 7}),
    request('dispatch', {prompt: 'x', depth: 0}),
  ]) {
    t.is(await converse(clawd, (socket) => socket.write(garbage)), 'bad_request');
  }
  t.is(
    await converse(clawd, (socket) => socket.write(request('dispatch', {prompt: 'x'.repeat(2 ** 20 + 1)}))),
    'too_large',
  );
  t.deepEqual(await clawd.ls('--all'), []);
  t.is((await clawd.ok('status')).supervisor.pid, pid);
});

test('endless, slow and half-sent requests are cut off, while others are served', async (t) => {
  const clawd = await instance(t);
  const drip = (socket) => {
    const timer = setInterval(() => socket.write('{'), 100);
    socket.on('close', () => clearInterval(timer));
  };
  const flooding = Promise.all(Array.from({length: 12}, () => converse(clawd, endless)));
  const stalling = Promise.all(
    [() => {}, (socket) => socket.write('{"verb":"ls"'), drip].map((send) => converse(clawd, send)),
  );
  t.is((await clawd.json('dispatch', '--wait', '--exec', '--', 'true')).exitCode, 0);
  for (const code of await flooding) t.true([undefined, 'too_large', 'bad_request'].includes(code));
  t.deepEqual((await stalling).slice(0, 2), ['bad_request', 'bad_request']);
});

test('clients that never read cannot make the supervisor hold answers without bound', async (t) => {
  const clawd = await instance(t);
  writeFileSync(path.join(clawd.work, 'result'), 'x'.repeat(4 * 2 ** 20));
  const {id} = await clawd.exec(['clawd', 'done', '--file', 'result']);
  await clawd.ended(id);
  const deaf = Array.from({length: 24}, () => connect(clawd.paths.socket).on('error', () => {}));
  t.teardown(() => deaf.forEach((socket) => socket.destroy()));
  await Promise.all(
    deaf.map((socket) => new Promise((resolve) => socket.once('readable', resolve).write(request('show', {id})))),
  );
  t.true(deaf.some((socket) => socket.read().toString().includes('too_large')));
  t.is((await clawd.json('status')).exitCode, 0);
});

(process.getuid() === 0 ? test : test.skip)('another user can neither connect nor read the state', async (t) => {
  const clawd = await instance(t);
  await clawd.root();
  chmodSync(clawd.folder, 0o755);
  const asNobody = async (script) =>
    (await execa(process.execPath, ['-e', script], {uid: 65_534, gid: 65_534, cwd: '/', reject: false, all: true})).all;
  const call = `net.connect(${JSON.stringify(clawd.paths.socket)}).on('error', (error) => console.log(error.code)).pipe(process.stdout)`;
  const state = path.join(clawd.home, 'state.json');
  t.regex(readFileSync(state, 'utf8'), /puppet/);
  t.regex(await asNobody(`fs.readFileSync(${JSON.stringify(state)})`), /EACCES/);
  t.is(await asNobody(call), 'EACCES');
  for (const file of [clawd.home, clawd.paths.socket]) chmodSync(file, 0o777);
  t.regex(await asNobody(call), /belongs to another user/);
});
