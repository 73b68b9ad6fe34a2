import type { ForgetRequest } from '@ci/plan-runner';

/** Removes a run's jobs from its workers. BullMQ is loaded only for a run that has some. */
export const dropsJobs: ForgetRequest['workers'] = {
  dropJobs: async (...args) => (await import('./drop-run.js')).dropJobs(...args),
};
