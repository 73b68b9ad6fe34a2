import { posix } from 'node:path';
import {
  commandsIn,
  definitionsIn,
  parseManifest,
  scriptsCalledBy,
  scriptsOf,
} from '@ci/evidence/internal';
import { expand, NEVER_ENDS, REWRITES } from '../javascript.js';
import type { ProjectFiles } from '../project-files.js';
import { OBSTACLES } from './job.js';

/** What a piece of a CI step is good for here. */
export type Use = 'check' | 'setup' | 'nothing' | { obstacle: string };

const MANAGER = /^(npm|pnpm|yarn|bun)$/;
const PREAMBLE = /^(\w+=.*|!|if|then|else|elif|do|while|time|env|exec|timeout|\d+[smh]?|xvfb-run)$/;
/** Commands that neither test nor change anything. */
const NEUTRAL =
  /^(echo|printf|ls|cat|pwd|cd|set|export|exit|true|false|for|done|fi|which|command|head|tail|wc|sort|date|uname|df|free|nproc|[{}:]|)$/;
const ASKS_VERSION = /^(--version|-v|-V|version|env|ls|list)$/;
const TOOL = new RegExp(
  `^(${[
    'npm|npx|pnpm|pnpx|yarn|bunx?|deno|node|tsx?|tsc|turbo|nx|lerna|vitest|jest|mocha|eslint|prettier|biome',
    String.raw`python[\d.]*|uvx?|poetry|hatch|pdm|pytest|tox|nox|ruff|mypy|pyright|flake8|pylint|black|isort|coverage`,
    'go|gofmt|golangci-lint|staticcheck|gotestsum|cargo|mvnw?|gradlew?|sbt|dotnet|mix|swift|zig|dart|flutter',
    'ruby|bundle|rake|rspec|rubocop|php|composer|make|just|task|cmake|ctest|meson|ninja|bazel|shellcheck',
    String.raw`(ba)?sh|grep|diff|cmp|test|\[\[?`,
  ].join('|')})$`,
);
const INSTALL =
  /^((npm|pnpm|bun)( -\S+)* (ci|i|install|clean-install)|yarn( install)?|uv sync|poetry install|pdm (install|sync)|go mod download|cargo fetch|(bundle|composer) install|mix deps\.get|dotnet restore)( (--(group|extras?|with|only|filter|loglevel|include|jobs) \S+|(?!-\w*g\b|--global)-\S+))*$/;

/** These patterns are tried on a command, and on all the scripts that it runs. The first that matches counts. */
const DEEP: [RegExp, string][] = [
  [
    /\b(npm|pnpm|yarn|lerna|changeset|cargo|poetry|uv|jsr|vsce|pkg-pr-new|gem|hatch)\b( \S+)*? publish\b(?!.*--dry-run)|\b(semantic-release|release-it|goreleaser|gh-pages|twine upload|git push|docker push|(wrangler|netlify|firebase|serverless|mike|cdk|sst) deploy|vercel|chromatic|codecov|coveralls)(?= |$)/m,
    OBSTACLES.publishes,
  ],
  [
    /\b(docker(-compose)?|podman|kubectl|minikube|systemctl|testcontainers)(?= )|(?<![&>])&\s*$/m,
    OBSTACLES.service,
  ],
  [/\b(pip3?|apt(-get)?|brew) install|\bsudo /, OBSTACLES.machine],
  [/\b(playwright|cypress|wdio)(?= |$)|--browser\b/m, OBSTACLES.browser],
];
/** These are tried on the command alone. */
const SHALLOW: [RegExp, string][] = [
  [
    /(?<![-\w/.@])[\w:/.-]*?(?<!-)\b(publish|deploy|release|upload)(?!.*--dry-run)(?![\w/-]*[:-](check|test))/,
    OBSTACLES.publishes,
  ],
  [
    /^(sudo|apt(-get)?|apk|brew|yum|dnf|choco|rustup|corepack|nvm|conda|pipx?3?|source|\.)\b|^(npm|pnpm|yarn) (config|global|set|.*\s-\w*g|.*--global)( |$)|^(go|cargo) install|^uv (python|venv|tool)|-m venv|^git config/,
    OBSTACLES.machine,
  ],
  [
    /^(npm|pnpm|yarn|bun|uv|poetry|cargo|go)( -\S+)* (add|i|install|up(date|grade)?|get|remove|uninstall|dedupe|link|version|pack|mod tidy|generate)\b|^(sed|cp|mv|rm|mkdir|touch|ln|chmod|tar|git)\b|^(cargo|go) fmt(?!.*--check)|^(black|isort|ruff format)(?!.*--(check|diff))/,
    OBSTACLES.rewrites,
  ],
  [/^(curl|wget|gh)\b|\b(audit|outdated|dlx|govulncheck)\b/, OBSTACLES.network],
  [/\+(nightly|beta|\d)|--target[ =]\S*-\w+-|\bmiri\b/, OBSTACLES.platform],
  [/\b(bench(marks?)?|fuzz|codspeed)\b(?![-\w]*[/.])/, OBSTACLES.benchmark],
  [/\be2e\b/, OBSTACLES.browser],
];
const MAX_MAKE_TARGETS = 200;

/** Says what a shell script of a CI is good for. It only reads: the script, and the package scripts and files that it names. */
export function classify(script: string, folder: string, files: ProjectFiles): Use {
  const commands = commandsIn(
    script.replace(/\d?>&\d|^\s*#.*/gm, '').replace(/\b(echo|printf) [^\n;&|]*/g, 'echo'),
  )
    .map((words) => words.slice(words.findIndex((it) => !PREAMBLE.test(it))))
    .filter(
      ([program = '', ...args]) =>
        !NEUTRAL.test(program) && !PREAMBLE.test(program) && !ASKS_VERSION.test(args.join(' ')),
    );
  if (commands.length === 0) return 'nothing';
  const lines = commands.map((words) => words.join(' '));
  if (lines.every((it) => INSTALL.test(it)))
    return /--prod|--omit/.test(script) ? { obstacle: OBSTACLES.rewrites } : 'setup';
  const reached = [script, ...commands.flatMap((words) => readScripts(words, folder, files))];
  const [, obstacle] =
    DEEP.find(([pattern]) => pattern.test(reached.join('\n'))) ??
    SHALLOW.find(([pattern]) => lines.some((it) => pattern.test(it))) ??
    [];
  if (obstacle) return { obstacle };
  if (reached.some((it) => NEVER_ENDS.test(it))) return { obstacle: OBSTACLES.endless };
  if (!/\b(test|build)/.test(script) && reached.some((it) => REWRITES.test(it)))
    return { obstacle: OBSTACLES.rewrites };
  const isKnown = ([program = '']: string[]): boolean =>
    TOOL.test(posix.basename(program)) || /^[\w.][\w.-]*\//.test(program);
  return commands.every(isKnown) ? 'check' : { obstacle: OBSTACLES.unknown };
}

/** The text of the package scripts, rules of Make and shell scripts that a command runs. */
export function readScripts(words: string[], folder: string, { read }: ProjectFiles): string[] {
  const [program = '', ...args] = words;
  const inFolder = (path: string): string => read(posix.join(folder, path));
  if (MANAGER.test(program)) {
    const scripts = scriptsOf(parseManifest(inFolder('package.json')));
    const names = scriptsCalledBy(words, [...scripts.keys()]).filter((it) => scripts.has(it));
    return names.flatMap((name) => [...expand(name, scripts)].map((it) => scripts.get(it) ?? ''));
  }
  if (program === 'make') {
    const rules = definitionsIn(inFolder('Makefile'));
    const names = new Set(args);
    for (const name of names)
      for (const it of rules
        .get(name)
        ?.split('\n')[0]
        ?.split(/[\s:]+/) ?? [])
        if (names.size < MAX_MAKE_TARGETS) names.add(it);
    return [...names].flatMap((it) => rules.get(it) ?? []);
  }
  const file = /^(ba)?sh$/.test(program) ? args.find((it) => !it.startsWith('-')) : program;
  const isScript =
    file &&
    !/^\/|\.\.\/|node_modules|(gradle|mvn)w$/.test(file) &&
    (file !== program || file.includes('/'));
  return isScript ? [inFolder(file).replace(/^\s*#.*/gm, '')] : [];
}
