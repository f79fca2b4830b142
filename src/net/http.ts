import { t } from '@vscode/l10n';
import * as http from 'node:http';
import * as https from 'node:https';
import type { Socket } from 'node:net';
import { TLSSocket } from 'node:tls';
import { writeJson } from '../json';
import { bareFingerprint, socketPathOf } from './address';
import type { Access } from './credential';
import { eventReader, MAX_EVENT_LENGTH, type EventHandlers } from './eventStream';

const CONNECT_TIMEOUT = 10_000;
const KEEP_ALIVE_DELAY = 15_000;
const STREAM = 'text/event-stream';

export interface Endpoint {
  readonly url: string;
  access?: Access;
  /** `access` is new, and stands only if the server takes it. Otherwise `earlier` is used again. */
  trial?: { readonly earlier: Access; settle(works: boolean): Promise<void> };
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
  /** A proxy would not open a tunnel, so the server was sent nothing. */
  readonly isFromProxy?: boolean;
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
  const secure = endpoint.url.startsWith('https:');
  return {
    url: endpoint.url,
    fetch: async (call) => readReply(await send(endpoint, call, 'application/json'), secure),
    async stream(call, handlers) {
      const response = await send(endpoint, call, STREAM);
      const isStream =
        response.statusCode === 200 && /^text\/event-stream/i.test(response.headers['content-type'] ?? '');
      if (!isStream) return readReply(response, secure);
      response.setEncoding('utf8').on('data', eventReader(handlers));
      // A broken stream ends as a closed one does; 'close' follows either way.
      response.on('error', () => undefined);
      return new Promise((resolve) => response.on('close', () => resolve(undefined)));
    },
  };
}

const isRefused = ({ statusCode }: http.IncomingMessage): boolean => statusCode === 401 || statusCode === 403;

async function send(endpoint: Endpoint, call: Call, accept: string): Promise<http.IncomingMessage> {
  const { trial } = endpoint;
  const settle = (works: boolean): void => {
    if (!trial || endpoint.trial !== trial) return;
    Object.assign(endpoint, { trial: undefined, access: works ? endpoint.access : trial.earlier });
    void trial.settle(works);
  };
  const response = await checkedAttempt(endpoint, call, accept);
  if (!trial) return response;
  if (!isRefused(response)) {
    // A plain GET, as for an artifact, may need no token at all.
    if (response.statusCode === 200 && (call.body || accept === STREAM)) settle(true);
    return response;
  }
  // A refused request has done nothing, so it can go again.
  const second = await checkedAttempt({ ...endpoint, access: trial.earlier }, call, accept);
  const [kept, dropped] = isRefused(second) ? [response, second] : [second, response];
  dropped.destroy();
  if (kept === second) settle(false);
  return kept;
}

async function checkedAttempt(endpoint: Endpoint, call: Call, accept: string): Promise<http.IncomingMessage> {
  try {
    return await attempt(endpoint, call, accept);
  } catch (error) {
    if (!(error instanceof UntrustedError)) throw error;
    // No certificate has this pin, so the attempt sends nothing and fails with the fingerprint.
    return attempt({ url: endpoint.url, fingerprint: 'none' }, call, accept);
  }
}

/** The path goes under the base's own, with or without a trailing slash, and both queries stay. */
function targetOf(base: string, path: string, query: string | undefined): URL {
  const url = new URL(base);
  const target = path ? new URL(url.origin + url.pathname.replace(/\/+$/, '') + path) : url;
  const queries = [path && target.search.slice(1), query ?? url.search.slice(1)];
  target.search = queries.filter(Boolean).join('&');
  return target;
}

class UntrustedError extends Error {}

function attempt(
  { url, access: { credential, query } = {}, fingerprint }: Endpoint,
  call: Call,
  accept: string,
): Promise<http.IncomingMessage> {
  const socketPath = socketPathOf(url);
  const target = targetOf(socketPath ? 'http://localhost' : url, call.path, query);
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
      // When a proxy refuses the tunnel, VS Code hands over a socket that only replays the refusal.
      if (secure && !(socket instanceof TLSSocket)) return;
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

async function readReply(response: http.IncomingMessage, secure: boolean): Promise<Reply> {
  const { statusCode: status = 0, socket } = response;
  if (secure && !(socket instanceof TLSSocket)) {
    response.destroy();
    return { status, contentType: '', body: Buffer.alloc(0), isFromProxy: true };
  }
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    length += chunk.length;
    if (length > MAX_EVENT_LENGTH) throw new NetError(t('the reply is larger than 64 MiB'), true);
    chunks.push(chunk);
  }
  const { location, 'content-type': contentType = '' } = response.headers;
  return { status, contentType, location, body: Buffer.concat(chunks) };
}
