/** The first argument of the process that hosts a run in the background. It reads the run's order from its input. */
export const DETACHED = '--detached-run';
