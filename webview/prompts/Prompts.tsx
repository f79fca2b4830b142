import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Prompt } from '../../src/conversation/prompts';
import { panel } from '../store';
import { PromptCard } from './PromptCard';

/** Longer than a double click, and than the time it takes to stop a click already under way. */
const ARMING_DELAY = 500;

export const Prompts = (): VNode | null =>
  panel.prompts.value.length > 0 ? <Pending prompts={panel.prompts.value} /> : null;

/** Buttons that have just appeared or moved do nothing, so a click lands only on what was read. */
function Pending({ prompts }: { prompts: readonly Prompt[] }): VNode {
  const area = useRef<HTMLDivElement>(null);
  const [shifts, setShifts] = useState(0);
  const layout = JSON.stringify([
    shifts,
    prompts.map(({ id, question, detail, args, choices, problem }) => [
      id,
      question,
      detail,
      args,
      choices,
      problem,
    ]),
  ]);
  const [armedFor, arm] = useState<string>();
  useLayoutEffect(() => {
    const timer = setTimeout(() => arm(layout), ARMING_DELAY);
    return () => clearTimeout(timer);
  }, [layout]);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setShifts((count) => count + 1));
    for (const element of [area.current, area.current?.nextElementSibling])
      if (element) observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return (
    <div class="prompts" ref={area} style={{ '--cards': prompts.length }}>
      {prompts.map((prompt) => (
        <PromptCard key={prompt.id} prompt={prompt} armed={armedFor === layout} />
      ))}
    </div>
  );
}
