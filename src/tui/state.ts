import type {Dialog, Form} from './dialogs/dialog.js';
import {editorOf, type Editor} from './editor.js';

export const tabs = ['screen', 'brief', 'result', 'diff', 'events', 'info'] as const;

export type Tab = (typeof tabs)[number];
export type Page = 'help' | 'limits' | 'events';

/** Everything about the dashboard that the supervisor does not know. */
export type View = {
  selected: string | null;
  folded: ReadonlySet<string>;
  filter: Editor;
  filtering: boolean;
  history: boolean;
  /** Null follows the session: its screen while it lives, then its result. */
  tab: Tab | null;
  zoomed: boolean;
  page: Page | null;
  /** The first line in view of the detail or page. Null rests at its natural end. */
  scroll: number | null;
  dialog: Dialog | null;
  /** The last form that was left unsent. */
  draft: Form | null;
  notice: {text: string; tone: 'good' | 'warn' | 'bad'} | null;
};

export const initialView: View = {
  selected: null,
  folded: new Set(),
  filter: editorOf(),
  filtering: false,
  history: false,
  tab: null,
  zoomed: false,
  page: null,
  scroll: null,
  dialog: null,
  draft: null,
  notice: null,
};

export type Action =
  | {type: 'set'; view: Partial<View>}
  | {type: 'select'; id: string | null}
  /** Selects a session that a filter, a page or a fold in `lineage` may hide. */
  | {type: 'reveal'; id: string; lineage: string[]}
  | {type: 'fold'; id: string; folded: boolean}
  | {type: 'tab'; tab: Tab | null}
  | {type: 'page'; page: Page | null}
  | {type: 'open'; dialog: Dialog}
  /** The answer to a form, which the person may have left in the meantime. */
  | {type: 'settle'; form: Form; error: string | null}
  | {type: 'dismiss'};

const without = (set: ReadonlySet<string>, ids: string[]): Set<string> =>
  new Set([...set].filter((id) => !ids.includes(id)));

export const reduce = (view: View, action: Action): View => {
  switch (action.type) {
    case 'set':
      return {...view, ...action.view};
    case 'select':
      return action.id === view.selected ? view : {...view, selected: action.id, scroll: null};
    case 'reveal': {
      const folded = without(view.folded, action.lineage);
      return {...view, selected: action.id, folded, filter: editorOf(), page: null, tab: null, scroll: null};
    }
    case 'fold':
      return {
        ...view,
        folded: action.folded ? new Set([...view.folded, action.id]) : without(view.folded, [action.id]),
      };
    case 'tab':
      return {...view, tab: action.tab, scroll: null};
    case 'page':
      return {...view, page: action.page === view.page ? null : action.page, scroll: null};
    case 'open': {
      const {dialog} = action;
      const {draft} = view;
      if (dialog.kind !== 'form' || draft?.id !== dialog.id) return {...view, dialog};
      return {...view, dialog: {...dialog, fields: draft.fields}, draft: null};
    }
    case 'settle': {
      const {form, error} = action;
      if (view.dialog?.kind === 'form' && view.dialog.fields === form.fields) {
        return {...view, dialog: error === null ? null : {...form, error}};
      }
      return error === null ? view : {...view, draft: form, notice: {text: error, tone: 'bad'}};
    }
    case 'dismiss': {
      const {dialog} = view;
      const written = dialog?.kind === 'form' && dialog.fields.some((field) => field.multiline && field.value.text);
      return {...view, dialog: null, draft: written && !dialog.busy ? dialog : view.draft};
    }
  }
};
