import { t } from '@vscode/l10n';
import * as http from 'node:http';
import * as https from 'node:https';
import type { Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import { writeJson } from '../json';
import { bareFingerprint, socketPathOf } from './address';
import type { Credential } from './credential';
import { eventReader, MAX_EVENT_LENGTH, type EventHandlers } from './eventStream';

const CONNECT_TIMEOUT = 10_000;
const KEEP_ALIVE_DELAY = 15_000;

export interface Endpoint {
  readonly url: string;
  credential?: Credential;
  fingerprint?: string;
}

export interface Call {
  /** Appended to the endpoint's URL. */
  readonly path: string;
  /** Sent as JSON in a POST; without one the call is a GET. */
  readonly body?: object;
  readonly signal: AbortSignal;
}

export interface Reply {
  readonly status: number;
  readonly contentType: string;
  readonly body: Buffer;
  readonly location?: string;
}

/** What the protocols need of a network. Redirects are returned, never followed. */
export interface Http {
  readonly url: string;
  fetch(call: Call): Promise<Reply>;
  /** Resolves with nothing when the stream ends, or with the reply if it was not a stream. */
  stream(call: Call, handlers: EventHandlers): Promise<Reply | undefined>;
}

export class NetError extends Error {
  constructor(
    message: string,
    /** The request may have reached the server. */
    readonly sent: boolean,
    /** The certificate that was not trusted. */
    readonly fingerprint?: string,
  ) {
    super(message);
  }
}

export function httpClient(endpoint: Endpoint): Http {
  return {
    url: endpoint.url,
    fetch: async (call) => readReply(await send(endpoint, call, 'application/json')),
    async stream(call, handlers) {
      const response = await send(endpoint, call, 'text/event-stream');
      const isStream =
        response.statusCode === 200 && /^text\/event-stream/i.test(response.headers['content-type'] ?? '');
      if (!isStream) return readReply(response);
      response.setEncoding('utf8').on('data', eventReader(handlers));
      // A broken stream ends as a closed one does; 'close' follows either way.
      response.on('error', () => undefined);
      return new Promise((resolve) => response.on('close', () => resolve(undefined)));
    },
  };
}

async function send(endpoint: Endpoint, call: Call, accept: string): Promise<http.IncomingMessage> {
  try {
    return await attempt(endpoint, call, accept);
  } catch (error) {
    if (!(error instanceof UntrustedError)) throw error;
    // No certificate has this pin, so the attempt sends nothing and fails with the fingerprint.
    return attempt({ url: endpoint.url, fingerprint: 'none' }, call, accept);
  }
}

/** The path goes under the base's own, with or without a trailing slash, and both queries stay. */
function targetOf(base: string, path: string): URL {
  const url = new URL(base);
  if (!path) return url;
  const target = new URL(url.origin + url.pathname.replace(/\/+$/, '') + path);
  for (const [name, value] of url.searchParams) target.searchParams.append(name, value);
  return target;
}

class UntrustedError extends Error {}

function attempt(
  { url, credential, fingerprint }: Endpoint,
  call: Call,
  accept: string,
): Promise<http.IncomingMessage> {
  const socketPath = socketPathOf(url);
  const target = targetOf(socketPath ? 'http://localhost' : url, call.path);
  const secure = target.protocol === 'https:';
  const pin = secure && fingerprint ? bareFingerprint(fingerprint) : undefined;
  const body = call.body && writeJson(call.body);
  const client = secure ? https : http;

  return new Promise((resolve, reject) => {
    let sent = false;
    const request = client.request(target, {
      method: body ? 'POST' : 'GET',
      socketPath,
      signal: call.signal,
      // A socket of its own: a pooled one that died idle would turn a sure send into an unsure one.
      agent: new client.Agent(),
      // VS Code swaps that agent for one that resumes TLS sessions, which present no certificate.
      ...(pin !== undefined && { rejectUnauthorized: false, session: undefined }),
      headers: {
        Accept: accept,
        ...(body && { 'Content-Type': 'application/json' }),
        ...(credential && { [credential.header]: credential.value }),
      },
    });
    const timer = setTimeout(
      () => request.destroy(new Error(t('the connection timed out'))),
      CONNECT_TIMEOUT,
    );

    // Nothing is written, the token included, until the peer has been checked.
    const write = (socket: Socket): void => {
      clearTimeout(timer);
      const presented =
        socket instanceof TLSSocket
          ? (socket.getPeerCertificate().fingerprint256 as string | undefined)
          : undefined;
      if (pin !== undefined && (!presented || bareFingerprint(presented) !== pin)) {
        request.destroy(new NetError(t('its certificate is not trusted'), false, presented));
        return;
      }
      socket.setKeepAlive(true, KEEP_ALIVE_DELAY);
      sent = true;
      request.end(body);
    };
    request.on('socket', (socket) => {
      const shaking = socket instanceof TLSSocket && !socket.getFinished();
      if (socket.connecting || shaking)
        socket.once(secure ? 'secureConnect' : 'connect', () => write(socket));
      else write(socket);
    });
    request.on('response', resolve);
    request.on('error', (error: NodeJS.ErrnoException) => {
      clearTimeout(timer);
      if (error instanceof NetError) reject(error);
      else if (!sent && pin === undefined && /CERT|UNABLE_TO_VERIFY/.test(error.code ?? ''))
        reject(new UntrustedError());
      else reject(new NetError(error.code ?? error.message, sent));
    });
  });
}

async function readReply(response: http.IncomingMessage): Promise<Reply> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    length += chunk.length;
    if (length > MAX_EVENT_LENGTH) throw new NetError(t('the reply is larger than 64 MiB'), true);
    chunks.push(chunk);
  }
  const { location, 'content-type': contentType = '' } = response.headers;
  return { status: response.statusCode ?? 0, contentType, location, body: Buffer.concat(chunks) };
}
