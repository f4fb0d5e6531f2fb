import {settingsFrom} from '../../agents/settings.js';
import {resolvePaths} from '../../config/paths.js';
import {worstCase} from '../../gate/worst-case.js';
import type {LimitsView} from '../../protocol/views.js';

/** The limits that a supervisor would start with. */
export const limitsOnFile = (): LimitsView => {
  const {limits} = settingsFrom(resolvePaths());
  return {limits, use: null, worstCase: worstCase(limits), timeline: []};
};
