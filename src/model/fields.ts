// The agents' formats are undocumented, so every value is read with no assumption about its shape.

export type Fields = Record<string, unknown>;

export const fieldsOf = (value: unknown): Fields => (typeof value === 'object' && value ? (value as Fields) : {});

export const textOf = (value: unknown): string | undefined => (typeof value === 'string' && value ? value : undefined);

export const textsOf = (value: unknown): string[] =>
  Array.isArray(value) ? value.flatMap((item) => textOf(item) ?? []) : [];

export const countOf = (value: unknown): number =>
  typeof value === 'number' && Number.isFinite(value) && value > 0 ? value : 0;

/** An ISO time in milliseconds; NaN, which fails every comparison, for anything else. */
export const timeOf = (value: unknown): number => Date.parse(textOf(value) ?? '');

/** The fields of what `read` gives; none if it throws. */
export const fieldsFrom = (read: () => unknown): Fields => {
  try {
    return fieldsOf(read());
  } catch {
    return {};
  }
};

export const parseFields = (json: string): Fields => fieldsFrom(() => JSON.parse(json));
