/**
 * Guesses from a question's or a field's wording whether the answer is a credential. The guess only
 * sets how the answer box starts out; the person can switch it.
 *
 * The rule: the thing asked for must itself be a credential. That is the last word of the phrase
 * after "enter", "paste" or "what is", or of a label such as "API key:".
 */
const CREDENTIAL =
  /(?:^| )(?:pass ?(?:word|phrase|code)|passwd|pwd|secret|credentials?|apikey|pin(?: code| number)?|t?otp(?: code)?|cv[vc]|(?:2 ?fa|mfa|two factor|one time|verification|auth|authentication|authenticator|security|recovery|sms|digit) code|(?:recovery|seed) phrase|token|\S+ key)$/;
/** Keys and tokens that open nothing. */
const ORDINARY =
  /(?:^| )(?:primary|foreign|sort|cache|partition|unique|lookup|config|idempotency|public|object|max|min|next|page|stop|start|end|eos|pad|design|a|the|any) (?:key|token)$/;

const REQUEST =
  /\b(?:(?:re-?)?enter|paste|provide|supply|input|give me|tell me|send me|needs?|requires?|what is|what's)\b|^(?:please )?(?:type|set|choose)\b/i;
/** Where the phrase that names the thing ends. */
const PHRASE_END =
  /[(,]|\b(?:for|of|to|from|in|on|at|with|that|which|you|we|i|so|and|here|below|now|please|again|sent|shown|is|are|was|should|shall|do|does|will|would|can|may|has|have|needed|required)\b/i;

const JAPANESE =
  /(?:パスワード|パスフレーズ|パスコード|シークレット|トークン|(?:API|アクセス|ライセンス|秘密) ?(?:キー|鍵)|暗証番号|PIN(?:コード)?|(?:認証|確認)コード|環境変数 .+ の値) ?(?:を(?:入力|貼|教え|設定|指定)|は?(?:何ですか)?[:：?？]?\s*$)/im;

/** Whether a name such as `apiKey`, `GITHUB_TOKEN` or "Database password" is a credential's. */
export function namesSecret(name: string): boolean {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^\p{L}\d]+/gu, ' ')
    .trim();
  return (CREDENTIAL.test(words) && !ORDINARY.test(words)) || JAPANESE.test(name);
}

export function asksForSecret(question: string): boolean {
  const text = question.slice(0, 2_000);
  return JAPANESE.test(text) || text.split(/[.?!:;\]](?:\s|$)|\n/).some(clauseAsksForSecret);
}

function clauseAsksForSecret(clause: string): boolean {
  const request = REQUEST.exec(clause.trim());
  const object = clause.trim().slice(request ? request.index + request[0].length : 0);
  const [phrase = ''] = object.replace(/\bvalue (?:of|for)\b/i, '').split(PHRASE_END);
  // "Rotate the API key?" is no label.
  const isLabel = !/\s(?:the|an?|this|my)\s/i.test(phrase);
  return (request !== null || isLabel) && namesSecret(phrase);
}
