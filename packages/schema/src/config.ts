import * as z from 'zod/mini';
import { agentSchema, agentsSchema } from './agents.js';
import { isRecord } from './problems.js';
import { CONFIG_SETTINGS } from './settings/config-settings.js';
import { defaultsOf, rowsOf, schemaOf, type ValuesOf } from './settings/setting.js';

/** One layer of configuration. It has no defaults: they are applied once, after merging. */
export const configLayerSchema = schemaOf(CONFIG_SETTINGS);

export const superviseSchema = configLayerSchema.shape.supervise.def.innerType;

/** The supervisor's settings. Times are in seconds. */
export type SuperviseSettings = Config['supervise'];

/** What one config file may hold. */
export type ConfigLayer = z.infer<typeof configLayerSchema>;

/** Every layer merged, over the defaults. */
export type Config = ValuesOf<typeof CONFIG_SETTINGS>;

/** What applies where no layer says otherwise. */
export const DEFAULT_CONFIG: Config = defaultsOf(CONFIG_SETTINGS);

/** The settings that an agent must not change, by their names in the journal. The sections `commit` and `forge` each count as one. */
export const PROTECTED_SETTINGS = new Map(
  rowsOf(CONFIG_SETTINGS).flatMap(([key, { isProtected }]) =>
    isProtected ? [[key.replace(/^(commit|forge)\..*/, '$1'), isProtected]] : [],
  ),
);

/** Lays each layer over those before it. Sections merge key by key; lists replace. */
export function mergeConfig<Base extends ConfigLayer>(
  base: Base,
  ...layers: (ConfigLayer | undefined)[]
): Base {
  return layers.reduce<unknown>(mergeValue, base) as Base;
}

function mergeValue(weaker: unknown, stronger: unknown): unknown {
  if (!isRecord(weaker) || !isRecord(stronger)) return stronger ?? weaker;
  const keys = Object.keys({ ...weaker, ...stronger });
  return Object.fromEntries(keys.map((key) => [key, mergeValue(weaker[key], stronger[key])]));
}

/** The dotted keys in a layer that are not settings. */
export function unknownKeys(layer: unknown, schema: z.ZodMiniObject = configLayerSchema): string[] {
  return Object.entries(isRecord(layer) ? layer : {}).flatMap(([key, value]) => {
    if (!Object.hasOwn(schema.shape, key)) return key === '$schema' ? [] : [key];
    const inner = (schema.shape[key] as z.ZodMiniOptional).def.innerType;
    if (inner === agentsSchema && isRecord(value))
      return Object.entries(value).flatMap(([name, agent]) =>
        unknownKeys(agent, agentSchema).map((child) => `${key}.${name}.${child}`),
      );
    if (!(inner instanceof z.ZodMiniObject)) return [];
    return unknownKeys(value, inner).map((child) => `${key}.${child}`);
  });
}

const BYPASS =
  /^--dangerously-(skip-permissions|bypass-approvals-and-sandbox)$|(^|=|^--)(bypassPermissions|danger-full-access|yolo)$/;

/** Whether an agent's arguments turn its permission checks off. */
export function bypassesPermissions(args: string[]): boolean {
  return args.some((arg) => BYPASS.test(arg));
}
