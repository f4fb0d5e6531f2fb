export const guide = `# Working with clawd

clawd starts other agents for you, each in a window that the person can watch. Over MCP the tools have
the same names and arguments as these commands (\`ls\` is \`list\`).

## Should you dispatch?
- Do it yourself if it is small, or if the parts depend on each other.
- Use your own subagents to search or read in parallel.
- Dispatch work that is long and independent, or that needs its own branch or another agent.

## As a parent
  clawd dispatch --title tests "TASK"   prints the child's id. The child sees nothing but TASK: give the
                                        goal, the files, the constraints and what to report.
      --claim PATH                      reserves what it will write; an overlapping dispatch is refused
      --worktree                        gives it a branch; afterwards: clawd diff ID, clawd merge ID
      --timeout 1h  --agent codex  --key NAME (a repeat starts nothing)  --file - (TASK on stdin)
  clawd wait --plans                    returns once each child has stated its plan. Read them.
  clawd send ID "TEXT"                  corrects a child; clawd close ID ends it
  clawd wait [ID…] [--any]              prints the results. Exit 0: all succeeded; 1: one did not;
                                        3: a message, a stall or a dialog came first; 124: --timeout passed
  clawd resume ID "TEXT"                asks an ended child for a fix, in its own conversation
  clawd ls, clawd show ID, clawd logs ID

## As a child
  clawd note "ONE SENTENCE"             your plan, before you start, and again if it changes
  clawd send parent "TEXT"              a question; clawd inbox shows messages that wait for you
  clawd done "SUMMARY" [--left "TEXT"] [--failed]
                                        your result. Nothing else reaches your parent, and it ends your session.
  clawd whoami                          your place and the time that you have left

## When clawd refuses
Exit 75 means not now: wait for a child to end, or do the work yourself. Exit 77 means never: finish what
you can, and report what is left. Do not start agents by other means.

## Handing off
When your context is nearly full, a root can pass everything to a fresh root, children and budget included:
  clawd handoff --file handoff.md
Write the document for a reader who was never here:

  # Goal          what the person asked for, in their words
  # Decisions     what was settled, and why
  # State         what is done, where it is, and how it was checked
  # Open threads  live children and their tasks, questions, risks
  # Next step     the one thing to do first
`;
