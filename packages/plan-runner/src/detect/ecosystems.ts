import { definitionsIn } from '@ci/evidence/internal';
import { readJavaScript } from './javascript.js';
import type { ProjectFiles, Toolchain } from './project-files.js';
import { hostsIn } from './project-files.js';

interface Ecosystem {
  /**
   * The files that reveal the ecosystem. The first that exists is named as the source of the
   * findings.
   */
  markers: string[];
  /** Whether this ecosystem's checks count only if no other has any, since it usually wraps those. */
  isFallback?: boolean;
  read(files: ProjectFiles, marker: string): Toolchain;
}

const PYTHON_FILES = [
  'pyproject.toml',
  'pytest.ini',
  'setup.cfg',
  'tox.ini',
  'setup.py',
  'requirements.txt',
  'conftest.py',
];
const PYTHON_TESTS = [
  'tests/**/*.py',
  'test/**/*.py',
  '**/test_*.py',
  '**/*_test.py',
  '**/conftest.py',
];

const MAVEN_CENTRAL = ['repo.maven.apache.org', 'repo1.maven.org'];

export const ECOSYSTEMS: Ecosystem[] = [
  { markers: ['package.json'], read: readJavaScript },
  {
    markers: PYTHON_FILES,
    read({ has, read, glob }) {
      const manifest = read('pyproject.toml');
      const manager = [
        { run: 'uv run pytest', command: 'uv sync', file: 'uv.lock', section: '[tool.uv' },
        {
          run: 'poetry run pytest',
          command: 'poetry install',
          file: 'poetry.lock',
          section: '[tool.poetry',
        },
      ].find(({ file, section }) => has(file) || manifest.includes(section));
      const python = has('.venv/bin/python') ? '.venv/bin/python' : 'python3';
      const hasTests =
        PYTHON_FILES.some((it) => read(it).includes('pytest')) || glob(PYTHON_TESTS).length > 0;
      return {
        checks: hasTests ? [manager?.run ?? `${python} -m pytest`] : [],
        setup: manager && {
          command: manager.command,
          file: has(manager.file) ? manager.file : undefined,
        },
        tests: PYTHON_TESTS,
        tools: [
          ...(manager ? [manager.command.replace(/ .*/, '')] : []),
          python,
          'python3',
          'python',
          'pytest',
        ],
        hosts: ['pypi.org', 'files.pythonhosted.org'],
        mirrors: ['PIP_INDEX_URL', 'UV_DEFAULT_INDEX', 'UV_INDEX_URL'],
      };
    },
  },
  {
    markers: ['go.mod'],
    read: () => ({
      checks: ['go vet ./...', 'go test ./...'],
      setup: { command: 'go mod download' },
      tests: ['**/*_test.go'],
      tools: ['go', 'gofmt'],
      hosts: ['proxy.golang.org', 'sum.golang.org'],
      mirrors: ['GOPROXY'],
    }),
  },
  {
    markers: ['Cargo.toml'],
    read: ({ read }) => ({
      checks: [
        /^\[workspace\]/m.test(read('Cargo.toml')) ? 'cargo test --workspace' : 'cargo test',
      ],
      setup: { command: 'cargo fetch' },
      tests: ['**/tests/**/*.rs'],
      tools: ['cargo'],
      hosts: ['crates.io', '*.crates.io'],
    }),
  },
  {
    markers: ['pom.xml'],
    read({ has, read }) {
      const maven = has('mvnw') ? './mvnw' : 'mvn';
      return {
        checks: [`${maven} -B test`],
        tests: ['**/src/test/**'],
        tools: [maven],
        hosts: [
          ...MAVEN_CENTRAL,
          ...hostsIn(
            read('pom.xml')
              .match(/<(pluginR|r)epositories>[^]*?<\/(pluginR|r)epositories>/g)
              ?.join(),
          ),
          ...wrapperHosts(read('.mvn/wrapper/maven-wrapper.properties')),
        ],
      };
    },
  },
  {
    markers: ['build.gradle.kts', 'build.gradle', 'settings.gradle.kts', 'settings.gradle'],
    read({ has, read }, marker) {
      const gradle = has('gradlew') ? './gradlew' : 'gradle';
      return {
        checks: [`${gradle} test`],
        tests: ['**/src/test/**'],
        tools: [gradle],
        hosts: [
          ...MAVEN_CENTRAL,
          '*.gradle.org',
          ...(read(marker).includes('google()') ? ['dl.google.com'] : []),
          // Gradle's own server redirects the wrapper to a release on GitHub.
          ...(has('gradlew') ? ['github.com', 'release-assets.githubusercontent.com'] : []),
        ],
      };
    },
  },
  {
    markers: ['GNUmakefile', 'Makefile', 'makefile'],
    isFallback: true,
    read({ read }, marker) {
      const rules = definitionsIn(read(marker));
      const doesWork = (rule = ''): boolean =>
        /^[^=\n]*:[ \t]*[\w$./]|^\t(?![@-]*(echo|printf|true|exit|#)\b)\S/m.test(rule) &&
        !/\b(watch\w*|entr)\b/.test(rule);
      const target = ['test', 'check', 'tests'].find((it) => doesWork(rules.get(it)));
      return {
        checks: target ? [`make ${target}`] : [],
        tests: target ? ['test/**', 'tests/**'] : [],
        tools: ['make'],
      };
    },
  },
];

function wrapperHosts(properties: string): string[] {
  return hostsIn(properties.match(/^distributionUrl.*/m)?.[0]);
}
