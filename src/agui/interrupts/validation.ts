import { Validator, type OutputUnit, type Schema } from '@cfworker/json-schema';
import { t } from '@vscode/l10n';
import { runInNewContext } from 'node:vm';
import { asObject, asText, roundedCopy, type JsonObject } from '../../json';

/** A server's pattern can take exponential time to match. */
const TIMEOUT = 500;

/** Their errors only say that there is one further in. */
const CONTAINERS = new Set(['properties', 'items', 'prefixItems', '$ref', 'allOf', 'anyOf', 'oneOf', 'if']);

/** Throws the first thing that the schema finds wrong. `labelAt` names the field at a path. */
export function checkAgainst(
  schema: JsonObject,
  value: unknown,
  labelAt: (path: readonly string[]) => string,
): void {
  const errors = errorsOf(schema, value);
  const error = errors.find(({ keyword }) => !CONTAINERS.has(keyword)) ?? errors[0];
  if (error) throw new Error(explained(error, labelAt(pathOf(error.instanceLocation)), schema));
}

/** A schema that cannot be applied finds nothing; the agent still checks the answer. */
function errorsOf(schema: JsonObject, value: unknown): OutputUnit[] {
  const validate = (): OutputUnit[] =>
    new Validator(roundedCopy(schema) as Schema, {
      defaultDraft: '2020-12',
      formatAssertions: true,
    }).validate(roundedCopy(value)).errors;
  try {
    return runInNewContext('validate()', { validate }, { timeout: TIMEOUT }) as OutputUnit[];
  } catch {
    return [];
  }
}

const pathOf = (pointer: string): string[] =>
  pointer
    .split('/')
    .slice(1)
    .map((token) => decodeURI(token).replaceAll('~1', '/').replaceAll('~0', '~'));

/** Follows an error's place in the schema, through references. */
function ruleAt(root: JsonObject, pointer: string): unknown {
  return pathOf(pointer).reduce<unknown>((holder, key) => {
    const next: unknown = Array.isArray(holder) ? holder[Number(key)] : asObject(holder)[key];
    return key === '$ref' ? ruleAt(root, asText(next)) : next;
  }, root);
}

function explained(
  { keyword, keywordLocation, error }: OutputUnit,
  label: string,
  schema: JsonObject,
): string {
  const rule = asText(ruleAt(schema, keywordLocation));
  const messages: Record<string, string> = {
    minimum: t('{0} must be at least {1}.', label, rule),
    maximum: t('{0} must be at most {1}.', label, rule),
    exclusiveMinimum: t('{0} must be more than {1}.', label, rule),
    exclusiveMaximum: t('{0} must be less than {1}.', label, rule),
    multipleOf: t('{0} must be a multiple of {1}.', label, rule),
    minLength: t('{0} needs at least {1} characters.', label, rule),
    maxLength: t('{0} can have at most {1} characters.', label, rule),
    minItems: t('{0} needs at least {1} entries.', label, rule),
    maxItems: t('{0} can have at most {1} entries.', label, rule),
    pattern: t('{0} must match the pattern {1}', label, rule),
    format: t('{0} is not a valid {1}.', label, rule),
  };
  return messages[keyword] ?? `${label}: ${error}`;
}
