import type { VNode } from 'preact';

export const Icon = ({ name }: { name: string }): VNode => (
  <i class={`codicon codicon-${name}`} aria-hidden="true" />
);

interface Props {
  readonly icon: string;
  readonly label: string;
  readonly onClick: () => void;
}

export const IconButton = ({ icon, label, onClick }: Props): VNode => (
  <button
    type="button"
    class={`icon-button codicon codicon-${icon}`}
    aria-label={label}
    title={label}
    onClick={onClick}
  />
);
