/** The certificates that the npm command trusts. By itself, Node ignores the system's. */

import fs from 'node:fs';
import tls from 'node:tls';

/** Where Linux distributions, the BSDs and macOS keep their certificates. */
const SYSTEM_BUNDLES = ['/etc/ssl/certs/ca-certificates.crt', '/etc/pki/tls/certs/ca-bundle.crt', '/etc/ssl/cert.pem'];

let trusted: tls.SecureContext | undefined;

/** Node's own certificates and the system's. */
export function trustedCertificates(): tls.SecureContext {
  if (!trusted) {
    const { SSL_CERT_FILE, NODE_EXTRA_CA_CERTS } = process.env;
    const files = [SSL_CERT_FILE ?? SYSTEM_BUNDLES.find((file) => fs.existsSync(file)), NODE_EXTRA_CA_CERTS];
    const fromFiles = files.flatMap((file) => (file && fs.existsSync(file) ? [fs.readFileSync(file, 'utf8')] : []));
    // Node 22.15 and later can read the stores of Windows and macOS.
    const fromStore = (tls as { getCACertificates?: (kind: string) => string[] }).getCACertificates?.('system') ?? [];
    trusted = tls.createSecureContext({ ca: [...tls.rootCertificates, ...fromStore, ...fromFiles] });
  }
  return trusted;
}
