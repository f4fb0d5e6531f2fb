import {Box} from 'ink';
import {useRef, type ReactNode} from 'react';
import type {Wheel} from '../draw/canvas.js';
import type {Size} from '../draw/line.js';
import {Pane} from '../draw/pane.js';
import {inside} from '../draw/panel.js';
import type {Dialog} from '../dialogs/dialog.js';
import type {Scene} from '../scene.js';
import {detail, page, type Reader} from './detail.js';
import {dialogBox} from './dialog.js';
import {recentEvents} from './events.js';
import {footer, noticeLines} from './footer.js';
import {header} from './header.js';
import {listTop, sessionList} from './sessions.js';
import {welcome} from './welcome.js';

export type Frame = {scene: Scene; screen: Size; reader: Reader};

const scroll: Wheel = (by) => ({type: 'scrollBy', lines: 3 * by});

const Sessions = ({scene, height}: {scene: Scene; height?: number}): ReactNode => {
  const top = useRef(0);
  return (
    <Pane
      height={height}
      flexGrow={height ? 0 : 1}
      wheel={(by) => ({type: 'press', key: by < 0 ? 'Up' : 'Down'})}
      draw={(size) => sessionList(scene, size, (top.current = listTop(scene, inside(size).height, top.current)))}
    />
  );
};

const Body = ({scene, screen: {width, height}, reader}: Frame): ReactNode => {
  const {view, sessions, rows, overview} = scene;
  if (view.page) return <Pane flexGrow={1} wheel={scroll} draw={(size) => page(scene, size, reader)} />;
  const events = (lines: number): ReactNode => <Pane height={lines} draw={(size) => recentEvents(scene, size)} />;
  if (sessions.length === 0) {
    return (
      <>
        <Pane flexGrow={1} draw={(size) => welcome(scene, size)} />
        {overview.events.length > 0 && events(1)}
      </>
    );
  }
  const details = <Pane flexGrow={1} wheel={scroll} draw={(size) => detail(scene, size, reader)} />;
  if (view.zoomed) return details;
  // An agent's screen is as wide as the terminal, so the detail goes beside the list only where that cuts little.
  if (width < (height < 24 ? 116 : 150)) {
    const listHeight = Math.min(Math.max(rows.length, 3) + 2, Math.floor((height - (height >= 36 ? 8 : 2)) / 2));
    return (
      <>
        <Sessions scene={scene} height={height < 16 ? undefined : listHeight} />
        {height >= 16 && details}
        {events(height >= 36 ? 6 : 1)}
      </>
    );
  }
  return (
    <>
      <Box flexGrow={1}>
        <Box width={Math.min(112, Math.round(width * 0.5))} flexDirection="column">
          <Sessions scene={scene} />
          {width >= 180 && events(Math.max(3, Math.floor(height / 3.5)))}
        </Box>
        {details}
      </Box>
      {width < 180 && events(height >= 28 ? Math.floor(height / 5) : 1)}
    </>
  );
};

const Modal = ({dialog, screen}: {dialog: Dialog; screen: Size}): ReactNode => {
  const {lines, width, height} = dialogBox(dialog, screen);
  const marginTop = Math.max(0, Math.min(Math.floor(screen.height / 5), screen.height - height - 1));
  const marginLeft = Math.floor((screen.width - width) / 2);
  return <Pane modal position="absolute" {...{width, height, marginTop, marginLeft}} draw={() => lines} />;
};

export const App = (frame: Frame): ReactNode => {
  const {scene, screen} = frame;
  const notice = noticeLines(scene, screen.width);
  return (
    <>
      <Pane height={1} draw={({width}) => [header(scene, width)]} />
      <Body {...frame} />
      <Pane height={1} draw={({width}) => [footer(scene, width)]} />
      {notice.length > 0 && (
        <Pane
          position="absolute"
          width="100%"
          height={notice.length}
          marginTop={screen.height - notice.length}
          draw={() => notice}
        />
      )}
      {scene.view.dialog && <Modal dialog={scene.view.dialog} screen={screen} />}
    </>
  );
};
