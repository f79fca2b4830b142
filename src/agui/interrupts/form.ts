import { t } from '@vscode/l10n';
import { isSafeNumber } from 'lossless-json';
import { chosenOptions, type Field } from '../../conversation/prompts';
import {
  asList,
  asObject,
  asString,
  asStrings,
  asText,
  parseJson,
  readNumber,
  writeJson,
  type JsonObject,
} from '../../json';
import type { Typed } from './card';
import { isSecretSchema, optionsOf, propertiesOf, simplified, type Option } from './schema';
import { checkAgainst } from './validation';

/** An object that nests deeper is typed as JSON; a schema can refer to itself. */
const MAX_DEPTH = 3;

/** A field, and where its value goes in the answer. */
interface Slot {
  readonly field: Field;
  readonly path: readonly string[];
  readonly options: readonly Option[];
  /** It is inside an object that the answer may leave out. */
  readonly isInOptional: boolean;
}

/** The fields for a JSON Schema, and the way from what they show to a value that fits it. */
export class Form {
  readonly #slots: Slot[];

  /** `skipped` names the properties that something other than a field supplies. */
  constructor(
    private readonly root: JsonObject,
    skipped: readonly string[] = [],
  ) {
    const schema = simplified(root, root);
    this.#slots = hasProperties(schema)
      ? this.#slotsIn(schema, [], '', false).filter(({ path: [name = ''] }) => !skipped.includes(name))
      : [this.#slot(schema, [], t('Answer'), true, false)];
  }

  get fields(): Field[] {
    return this.#slots.map(({ field }) => field);
  }

  /** `supplied` holds the skipped properties. Throws what is wrong, by the field's label. */
  read(typed: Typed, supplied: JsonObject = {}): unknown {
    let answer: unknown = supplied;
    for (const slot of this.#slots) {
      const value = valueOf(slot, typed(slot.field.name));
      if (value !== undefined) answer = withValue(answer, slot.path, value);
    }
    checkAgainst(this.root, answer, (at) => {
      const slot = this.#slots.find(({ path }) => path.every((name, depth) => name === at[depth]));
      return slot?.field.label ?? (at.join(': ') || t('Answer'));
    });
    return answer;
  }

  #slotsIn(object: JsonObject, at: readonly string[], prefix: string, isInOptional: boolean): Slot[] {
    return propertiesOf(object, this.root).flatMap(([name, schema]) => {
      const [path, label] = [[...at, name], prefix + (asString(schema.title) ?? name)];
      const isRequired = !isInOptional && asStrings(object.required).includes(name);
      return hasProperties(schema) && path.length < MAX_DEPTH
        ? this.#slotsIn(schema, path, `${label}: `, !isRequired)
        : this.#slot(schema, path, label, isRequired, isInOptional);
    });
  }

  #slot(
    schema: JsonObject,
    path: readonly string[],
    label: string,
    required: boolean,
    isInOptional: boolean,
  ): Slot {
    const items = simplified(schema.items, this.root);
    const options = optionsOf(schema.type === 'array' ? items : schema);
    const type = typeOf(schema, items, options);
    const listed = asList(schema.default).map((item) => asText(item));
    const field: Field = {
      name: path.join('/') || label,
      label,
      description: asString(schema.description),
      type,
      secret: type !== 'boolean' && options.length === 0 && isSecretSchema(path.at(-1) ?? '', schema),
      required,
      options: options.map(({ value, label: title }) => ({ value: asText(value), label: title })),
      initial:
        type === 'options'
          ? writeJson(listed)
          : type === 'lines'
            ? listed.join('\n')
            : asText(schema.default),
    };
    return { field, path, options, isInOptional };
  }
}

const hasProperties = (schema: JsonObject): boolean => Object.keys(asObject(schema.properties)).length > 0;

function typeOf({ type }: JsonObject, items: JsonObject, options: readonly Option[]): Field['type'] {
  if (options.length > 0) return type === 'array' ? 'options' : 'option';
  if (type === 'array' && items.type === 'string') return 'lines';
  if (type === 'string') return 'text';
  return type === 'number' || type === 'integer' || type === 'boolean' ? type : 'json';
}

function withValue(holder: unknown, [name, ...rest]: readonly string[], value: unknown): unknown {
  if (name === undefined) return value;
  const object = asObject(holder);
  return { ...object, [name]: withValue(Object.hasOwn(object, name) ? object[name] : {}, rest, value) };
}

/** The value that a field shows; nothing if it is optional and empty. */
function valueOf({ field, options, isInOptional }: Slot, typed: string): unknown {
  const { label, type, required } = field;
  const option = (chosen: string): unknown => {
    const found = options.find(({ value }) => asText(value) === chosen);
    if (!found) throw new Error(t('{0} is not one of the options.', label));
    return found.value;
  };
  if (type === 'boolean') return typed === 'true' || (isInOptional ? undefined : false);
  if (type === 'options' || type === 'lines') {
    const list =
      type === 'options'
        ? chosenOptions(typed).map(option)
        : typed.split(/\r?\n/).filter((line) => line.trim());
    // Leaving an emptied list out would bring its default back.
    return list.length > 0 || required || typed !== field.initial ? list : undefined;
  }
  if (!typed.trim()) {
    if (required) throw new Error(t('{0} is required.', label));
    return type === 'text' && field.initial ? '' : undefined;
  }
  if (type === 'text') return typed;
  if (type === 'option') return option(typed);
  if (type !== 'json') return numberOf(field, typed);
  const value = parseJson(typed);
  if (value === undefined) throw new Error(t('{0} must be JSON.', label));
  return value;
}

function numberOf({ label, type }: Field, typed: string): number | bigint {
  const digits = typed.normalize('NFKC').trim().replace(/^\+/, '').replace(/^−/, '-');
  if (/^-?\d+$/.test(digits)) return readNumber(digits);
  if (type === 'integer') throw new Error(t('{0} must be a whole number, like 1200.', label));
  if (!/^-?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i.test(digits))
    throw new Error(t('{0} must be a number, like 1200.5.', label));
  if (!isSafeNumber(digits)) throw new Error(t('{0} has more digits than can be sent exactly.', label));
  return Number(digits);
}
