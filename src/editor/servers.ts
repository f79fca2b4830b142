import { t } from '@vscode/l10n';
import * as v from 'valibot';
import * as vscode from 'vscode';
import { errorText } from '../conversation/text';
import { parseAddress, type Address } from '../net/address';
import type { Credential } from '../net/credential';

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
  /** A token that came with it, and is in no store yet. */
  readonly credential?: Credential;
}

export const serverId = ({ protocol, started, url }: Server): string => `${protocol} ${started ?? url}`;

export function serverAt({ url, agent, token }: Address, protocol: Protocol, name?: string): Server {
  const base = protocol === 'reyn' ? url.replace(/\/*(?:\?.*)?$/, '') : url;
  const credential = token === undefined ? undefined : { header: 'Authorization', value: `Bearer ${token}` };
  return {
    name: name || base.replace(/^https?:\/\//, ''),
    url: base,
    protocol,
    agent: agent ?? 'default',
    credential,
  };
}

/** The setting has machine scope, so no workspace can supply or replace it. */
const settings = (): unknown[] => [vscode.workspace.getConfiguration('reyn').get('servers', [])].flat();

function readServer(setting: unknown): Server {
  const parsed = v.safeParse(Setting, setting);
  if (!parsed.success)
    throw new Error(`${v.getDotPath(parsed.issues[0]) ?? ''}: ${parsed.issues[0].message}`);
  const { name, url, protocol = 'reyn', agent, fingerprint, root, checkOrder } = parsed.output;
  const server = serverAt(parseAddress(url), protocol, name?.trim());
  return { ...server, agent: agent || server.agent, fingerprint, root, checkOrder };
}

export function savedServers(onProblem?: (message: string) => void): Server[] {
  return settings().flatMap((setting, index) => {
    try {
      return readServer(setting);
    } catch (error) {
      onProblem?.(t('Entry {0} of the setting reyn.servers is skipped: {1}', index + 1, errorText(error)));
      return [];
    }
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
  const at = all.findIndex((setting) => {
    try {
      const saved = readServer(setting);
      return serverId(saved) === serverId(server) && saved.name === name;
    } catch {
      return false;
    }
  });
  all[at < 0 ? all.length : at] = { ...(all[at] as object | undefined), ...entry };
  await vscode.workspace.getConfiguration('reyn').update('servers', all, vscode.ConfigurationTarget.Global);
}
