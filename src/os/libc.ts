import koffi from 'koffi';

type CFunction = (...args: unknown[]) => number;

// The symbols of the running program include its C library, whichever that is.
const libc = koffi.load(null);

/** A function of the C library by its prototype. It is looked up when first called, as each kernel has its own. */
export const cFunction = (prototype: string): CFunction => {
  let bound: CFunction | undefined;
  return (...args) => (bound ??= libc.func(prototype) as CFunction)(...args);
};

export const errno = (): number => koffi.errno();

const getsockopt = cFunction('int getsockopt(int, int, int, void *, void *)');

/** A socket option that is made of `count` integers. */
export const socketOption = (fd: number, level: number, name: number, count: number): Int32Array | null => {
  const value = new Int32Array(count);
  return getsockopt(fd, level, name, value, Uint32Array.of(value.byteLength)) === 0 ? value : null;
};
