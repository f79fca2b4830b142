import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Mask, Pieces } from '../../../src/conversation/mask';

const letters = (limits) => fc.string({ unit: fc.constantFrom('a', 'b', '🌏'), ...limits });

test('a text is masked the same, however it is cut into pieces', () => {
  const secrets = letters({ minLength: 4, maxLength: 6 });
  fc.assert(
    fc.property(secrets, fc.array(letters({ maxLength: 5 })), fc.nat(12), (secret, parts, at) => {
      const mask = new Mask(() => undefined);
      mask.add(secret);
      const pieces = new Pieces(mask);
      const cut = [...parts, secret.slice(0, at), secret.slice(at), ...parts];
      const shown = cut.map((piece) => pieces.next('one', piece)).join('') + pieces.rest('one');
      expect(shown).toBe(cut.join('').replaceAll(secret, '••••••••'));
    }),
    { seed: 1, numRuns: 1_000 },
  );
});
