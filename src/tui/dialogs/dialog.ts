import type {Command, Request} from '../commands.js';
import {edit, editorOf, type Editor} from '../editor.js';
import type {Input} from '../input.js';

export type Field = {
  name: string;
  label: string;
  value: Editor;
  /** Shown while it is empty. */
  hint?: string;
  multiline?: true;
  choices?: readonly string[];
  /** Out of sight until the person asks for more. */
  extra?: true;
};

export type Form = {
  kind: 'form';
  /** A draft is offered again to the form with the same id. */
  id: string;
  title: string;
  /** What Enter does, in a word. */
  verb: string;
  fields: Field[];
  focus: number;
  expanded: boolean;
  busy: boolean;
  error: string | null;
  /** Throws if a value is not usable. */
  submit: (value: (name: string) => string) => Request;
};

export type Question = {
  kind: 'question';
  title: string;
  text: string;
  /** What is at stake, one line each. */
  items: Array<{name: string; note: string}>;
  danger?: boolean;
  answers: Array<{key: string; label: string; command: Command}>;
};

export type Dialog = Form | Question;

export const field = (name: string, label: string, text: string = '', rest: Partial<Field> = {}): Field => ({
  name,
  label,
  value: editorOf(text),
  ...rest,
});

export const openForm = (form: Pick<Form, 'id' | 'title' | 'verb' | 'fields' | 'submit'>): Command => ({
  type: 'open',
  dialog: {kind: 'form', focus: 0, expanded: false, busy: false, error: null, ...form},
});

export const openQuestion = (question: Omit<Question, 'kind'>): Command => ({
  type: 'open',
  dialog: {kind: 'question', ...question},
});

/** The extra fields come last, so an index means the same in both lists. */
export const visibleFields = ({fields, expanded}: Form): Field[] => fields.filter(({extra}) => expanded || !extra);

const choose = (choices: readonly string[], value: Editor, key: string): Editor => {
  const step = {Left: -1, Right: 1, Space: 1}[key];
  const chosen = step
    ? choices.at((choices.indexOf(value.text) + step) % choices.length)
    : choices.find((choice) => choice.startsWith(key));
  return chosen === undefined ? value : editorOf(chosen);
};

/** A form after any input but the ones that send or dismiss it. */
export const fillIn = (form: Form, input: Input): Form => {
  const key = input.type === 'key' ? input.key : '';
  const count = visibleFields(form).length;
  const move = (by: number): Form => ({...form, focus: (form.focus + by + count) % count});
  if (key === 'Tab' || key === 'S-Tab') return move(key === 'Tab' ? 1 : -1);
  if (key === 'C-o' && form.fields.some(({extra}) => extra)) {
    return {...form, expanded: !form.expanded, focus: form.expanded ? 0 : count};
  }
  const current = form.fields[form.focus];
  if (!current) return form;
  const value = current.choices
    ? choose(current.choices, current.value, key)
    : edit(current.value, input, current.multiline ?? false);
  if (value !== current.value) return {...form, error: null, fields: form.fields.with(form.focus, {...current, value})};
  return key === 'Up' || key === 'Down' ? move(key === 'Down' ? 1 : -1) : form;
};
