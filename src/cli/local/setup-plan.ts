import type {Edit} from '../../config/edit.js';

/** Each file that a setup touches, with what goes into it or comes out of it, and what is left for the user to do. */
export type SetupPlan = {steps: Array<{edit: Edit; parts: string[]}>; notes: string[]};
