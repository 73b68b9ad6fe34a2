import type { Limits } from './patch-reader.js';

const MB = 1_000_000;

export const OF_ATTEMPTS: Limits = {
  ofFile: 0.2 * MB,
  ofGeneratedFile: 0.04 * MB,
  ofDiff: MB,
  ofAll: 6 * MB,
  files: 100,
};

export const OF_NET_CHANGE: Limits = { ...OF_ATTEMPTS, ofDiff: 8 * MB, ofAll: 8 * MB, files: 5000 };

/** For one file that the reader has asked for. */
export const ON_REQUEST: Limits = {
  ofFile: 20 * MB,
  ofGeneratedFile: 20 * MB,
  ofDiff: 20 * MB,
  ofAll: 20 * MB,
  files: 2,
};

/** Git does not compare a larger file. */
export const LARGEST_COMPARED_BYTES = 20 * MB;
