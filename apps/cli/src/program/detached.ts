/** The first argument of the process that runs a job in the background. It reads the job from its input. */
export const DETACHED = '--detached-run';
