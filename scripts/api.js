// Writes each public entry's API to its package's `api` folder or, with --check, fails if that is out of date.
import { mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Extractor, ExtractorConfig, ExtractorLogLevel } from '@microsoft/api-extractor';
import { listPublished } from './packages.js';
import { root } from './pnpm.js';

const isCheck = process.argv.includes('--check');

for (const { name, folder, exports = {} } of listPublished()) {
  for (const [subpath, { types }] of Object.entries(exports)) {
    if (!types || subpath === './internal') continue;
    if (extract(folder, types, subpath === '.' ? 'index' : basename(subpath))) continue;
    process.stderr.write(
      `The API of ${join(name, subpath)} has changed. If that is meant, run: npm run api\n`,
    );
    process.exitCode = 1;
  }
}

/**
 * @param {string} folder
 * @param {string} types
 * @param {string} reportFileName
 * @returns {boolean}
 */
function extract(folder, types, reportFileName) {
  const reportFolder = join(folder, 'api');
  const mainEntryPointFilePath = join(folder, types);
  const silent = { default: { logLevel: ExtractorLogLevel.None } };
  mkdirSync(reportFolder, { recursive: true });
  const config = ExtractorConfig.prepare({
    configObject: {
      projectFolder: folder,
      mainEntryPointFilePath,
      newlineKind: 'lf',
      compiler: {
        overrideTsconfig: {
          extends: join(root, 'tsconfig.library.json'),
          files: [mainEntryPointFilePath],
          include: [],
        },
      },
      // A type that is only reachable is promised as much as one that is exported.
      apiReport: {
        enabled: true,
        includeForgottenExports: true,
        reportFolder,
        reportFileName,
        reportTempFolder: join(folder, '.turbo'),
      },
      tsdocMetadata: { enabled: false },
      messages: { extractorMessageReporting: silent, tsdocMessageReporting: silent },
    },
    configObjectFullPath: undefined,
    packageJsonFullPath: join(folder, 'package.json'),
  });
  const { succeeded, apiReportChanged } = Extractor.invoke(config, {
    localBuild: !isCheck,
    messageCallback(message) {
      message.handled = message.logLevel !== ExtractorLogLevel.Error;
    },
  });
  return !isCheck || (succeeded && !apiReportChanged);
}
