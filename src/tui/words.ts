import {day, formatDuration, hour, minute} from '../model/duration.js';
import {contains} from '../model/paths.js';
import type {SessionView} from '../protocol/views.js';

/** A span of time in whole minutes or more, so that an idle dashboard has nothing to redraw each second. */
export const coarse = (milliseconds: number): string => {
  if (milliseconds < minute) return '<1m';
  const unit = milliseconds >= 10 * day ? day : milliseconds >= 10 * hour ? hour : minute;
  return formatDuration(Math.floor(milliseconds / unit) * unit);
};

/** How long it has run, or ran. */
export const ageOf = ({startedAt, endedAt}: SessionView, now: number): string => {
  const age = (endedAt ? Date.parse(endedAt) : now) - Date.parse(startedAt);
  return endedAt && age < minute ? formatDuration(age) : coarse(age);
};

export const clockTime = (time: string): string => {
  const date = new Date(time);
  return [date.getHours(), date.getMinutes()].map((part) => String(part).padStart(2, '0')).join(':');
};

export const shortPath = (folder: string, home: string): string =>
  home.length > 1 && contains(home, folder) ? `~${folder.slice(home.length)}` : folder;
