import { t } from '@vscode/l10n';
import type { ComponentChildren, VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import { isChanged, isFieldSecret, shownValue, type AnswerDraft } from '../../src/conversation/answerDraft';
import { chosenOptions, type Field } from '../../src/conversation/prompts';
import { revealed } from '../../src/conversation/text';
import { isEnterPress } from '../parts/keys';
import { TextBox } from './TextBox';

interface Props {
  readonly draft: AnswerDraft;
  readonly change: (change: AnswerDraft) => void;
  readonly onEnter?: () => void;
}

/** A prompt's fields. Every value is text here; the host reads and checks them. */
export const Form = ({ fields, ...props }: Props & { fields: readonly Field[] }): VNode => (
  <>
    {fields.map((field) => (
      <Fold key={field.name} label={field.fold} holdsInput={isChanged(field, props.draft)}>
        <FormField field={field} {...props} />
      </Fold>
    ))}
  </>
);

/** Without a label it does not fold. It cannot close on something that would be sent. */
export function Fold({
  label,
  holdsInput,
  children,
}: {
  label?: string;
  holdsInput: boolean;
  children: ComponentChildren;
}): VNode {
  const [isOpen, setOpen] = useState(holdsInput);
  if (label === undefined) return <>{children}</>;
  const toggle = (event: MouseEvent): void => {
    event.preventDefault();
    setOpen(!isOpen || holdsInput);
  };
  return (
    <details open={isOpen || holdsInput}>
      <summary onClick={toggle}>{label}</summary>
      {(isOpen || holdsInput) && <div>{children}</div>}
    </details>
  );
}

function FormField({ field, draft, change, onEnter }: Props & { field: Field }): VNode {
  const { name, type, required, description, options = [] } = field;
  const id = useId();
  const value = shownValue(field, draft);
  const set = (typed: string): void => change({ values: { ...draft.values, [name]: typed } });
  const label = (
    <span class={required && type !== 'boolean' ? 'required' : undefined}>{revealed(field.label)}</span>
  );
  const hint = description ?? (type === 'lines' ? t('One on each line') : undefined);
  const help = hint && (
    <div id={`${id}-help`} class="muted">
      {revealed(hint)}
    </div>
  );
  const attributes = { id, 'aria-required': required, 'aria-describedby': hint ? `${id}-help` : undefined };
  const onKeyDown = (event: KeyboardEvent): void => void (isEnterPress(event) && onEnter?.());
  const tick = (checked: boolean, onTick: (checked: boolean) => void, text: ComponentChildren): VNode => (
    <label class="tick">
      <input
        type="checkbox"
        checked={checked}
        onKeyDown={onKeyDown}
        onChange={(event) => onTick(event.currentTarget.checked)}
      />
      {text}
    </label>
  );

  if (type === 'boolean') {
    return (
      <div class="field">
        {tick(value === 'true', (checked) => set(String(checked)), label)}
        {help}
      </div>
    );
  }
  if (type === 'options') {
    const chosen = chosenOptions(value);
    const withOption = (option: string, checked: boolean): string[] =>
      options.map((each) => each.value).filter((each) => (each === option ? checked : chosen.includes(each)));
    return (
      <fieldset class="field">
        <legend>{label}</legend>
        {options.map((option) =>
          tick(
            chosen.includes(option.value),
            (checked) => set(JSON.stringify(withOption(option.value, checked))),
            revealed(option.label),
          ),
        )}
        {help}
      </fieldset>
    );
  }
  return (
    <div class="field">
      <label for={id} class={field.fold === undefined ? undefined : 'unseen'}>
        {label}
      </label>
      {type === 'option' ? (
        <select {...attributes} value={value} onChange={(event) => set(event.currentTarget.value)}>
          {[{ value: '', label: '' }, ...options].map((option) => (
            <option value={option.value}>{revealed(option.label)}</option>
          ))}
        </select>
      ) : (
        <TextBox
          value={value}
          isSecret={isFieldSecret(field, draft)}
          lines={type === 'json' || type === 'lines' ? 'many' : 'one'}
          attributes={{ ...attributes, ...(type === 'json' && { class: 'json', placeholder: 'JSON' }) }}
          onInput={set}
          onSwitch={(isSecret) => change({ secrets: { ...draft.secrets, [name]: isSecret } })}
          onEnter={onEnter}
        />
      )}
      {help}
    </div>
  );
}
