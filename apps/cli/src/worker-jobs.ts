// A dynamic import of the whole package would put the engine into the quick bundle. This lets the bundler take two functions.
export { dropRun, stopJobs } from '@ci/worker/internal';
