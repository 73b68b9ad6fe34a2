export { type Assets, GENERATOR, renderPage } from './html.js';
export type * from './model.js';
export { Story } from './story.js';
