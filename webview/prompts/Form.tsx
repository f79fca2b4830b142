import type { VNode } from 'preact';
import type { Field } from '../../src/conversation/prompts';
import { revealed } from '../../src/conversation/text';

type Values = Readonly<Record<string, string>>;

/** A prompt's fields. Every value is text here; the host reads and checks them. */
export function Form({
  fields,
  values,
  onChange,
}: {
  fields: readonly Field[];
  values: Values;
  onChange: (values: Values) => void;
}): VNode {
  return (
    <>
      {fields.map((field) => (
        <div key={field.name} class="field">
          <label class={field.type}>
            <span class={field.required ? 'required' : undefined}>{revealed(field.label)}</span>
            {control(field, values[field.name] ?? '', (value) =>
              onChange({ ...values, [field.name]: value }),
            )}
          </label>
          {field.description && <div class="muted">{revealed(field.description)}</div>}
        </div>
      ))}
    </>
  );
}

function control(
  { type, options = [], required }: Field,
  value: string,
  set: (value: string) => void,
): VNode {
  if (type === 'boolean')
    return (
      <input
        type="checkbox"
        checked={value === 'true'}
        onChange={(event) => set(String(event.currentTarget.checked))}
      />
    );
  const shared = {
    value,
    'aria-required': required,
    onInput: (event: { currentTarget: { value: string } }) => set(event.currentTarget.value),
  };
  if (type === 'json') return <textarea {...shared} rows={2} placeholder="JSON" />;
  if (type === 'secret') return <input {...shared} type="password" autocomplete="off" />;
  if (type !== 'option')
    return <input {...shared} type="text" inputMode={type === 'text' ? 'text' : 'decimal'} />;
  return (
    <select {...shared}>
      {['', ...options].map((option) => (
        <option value={option}>{revealed(option)}</option>
      ))}
    </select>
  );
}
