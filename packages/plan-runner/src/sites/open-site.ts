import type { Site, SiteParts } from '../engine/site.js';
import { openInPlace } from './in-place.js';
import { openOnBranch } from './on-branch.js';

/** The site of a goal or a plan. */
export function openSite(parts: SiteParts): Promise<Site> {
  const { branch } = parts.job.settings;
  return branch ? openOnBranch(branch, parts) : openInPlace(parts);
}
