import {connect} from 'node:net';

/** Hands a message to a session's inbox. It wakes an idle session, and queues behind a tool or a dialog. */
export const sendToInbox = (socketPath: string, content: string): Promise<boolean> =>
  new Promise((resolve) => {
    const socket = connect(socketPath).unref().resume();
    socket.on('finish', () => resolve(true));
    socket.on('error', () => resolve(false));
    socket.on('close', () => resolve(false));
    socket.setTimeout(5000, () => socket.destroy());
    socket.end(`${JSON.stringify({type: 'user', message: {role: 'user', content}})}\n`);
  });
