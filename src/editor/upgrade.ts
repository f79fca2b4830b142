/**
 * Version 0.1 left credentials such as `?key=` in an AG-UI server's address, and named that server's
 * threads, token and saved chat by it. These steps move them under the address without the credential.
 */
import { existsSync } from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import type * as vscode from 'vscode';
import { asString, parseJson } from '../json';
import { parseAddress } from '../net/address';
import { chatKey, SAVED_CHAT, threadFolder } from './chats';
import type { Credentials } from './credentials';
import { savedServers, serverId, type Server } from './servers';

/** The saved server and agent that a chat's key stands for, also if the key is from version 0.1. */
export function serverOfKey(key: string): Server | undefined {
  const [id = '', agent] = [parseJson(key)].flat().map(asString);
  const [, url] = /^ag-ui (.+)/.exec(id) ?? [];
  const saved = savedServers();
  if (url === undefined) {
    const server = saved.find((each) => serverId(each) === id);
    return server && { ...server, agent: agent || server.agent };
  }
  const withAddress = (address: string): Server[] =>
    saved.filter((each) => each.protocol === 'ag-ui' && (each.url === address || each.formerUrl === address));
  const fitting = [...withAddress(url), ...withAddress(parseAddress(url).url)];
  return fitting.find((each) => each.agent === (agent || 'default')) ?? (agent ? undefined : fitting[0]);
}

export async function upgradeSavedChats(state: vscode.Memento): Promise<void> {
  for (const name of state.keys().filter((each) => each.startsWith(`${SAVED_CHAT}["ag-ui `))) {
    const server = serverOfKey(name.slice(SAVED_CHAT.length));
    const current = server && SAVED_CHAT + chatKey(server);
    if (current === undefined || state.get(current) !== undefined) continue;
    await Promise.all([state.update(current, state.get(name)), state.update(name, undefined)]);
  }
}

export async function upgradeServer(
  { url, formerUrl }: Server,
  context: vscode.ExtensionContext,
  credentials: Credentials,
): Promise<void> {
  if (formerUrl === undefined || formerUrl === url) return;
  await credentials.move(formerUrl, url);
  const former = threadFolder(context, formerUrl);
  if (!existsSync(former)) return;
  await cp(former, threadFolder(context, url), { recursive: true, preserveTimestamps: true });
  await rm(former, { recursive: true });
}
