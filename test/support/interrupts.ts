import { played } from './aguiChat';
import { pause, started } from './aguiEvents';

/** A chat that waits on the interrupt "i". `payload` gives what the last request answered it with. */
export async function asked(interrupt) {
  const open = await played(started, pause({ id: 'i', reason: 'input', message: 'Well?', ...interrupt }));
  return {
    ...open,
    prompt: () => open.conversation.prompts.get('i'),
    payload: () => open.agent.requests.at(-1).resume?.[0].payload,
  };
}

export const form = (properties, required = []) => ({
  responseSchema: { type: 'object', properties, required },
});

export const labels = (prompt) => prompt.choices.map(({ label }) => label);
