import { t } from '@vscode/l10n';
import type { Problem } from '../conversation/status';
import { errorText, oneLine } from '../conversation/text';
import { asObject, asText, parseJson, type JsonObject } from '../json';
import { NetError, type Reply } from './http';

export const replyJson = (reply: Reply): JsonObject => asObject(parseJson(reply.body.toString()));

/** The server's own words for a refusal, with the status. */
export function replyReason(reply: Reply): string {
  const body = replyJson(reply);
  const plainText = reply.contentType.startsWith('text/plain') ? reply.body.toString() : undefined;
  const words = oneLine(
    asText(
      asObject(body.error).message ?? body.error ?? body.reason ?? body.detail ?? body.message ?? plainText,
    ),
    300,
  );
  return words ? `${words} (HTTP ${reply.status})` : `HTTP ${reply.status}`;
}

export function networkProblem(url: string, error: unknown): Problem {
  if (error instanceof NetError && error.fingerprint) {
    const message = t(
      '{0} presents a certificate that is not trusted. Review its fingerprint to connect.',
      url,
    );
    return { kind: 'certificate', message, fingerprint: error.fingerprint };
  }
  return {
    kind: 'unreachable',
    message: t(
      'Cannot reach {0} ({1}). Check that the server is running and the address is right.',
      url,
      errorText(error),
    ),
  };
}

/** The problem in a reply that means the same under every protocol. */
export function replyProblem(url: string, reply: Reply): Problem | undefined {
  if (reply.isFromProxy || reply.status === 407) {
    const message = t(
      'The proxy did not let the request to {0} through: {1}. Check the setting http.proxy, and its sign-in.',
      url,
      replyReason(reply),
    );
    return { kind: 'proxy', message };
  }
  // This can be about the token, but as often about a quota or a firewall.
  if (reply.status === 403) {
    return {
      kind: 'forbidden',
      message: t('{0}, or a proxy on the way, refused the request: {1}.', url, replyReason(reply)),
    };
  }
  if (reply.status === 401) {
    return {
      kind: 'token',
      message: t('{0} needs a valid token: {1}. Enter its current token.', url, replyReason(reply)),
    };
  }
  if (reply.status >= 300 && reply.status < 400) {
    // Its query may hold a credential.
    const target = oneLine(reply.location?.replace(/\?.*/, '?…') ?? '?');
    return {
      kind: 'wrongServer',
      message: t(
        '{0} redirects to {1}. Redirects are not followed; connect to that address if you trust it.',
        url,
        target,
      ),
    };
  }
  return undefined;
}
