import { t } from '@vscode/l10n';
import { confirm } from './dialogs';

/** Shows a certificate's fingerprint for approval, on first use or when it differs from the pinned one. */
export function approveCertificate(
  url: string,
  presented: string,
  pinned: string | undefined,
): Promise<boolean> {
  const question = pinned
    ? t('The certificate of {0} has changed. Trust the new one?', url)
    : t('Trust the certificate of {0}?', url);
  const advice = t(
    'Compare it with the fingerprint that the server printed when it started. Nothing has been sent yet.',
  );
  return confirm(question, `SHA-256 ${presented}\n\n${advice}`, t('Trust'));
}
