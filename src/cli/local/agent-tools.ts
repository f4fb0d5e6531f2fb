import {ClawdError} from '../../model/errors.js';
import {askLetter} from '../question.js';
import {type Output, print} from '../output.js';
import {type LocalCommand, localCommand} from './command.js';

// Each verb loads its own code, which the other local verbs then do not pay for.

const shown = <Data>(data: Data, render: (data: Data) => string): Output => ({data, text: () => render(data)});

const actionOptions = {install: ['project'], uninstall: ['project'], status: ['session'], report: ['since', 'limit']};

const subagents = localCommand(
  {
    summary: "Cap Claude Code's own subagents outside clawd, see what counts, or review past sessions.",
    example: 'clawd subagents report --since 7d',
    params: {
      action: {
        type: 'string',
        value: 'ACTION',
        place: 'position',
        choices: ['install', 'uninstall', 'status', 'report'],
        help: 'By default status.',
      },
      session: {
        type: 'string',
        value: 'SESSION',
        place: 'position',
        help: "For status: a pid, a conversation's id or a transcript.",
      },
      project: {type: 'boolean', help: "For install and uninstall: edit this project's settings, not your own."},
      since: {type: 'string', value: 'WHEN', help: 'For report: how far back, as a duration or a date.'},
      limit: {type: 'string', value: 'N', help: 'For report: the cap to compare with; by default limits.subagents.'},
    },
  },
  async ({action = 'status', ...args}) => {
    const stray = Object.keys(args).find((name) => !actionOptions[action].includes(name));
    if (stray) {
      throw new ClawdError(
        'bad_request',
        `subagents ${action} takes no ${stray === 'session' ? 'SESSION' : `--${stray}`}.`,
      );
    }
    if (action === 'status') {
      const {capStatus, renderCapStatus} = await import('./subagents-status.js');
      return shown(capStatus(args), renderCapStatus);
    }
    if (action === 'report') {
      const {capReport, renderCapReport} = await import('./subagents-report.js');
      return shown(await capReport(args), renderCapReport);
    }
    const {installCap, uninstallCap, renderInstalled} = await import('./subagents-install.js');
    return shown(action === 'install' ? installCap(args) : uninstallCap(args), renderInstalled);
  },
);

const setup = localCommand(
  {
    summary: 'Teach your everyday agent, outside clawd, to dispatch through it.',
    example: 'clawd setup claude',
    params: {
      agent: {
        type: 'string',
        value: 'AGENT',
        place: 'position',
        required: true,
        choices: ['claude', 'codex'],
        help: 'The agent.',
      },
      remove: {type: 'boolean', help: 'Undo it.'},
      dryRun: {type: 'boolean', help: 'Only show what would change.'},
      yes: {type: 'boolean', help: 'At a terminal, do not ask first.'},
    },
  },
  async (args, json) => {
    const {setUpAgent, renderChanges, renderSetup} = await import('./setup.js');
    const done = await setUpAgent(args, async (planned) => {
      if (!json) print(renderChanges(planned));
      const asks = !args.yes && !json && process.stdin.isTTY && process.stderr.isTTY;
      return !args.dryRun && (!asks || (await askLetter('Make these changes? [y/N]')) === 'y');
    });
    return shown(done, renderSetup);
  },
);

const doctor = localCommand(
  {
    summary: 'Check Node, tmux, the settings, the socket and the agents, with a fix for each problem.',
    example: 'clawd doctor',
    params: {},
  },
  async () => {
    const {diagnose, renderDiagnosis} = await import('./doctor.js');
    const diagnosis = await diagnose();
    return {...shown(diagnosis, renderDiagnosis), exitCode: diagnosis.ok ? 0 : 1};
  },
);

/** The verbs that look after the user's own agents. */
export const agentTools: Record<string, LocalCommand> = {subagents, setup, doctor};
