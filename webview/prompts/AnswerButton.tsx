import type { ComponentChildren, VNode } from 'preact';
import { isSpokenFor } from '../parts/keys';

interface Props {
  readonly enabled: boolean;
  readonly class?: string;
  readonly title?: string;
  readonly onPress: () => void;
  readonly children: ComponentChildren;
}

/** A button that only a single, fresh press sets off. It stays focusable while it is not enabled. */
export function AnswerButton({ enabled, onPress, ...rest }: Props): VNode {
  return (
    <button
      type="button"
      {...rest}
      aria-disabled={!enabled}
      onKeyDown={(event) =>
        event.key !== 'Tab' && (event.repeat || isSpokenFor(event)) && event.preventDefault()
      }
      onClick={(event) => enabled && event.detail <= 1 && onPress()}
    />
  );
}
