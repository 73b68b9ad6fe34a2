// A dynamic import of the whole package would put the engine into the quick bundle. This lets the bundler take one function.
export { dropJobs } from '@ci/worker/internal';
