import { formatBytes, isRecord } from '@ci/schema';
import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  type Pair,
  parseDocument,
  type YAMLMap,
} from 'yaml';
import { Field, type Path } from './field.js';
import type { Findings } from './findings.js';

const MAX_BYTES = 1024 * 1024;
const MAX_VALUES = 100_000;
const MAX_ALIAS_DEPTH = 5;

/**
 * Reads a YAML file whose top level is a mapping. `file` is the name that messages give it.
 * @throws IterateError with all findings so far, if nothing can be read from it.
 */
export function readYaml(text: string, file: string, findings: Findings): Field {
  const lineCounter = new LineCounter();
  const at = (offset = 0): string => `${file}:${Math.max(1, lineCounter.linePos(offset).line)}`;
  function refuse(message: string, offset?: number): never {
    findings.add(at(offset), message);
    throw findings.toError();
  }

  if (Buffer.byteLength(text) > MAX_BYTES)
    refuse(
      `It is larger than the limit of ${formatBytes(MAX_BYTES)}. Move long prompts out, with source_path.`,
    );
  // The library's own search for a repeated key takes minutes on a long mapping.
  const document = parseDocument(text, {
    lineCounter,
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
  });
  const [error] = document.errors;
  if (error?.code === 'MULTIPLE_DOCS')
    refuse('A file may hold only one YAML document.', error.pos[0]);
  if (error) refuse(`This is not valid YAML: ${error.message}.`, error.pos[0]);
  checkKeysAndAliases(document, refuse);

  const value: unknown = document.toJS({ maxAliasCount: -1 });
  if (!isRecord(value)) refuse('It must hold keys and values, such as "steps:".');
  return new Field(value, [], { findings, locate: (path) => at(offsetOf(document, path)) });
}

/** Refuses a repeated key, and aliases that would grow the file without bound. It expands none. */
function checkKeysAndAliases(
  document: Document,
  refuse: (message: string, offset?: number) => never,
): void {
  const anchors = new Map<string, { values: number; depth: number } | undefined>();
  function measure(node: unknown): { values: number; depth: number } {
    if (!isNode(node)) return { values: 1, depth: 0 };
    const offset = node.range?.[0];
    if (isAlias(node)) {
      const target = anchors.get(node.source);
      if (!target)
        refuse(
          `The alias *${node.source} needs an anchor that ends before it. Quote text that begins with *.`,
          offset,
        );
      if (target.depth >= MAX_ALIAS_DEPTH)
        refuse(`Aliases are nested past the limit of ${MAX_ALIAS_DEPTH}. Write some out.`, offset);
      return { values: target.values, depth: target.depth + 1 };
    }
    if (node.anchor) anchors.set(node.anchor, undefined);
    const size = { values: 1, depth: 0 };
    for (const { values, depth } of childrenOf(node, refuse).map(measure)) {
      size.values += values;
      size.depth = Math.max(size.depth, depth);
    }
    if (size.values > MAX_VALUES)
      refuse(
        `With its aliases it holds more than the limit of ${MAX_VALUES.toLocaleString('en')} values. Split it.`,
        offset,
      );
    if (node.anchor) anchors.set(node.anchor, size);
    return size;
  }
  measure(document.contents);
}

function childrenOf(node: Node, refuse: (message: string, offset?: number) => never): unknown[] {
  if (!isMap(node)) return isSeq(node) ? node.items : [];
  const seen = new Set<unknown>();
  for (const { key } of node.items) {
    if (!isScalar(key))
      refuse(
        'A value that begins with { needs quotes, as in source: "{{ input }}".',
        node.range?.[0],
      );
    if (seen.has(key.value))
      refuse(`The key '${key.source}' is repeated. Keep one.`, key.range?.[0]);
    seen.add(key.value);
  }
  return node.items.map(({ value }) => value);
}

/**
 * The offset of a key or item in the file. If that is missing, it is the offset of the nearest
 * parent.
 */
function offsetOf(document: Document, path: Path): number | undefined {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0];
  for (const part of path) {
    const pair = isMap(node) ? pairsOf(node).get(String(part)) : undefined;
    node = isSeq(node) ? node.items[Number(part)] : pair?.value;
    const marker = pair?.key ?? node;
    if (isNode(marker)) offset = marker.range?.[0];
  }
  return offset;
}

const PAIRS = new WeakMap<YAMLMap, Map<string, Pair>>();

/** A map's pairs by key. Searching the pairs for each finding would take quadratic time. */
function pairsOf(map: YAMLMap): Map<string, Pair> {
  const pairs =
    PAIRS.get(map) ??
    new Map(map.items.map((pair) => [isScalar(pair.key) ? String(pair.key.value) : '', pair]));
  PAIRS.set(map, pairs);
  return pairs;
}
