import {Box, useStdin} from 'ink';
import {Component, useLayoutEffect, type ReactNode} from 'react';
import type {Size} from './line.js';
import {faultLines, Pane, SurfaceContext, type Surface} from './pane.js';

type Props = {surface: Surface; screen: Size; children: ReactNode};
type Caught = {children: ReactNode; fault: {error: unknown} | null};

/** Without this, Ink would unmount on an error. The next frame gets another try. */
class Boundary extends Component<Omit<Props, 'screen'>, Caught> {
  override state: Caught = {children: this.props.children, fault: null};

  static getDerivedStateFromProps({children}: Props, state: Caught): Caught {
    return children === state.children ? state : {children, fault: null};
  }

  static getDerivedStateFromError(error: unknown): Partial<Caught> {
    return {fault: {error}};
  }

  override componentDidCatch(error: unknown): void {
    this.props.surface.fault(error);
  }

  override render(): ReactNode {
    const {fault} = this.state;
    return fault ? <Pane flexGrow={1} draw={(size) => faultLines(fault.error, size)} /> : this.props.children;
  }
}

/** The whole terminal. It lies outside Ink's flow, so Ink lays it out and has no cells of its own to paint. */
export const Stage = ({surface, screen, children}: Props): ReactNode => {
  const {setRawMode} = useStdin();
  useLayoutEffect(() => {
    setRawMode(true);
    return () => setRawMode(false);
  }, [setRawMode]);
  return (
    <SurfaceContext value={surface}>
      <Box position="absolute" flexDirection="column" {...screen}>
        <Boundary surface={surface}>{children}</Boundary>
      </Box>
    </SurfaceContext>
  );
};
