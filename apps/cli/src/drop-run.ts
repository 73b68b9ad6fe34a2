// A dynamic import of the whole package would put the engine into the quick bundle. This lets the bundler take one function.
export { dropRun } from '@ci/worker/internal';
