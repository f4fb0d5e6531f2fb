const opening = `# Handing work to other agents with clawd

clawd runs other agents for you, each in a window that the user can watch. Each costs money, so dispatch only work
that is large and independent. A child sees only the task that you write, so make it complete.`;

const closing = `If clawd refuses, do what the refusal says. If it is not running, ask the user to run \`clawd start\`.
If your first prompt says that you are a clawd session, the rules in that prompt come before these.`;

/** What an agent that clawd did not start is told. Nothing reaches it unasked, so it has to wait for its children. */
export const outsideInstructions = {
  claude: `${opening}

- \`clawd dispatch --title NAME "TASK"\` starts a child and prints its id. \`--worktree\` gives it a branch of its own, and \`--claim PATH\` reserves files.
- Then run \`clawd wait\` with the Bash tool's \`run_in_background\` set. Its end wakes you with the results. Run it again if it ends while children are still at work.
- \`clawd send ID "TEXT"\` corrects a child, \`clawd close ID\` ends it, and \`clawd resume ID "TEXT"\` asks an ended one for a fix. \`clawd guide\` has the rest.

${closing}
`,
  codex: `${opening}

- The tool mcp__clawd__dispatch (\`prompt\`, \`title\`) starts a child. \`worktree\` gives it a branch of its own, and \`claim\` reserves files.
- mcp__clawd__wait returns the results. Call it again if it returns while children are still at work.
- mcp__clawd__send corrects a child, mcp__clawd__close ends it, and mcp__clawd__resume asks an ended one for a fix.
- Use these tools, not the clawd shell command, which your sandbox blocks.

${closing}
`,
};
