import type { ForgetRequest } from '@ci/plan-runner';

/** Workers that can only drop a run's jobs. BullMQ is loaded only for a run that has some. */
export const lazyWorkers: ForgetRequest['workers'] = {
  dropJobs: async (...args) => (await import('./drop-jobs.js')).dropJobs(...args),
};
