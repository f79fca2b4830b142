import { t } from '@vscode/l10n';
import type { Field } from '../conversation/prompts';
import { asList, asNumber, asObject, asString, asStrings, asText, parseJson, type JsonObject } from '../json';

const optionsOf = (schema: JsonObject): unknown[] =>
  schema.enum
    ? asList(schema.enum)
    : asList(schema.oneOf ?? schema.anyOf).flatMap((each) => asObject(each).const ?? []);

export const hasOptions = (schema: JsonObject): boolean => optionsOf(schema).length > 0;

/** Follows one reference to a definition in `root`, as Pydantic writes for an enum or a model. */
function dereferenced(schema: JsonObject, root: JsonObject): JsonObject {
  const [, section = '', name = ''] = /^#\/(\$defs|definitions)\/(.+)$/.exec(asText(schema.$ref)) ?? [];
  return { ...asObject(asObject(root[section])[name]), ...schema };
}

/** The schema without a reference, and without the "or null" that marks a value as optional. */
export function simplified(schema: JsonObject, root: JsonObject): JsonObject {
  const [only, ...others] = asList(schema.anyOf)
    .map(asObject)
    .filter(({ type }) => type !== 'null');
  const types = asStrings(schema.type).filter((type) => type !== 'null');
  return {
    ...dereferenced(schema, root),
    ...(only && others.length === 0 && dereferenced(only, root)),
    ...(types.length === 1 && { type: types[0] }),
  };
}

export const propertiesOf = (schema: JsonObject, root: JsonObject): [string, JsonObject][] =>
  Object.entries(asObject(schema.properties)).map(([name, property]) => [
    name,
    simplified(asObject(property), root),
  ]);

export const isSecretSchema = (name: string, schema: JsonObject): boolean =>
  schema.format === 'password' || schema.writeOnly === true || /password|secret|api_?key|token$/i.test(name);

/** How typed text is read, secret or not. */
function valueType(schema: JsonObject): Field['type'] {
  if (hasOptions(schema)) return 'option';
  if (schema.type === 'string') return 'text';
  return (['number', 'integer', 'boolean'] as const).find((type) => type === schema.type) ?? 'json';
}

export function fieldOf(name: string, schema: JsonObject, required: boolean): Field {
  const type = valueType(schema);
  const isTyped = type !== 'option' && type !== 'boolean';
  return {
    name,
    label: asString(schema.title) ?? name,
    description: asString(schema.description),
    type: isTyped && isSecretSchema(name, schema) ? 'secret' : type,
    required,
    options: optionsOf(schema).map((option) => asText(option)),
    initial: asText(schema.default),
  };
}

/** The value that was typed into a field; nothing if an optional one is empty. Throws what is wrong with it. */
export function valueOf(field: Field, schema: JsonObject, typed: string): unknown {
  const { label } = field;
  const type = valueType(schema);
  if (!typed.trim()) {
    if (field.required && type !== 'boolean') throw new Error(t('{0} is required.', label));
    return field.required ? false : undefined;
  }
  if (type === 'text') return typed;
  if (type === 'boolean') return typed === 'true';
  if (type === 'number' || type === 'integer') return numberOf({ ...field, type }, schema, typed);
  const value =
    type === 'option' ? optionsOf(schema).find((option) => asText(option) === typed) : parseJson(typed);
  if (value === undefined)
    throw new Error(
      type === 'option' ? t('{0} is not one of the options.', label) : t('{0} must be JSON.', label),
    );
  return value;
}

function numberOf({ label, type }: Field, schema: JsonObject, typed: string): number {
  const value = Number(typed.normalize('NFKC'));
  const [least, most] = [asNumber(schema.minimum), asNumber(schema.maximum)];
  if (type === 'integer' && !Number.isSafeInteger(value))
    throw new Error(t('{0} must be a whole number, like 1200.', label));
  if (!Number.isFinite(value)) throw new Error(t('{0} must be a number, like 1200.5.', label));
  if (least !== undefined && value < least) throw new Error(t('{0} must be at least {1}.', label, least));
  if (most !== undefined && value > most) throw new Error(t('{0} must be at most {1}.', label, most));
  return value;
}
