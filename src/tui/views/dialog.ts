import {visibleFields, type Dialog, type Field, type Form, type Question} from '../dialogs/dialog.js';
import {widthOf} from '../draw/cells.js';
import {clickable, fit, gap, hanging, join, paragraph, span, type Line, type Size} from '../draw/line.js';
import {panel} from '../draw/panel.js';
import {editorOf} from '../editor.js';
import {editorLines} from './editor.js';
import {hint, hints} from './footer.js';

const labelWidth = 12;

const choiceLine = (form: Form, index: number, {choices = [], value}: Field, width: number): Line => {
  // With more choices than room, the earlier ones give way to the chosen one.
  const shown = [...choices];
  while (shown.length > 1 && shown.slice(0, shown.indexOf(value.text) + 1).join('   ').length + 2 > width)
    shown.shift();
  return join(
    shown.map((choice) => {
      const tone = form.focus === index ? 'key' : 'plain';
      const fields = form.fields.map((field, at) => (at === index ? {...field, value: editorOf(choice)} : field));
      const look = choice === value.text ? span(`● ${choice}`, tone) : span(`○ ${choice}`, 'muted');
      return clickable([look], {type: 'set', view: {dialog: {...form, fields, focus: index}}});
    }),
    gap(2),
  );
};

const formBody = (form: Form, {width, height}: Size): Line[] => {
  const fields = visibleFields(form);
  const error = form.error ? [[], ...paragraph(form.error.slice(0, 1000), width, 'bad').slice(0, 5)] : [];
  const room = {width: width - labelWidth, height: Math.max(1, Math.min(12, height - fields.length - error.length))};
  const lines = fields.flatMap((field, index) => {
    const focused = index === form.focus;
    const label = fit([span(`${focused ? '›' : ' '} ${field.label}`, focused ? 'key' : 'muted')], labelWidth);
    const rows = field.choices
      ? [choiceLine(form, index, field, room.width)]
      : editorLines(field.value, field.multiline ? room : {...room, height: 1}, focused && !form.busy, field.hint);
    while (field.multiline && rows.length < Math.min(3, room.height)) rows.push([]);
    const focus = {type: 'set', view: {dialog: {...form, focus: index}}} as const;
    const block = hanging(label, rows).map((line) => fit(line, width).map((part) => ({click: focus, ...part})));
    return field.multiline && fields.length > 1 ? [...block, []] : block;
  });
  return [...lines, ...error];
};

const formKeys = (form: Form): Line => {
  const current = form.fields[form.focus];
  if (form.busy) return [span('Working…', 'muted')];
  return hints([
    hint('Enter', form.verb),
    current?.multiline === true && hint('C-j', 'new line'),
    current?.choices !== undefined && hint('Right', 'choose', '←→'),
    form.fields.length > 1 && hint('Tab', 'next'),
    form.fields.some(({extra}) => extra) && hint('C-o', form.expanded ? 'less' : 'more'),
    hint('Esc', 'cancel'),
  ]);
};

const questionBody = ({text, items}: Question, {width, height}: Size): Line[] => {
  const lines = paragraph(text.slice(0, 4000), width).slice(0, height);
  const room = Math.max(1, height - lines.length - 1);
  const shown = items.length > room ? items.slice(0, room - 1) : items;
  const nameWidth = Math.min(28, Math.max(0, ...shown.map(({name}) => widthOf(name))));
  return [
    ...lines,
    ...(items.length > 0 ? [[]] : []),
    ...shown.map(({name, note}) => [gap(2), ...fit([span(name, 'strong')], nameWidth), span(`  ${note}`, 'muted')]),
    ...(shown.length < items.length ? [[span(`  and ${items.length - shown.length} more`, 'muted')]] : []),
  ];
};

const questionKeys = ({answers}: Question): Line =>
  hints([...answers.map(({key, label}) => hint(key, label)), hint('Esc', answers.length > 0 ? 'cancel' : 'close')]);

/** A dialog, as tall as it needs to be on this screen. */
export const dialogBox = (dialog: Dialog, screen: Size): Size & {lines: Line[]} => {
  const width = Math.min(screen.width - 2, screen.width > 110 ? 92 : 76);
  const room = {width: width - 6, height: screen.height - 7};
  const [body, keys] =
    dialog.kind === 'form'
      ? [formBody(dialog, room), formKeys(dialog)]
      : [questionBody(dialog, room), questionKeys(dialog)];
  const content = [[], ...body, [], keys].map((line) => [gap(1), ...line]);
  const size = {width, height: Math.min(screen.height, content.length + 2)};
  const tone = dialog.kind === 'question' && dialog.danger ? 'bad' : 'accent';
  return {...size, lines: panel(size, content, {title: [span(dialog.title, 'strong')], tone})};
};
