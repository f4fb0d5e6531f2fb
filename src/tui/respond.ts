import {messageOf} from '../model/errors.js';
import {say, type Command} from './commands.js';
import {fillIn, type Form, type Question} from './dialogs/dialog.js';
import {edit, editorOf} from './editor.js';
import type {Input} from './input.js';
import {bindings} from './keys.js';
import {move} from './navigation.js';
import type {Scene} from './scene.js';
import type {View} from './state.js';

const set = (view: Partial<View>): Command => ({type: 'set', view});

/** The form stays until the answer is in, so a refusal loses nothing that was typed. */
const submit = (form: Form): Command[] => {
  const refused = (error: string): Command[] => [{type: 'settle', form, error}];
  try {
    const request = form.submit((name) => form.fields.find((field) => field.name === name)?.value.text ?? '');
    return [
      set({dialog: {...form, busy: true, error: null}}),
      {
        ...request,
        done: (reply) => [{type: 'settle', form, error: null}, ...request.done(reply)],
        failed: ({message}) => refused(message),
      },
    ];
  } catch (error) {
    return refused(messageOf(error));
  }
};

const inForm = (form: Form, input: Input, key: string): Command[] => {
  if (form.busy) return [];
  return key === 'Enter' ? submit(form) : [set({dialog: fillIn(form, input)})];
};

const inQuestion = ({answers}: Question, key: string): Command[] => {
  const answer = answers.find((candidate) => candidate.key === key);
  if (answer) return [{type: 'dismiss'}, answer.command];
  return key === 'n' || key === 'q' || (key === 'Enter' && answers.length === 0) ? [{type: 'dismiss'}] : [];
};

const inFilter = (scene: Scene, input: Input, key: string): Command[] => {
  if (key === 'Enter') return [set({filtering: false})];
  if (key === 'Esc' || key === 'C-c') return [set({filtering: false, filter: editorOf()})];
  if (key === 'Up' || key === 'Down') return [move(scene, key === 'Up' ? -1 : 1)];
  return [set({filter: edit(scene.view.filter, input, false)})];
};

/** What a key or a paste causes. A paste is only ever text: its letters never act as keys. */
export const respond = (scene: Scene, input: Input): Command[] => {
  const {dialog, filtering, page} = scene.view;
  const key = input.type === 'key' ? input.key : '';
  if (dialog && (key === 'Esc' || key === 'C-c')) return [{type: 'dismiss'}];
  if (dialog) return dialog.kind === 'form' ? inForm(dialog, input, key) : inQuestion(dialog, key);
  if (filtering) return inFilter(scene, input, key);
  const binding = bindings.find(({keys, onPages}) => keys.includes(key) && (onPages || !page));
  const effect = binding?.effect(scene, key);
  if (effect === undefined) return [];
  return [typeof effect === 'string' ? say(effect, 'warn') : effect];
};
