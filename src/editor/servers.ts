import { t } from '@vscode/l10n';
import * as v from 'valibot';
import * as vscode from 'vscode';
import { errorText } from '../conversation/text';
import { parseAddress, reynAccess, type Address } from '../net/address';
import type { Access } from '../net/credential';

const Setting = v.looseObject({
  name: v.optional(v.string()),
  url: v.string(),
  protocol: v.optional(v.pipe(v.string(), v.trim(), v.toLowerCase(), v.picklist(['reyn', 'ag-ui']))),
  agent: v.optional(v.pipe(v.string(), v.trim())),
  fingerprint: v.optional(v.string()),
  root: v.optional(v.string()),
  checkOrder: v.optional(v.boolean()),
});

export type Protocol = 'reyn' | 'ag-ui';

export interface Server {
  readonly name: string;
  readonly url: string;
  readonly protocol: Protocol;
  readonly agent: string;
  readonly fingerprint?: string;
  /** The project folder as the server sees it. */
  readonly root?: string;
  readonly checkOrder?: boolean;
  /** We started it, so its address changes each time; this names it instead. */
  readonly started?: 'demo' | 'local';
  /** A credential that came with it, and is in no store yet. */
  readonly access?: Access;
  /** Its address in version 0.1, if the setting still holds a credential that version left there. */
  readonly formerUrl?: string;
}

export const serverId = ({ protocol, started, url }: Server): string => `${protocol} ${started ?? url}`;

const withoutScheme = (url: string): string => url.replace(/^https?:\/\//, '');

export function serverAt(address: Address, protocol: Protocol, name?: string): Server {
  const { url, agent, query } = address;
  const base = protocol === 'reyn' ? url.replace(/\/*(?:\?.*)?$/, '') : url;
  const access: Access = protocol === 'reyn' ? reynAccess(address) : { query };
  return {
    name: name || withoutScheme(base),
    url: base,
    protocol,
    agent: agent ?? 'default',
    access: (access.credential ?? access.query) ? access : undefined,
  };
}

/** The setting has machine scope, so no workspace can supply or replace it. */
const settings = (): unknown[] => [vscode.workspace.getConfiguration('reyn').get('servers', [])].flat();

function readServer(setting: unknown): Server {
  const parsed = v.safeParse(Setting, setting);
  if (!parsed.success)
    throw new Error(`${v.getDotPath(parsed.issues[0]) ?? ''}: ${parsed.issues[0].message}`);
  const { name, url, protocol = 'reyn', agent, fingerprint, root, checkOrder } = parsed.output;
  const address = parseAddress(url);
  const formerUrl =
    protocol === 'ag-ui' && address.withoutToken !== address.url ? address.withoutToken : undefined;
  // A server was named after its address, credential and all.
  const server = serverAt(
    address,
    protocol,
    formerUrl && name === withoutScheme(formerUrl) ? '' : name?.trim(),
  );
  return { ...server, formerUrl, agent: agent || server.agent, fingerprint, root, checkOrder };
}

/** The server of each entry, or why there is none. */
function readSettings(): (Server | Error)[] {
  const all = settings().map((setting) => {
    try {
      return readServer(setting);
    } catch (error) {
      return new Error(errorText(error));
    }
  });
  // Two entries may differ in nothing but their key, and then each keeps its own key and threads.
  return all.map((server, at) => {
    if (server instanceof Error || server.formerUrl === undefined) return server;
    const isTwin = (other: Server | Error): boolean =>
      !(other instanceof Error) &&
      serverId(other) === serverId(server) &&
      other.formerUrl !== server.formerUrl;
    return all.some(isTwin) ? { ...server, url: `${server.url}#${at + 1}` } : server;
  });
}

export function savedServers(onProblem?: (message: string) => void): Server[] {
  return readSettings().flatMap((server, index) => {
    if (!(server instanceof Error)) return server;
    onProblem?.(t('Entry {0} of the setting reyn.servers is skipped: {1}', index + 1, server.message));
    return [];
  });
}

/** Adds a server, or rewrites its entry; other entries and unknown fields stay as they are. */
export async function saveServer(server: Server): Promise<void> {
  if (server.started) return;
  const { name, url, protocol, agent, fingerprint } = server;
  const entry = {
    name,
    url,
    protocol: protocol === 'reyn' ? undefined : protocol,
    agent: agent === 'default' ? undefined : agent,
    fingerprint,
  };
  const all = settings();
  const at = readSettings().findIndex(
    (saved) => !(saved instanceof Error) && serverId(saved) === serverId(server) && saved.name === name,
  );
  all[at < 0 ? all.length : at] = { ...(all[at] as object | undefined), ...entry };
  await vscode.workspace.getConfiguration('reyn').update('servers', all, vscode.ConfigurationTarget.Global);
}
