import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { errorText } from '../conversation/text';
import { parseAddress, type Address } from '../net/address';
import { httpClient } from '../net/http';
import { networkProblem } from '../net/problems';
import { looksLikeReyn } from '../reyn/discovery';
import { approveCertificate } from './certificates';
import { pick, showError } from './dialogs';
import { safeLabel } from './safeText';
import { savedServers, saveServer, serverAt, type Protocol, type Server } from './servers';

/** A saved server by name, or a new one by address, which is then saved. Asks when `given` is absent. */
export async function chooseServer(given: string | undefined): Promise<Server | undefined> {
  const saved = savedServers(showError);
  const chosen = given ?? (await pickOrType(saved));
  if (typeof chosen !== 'string') return chosen;
  const named = saved.find(({ name }) => name.toLowerCase() === chosen.trim().toLowerCase());
  if (named) return named;
  if (!/[.:/：]|localhost|^\s*\d+\s*$/i.test(chosen))
    throw new Error(
      t('No saved server is named "{0}". Give its name, or an address like localhost:8080.', chosen),
    );

  const address = parseAddress(chosen);
  const known = saved.find(({ url, protocol }) => url === serverAt(address, protocol).url);
  if (known)
    return {
      ...known,
      agent: address.agent ?? known.agent,
      access: serverAt(address, known.protocol).access ?? known.access,
    };
  const server = await identify(address, undefined);
  // Writing a setting is slow, and connecting need not wait for it.
  if (server) saveServer(server).catch(showError);
  return server;
}

interface Item extends vscode.QuickPickItem {
  readonly value: Server | string;
}

function pickOrType(saved: readonly Server[]): Promise<Server | string | undefined> {
  const picker = vscode.window.createQuickPick<Item>();
  const items = saved.map((value): Item => ({
    label: safeLabel(value.name),
    description: safeLabel(`${value.url} · ${value.protocol}`),
    value,
  }));
  picker.title = t('Connect to an agent');
  picker.placeholder = t('Pick a server, type an address, or paste the line that reyn web prints');
  picker.ignoreFocusOut = true;
  picker.items = items;
  picker.onDidChangeValue((typed) => {
    const isName = saved.some(({ name }) => name.toLowerCase().includes(typed.trim().toLowerCase()));
    picker.items =
      !typed.trim() || (isName && !/[:/]/.test(typed))
        ? items
        : [{ label: describe(typed), value: typed, alwaysShow: true }];
  });
  return new Promise<Server | string | undefined>((resolve) => {
    // A paste and Enter can outrun the new list, so typed text is read from the field itself.
    picker.onDidAccept(() => {
      const value = picker.selectedItems[0]?.value;
      if (typeof value === 'object' || picker.value.trim())
        resolve(typeof value === 'object' ? value : picker.value);
    });
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  }).finally(() => void picker.dispose());
}

function describe(typed: string): string {
  try {
    return `$(plug) ${safeLabel(t('Connect to {0}', parseAddress(typed).url))}`;
  } catch (error) {
    return `$(warning) ${errorText(error)}`;
  }
}

/** Finds out which protocol a new address speaks, and asks when it cannot tell. No token is sent. */
async function identify(address: Address, fingerprint: string | undefined): Promise<Server | undefined> {
  const asReyn = { ...serverAt(address, 'reyn'), fingerprint };
  let title = t('Which protocol does {0} speak?', address.url);
  try {
    if (address.isReyn || (await looksLikeReyn(httpClient({ url: asReyn.url, fingerprint })))) return asReyn;
  } catch (error) {
    const problem = networkProblem(address.url, error);
    if (problem.fingerprint) {
      return (await approveCertificate(address.url, problem.fingerprint, fingerprint))
        ? identify(address, problem.fingerprint)
        : undefined;
    }
    title = t('Cannot reach {0}. Start the server; which protocol will it speak?', address.url);
  }
  const protocol = await pick<Protocol>(title, [
    { label: 'Reyn', description: t('the base address of reyn web'), value: 'reyn' },
    { label: 'AG-UI', description: t("a standard agent's run endpoint"), value: 'ag-ui' },
  ]);
  return protocol && { ...serverAt(address, protocol), fingerprint };
}
