import type { Limits } from './patch-reader.js';

const MB = 1_000_000;

export const ATTEMPT_LIMITS: Limits = {
  perFile: 0.2 * MB,
  perGeneratedFile: 0.04 * MB,
  perDiff: MB,
  total: 6 * MB,
  files: 100,
};

export const NET_CHANGE_LIMITS: Limits = {
  ...ATTEMPT_LIMITS,
  perDiff: 8 * MB,
  total: 8 * MB,
  files: 5000,
};

/** The limits for one file that the user has asked to load. */
export const SINGLE_FILE_LIMITS: Limits = {
  perFile: 20 * MB,
  perGeneratedFile: 20 * MB,
  perDiff: 20 * MB,
  total: 20 * MB,
  files: 2,
};

/** Git does not compare a larger file. */
export const MAX_COMPARED_BYTES = 20 * MB;
