import path from 'node:path';

/** Whether `inner` is `outer` or lies below it, by component: `a/bc` is not in `a/b`. Both are absolute. */
export const contains = (outer: string, inner: string): boolean =>
  inner === outer || inner.startsWith(outer.endsWith(path.sep) ? outer : outer + path.sep);

export const overlaps = (left: string, right: string): boolean => contains(left, right) || contains(right, left);
