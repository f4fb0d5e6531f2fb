import {Box, type BoxProps, type DOMElement} from 'ink';
import {createContext, useContext, useLayoutEffect, useRef, type ReactNode} from 'react';
import {messageOf} from '../../model/errors.js';
import type {Area, Canvas, Wheel} from './canvas.js';
import {paragraph, span, type Line, type Size} from './line.js';
import {inside, panel} from './panel.js';

export type Surface = {canvas: Canvas; fault: (error: unknown) => void};

export const SurfaceContext = createContext<Surface | null>(null);

const areaOf = (element: DOMElement): Area => {
  const {width = 0, height = 0} = element.yogaNode?.getComputedLayout() ?? {};
  const area = {x: 0, y: 0, width, height};
  for (let node: DOMElement | undefined = element; node; node = node.parentNode) {
    area.x += node.yogaNode?.getComputedLeft() ?? 0;
    area.y += node.yogaNode?.getComputedTop() ?? 0;
  }
  return area;
};

export const faultLines = (error: unknown, size: Size): Line[] => {
  if (size.height < 3) return [[span(` This view failed: ${messageOf(error)}`, 'bad')]];
  const text = `${messageOf(error)}\n\nYour sessions and the limits are not affected. The next change draws it again.`;
  return panel(size, paragraph(text, inside(size).width), {title: [span('This view failed', 'bad')], tone: 'bad'});
};

type Props = BoxProps & {draw: (size: Size) => Line[]; wheel?: Wheel; modal?: boolean};

/** A box that Ink lays out and `draw` fills. If `draw` throws, the other panes go on. */
export const Pane = ({draw, wheel, modal, ...layout}: Props): ReactNode => {
  const surface = useContext(SurfaceContext);
  const box = useRef<DOMElement>(null);
  useLayoutEffect(() => {
    if (!surface || !box.current) return;
    const area = areaOf(box.current);
    if (modal) surface.canvas.veil();
    try {
      surface.canvas.place(area, draw(area), wheel);
    } catch (error) {
      surface.fault(error);
      surface.canvas.place(area, faultLines(error, area), wheel);
    }
  });
  return <Box ref={box} flexShrink={0} {...layout} />;
};
