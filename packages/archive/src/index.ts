export {
  type Archive,
  type BrokenArchive,
  deleteArchive,
  findArchive,
  listArchives,
  listContents,
  readArchive,
} from './catalog.js';
export type { OnProgress } from './entry.js';
export { type SavedArchive, type SaveOptions, saveArchive } from './save.js';
export { type UnpackOptions, unpackArchive } from './unpack.js';
