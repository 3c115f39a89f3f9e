import { randomBytes } from 'node:crypto';

/** The headers of one response. Its policy has a fresh nonce, without which no script or style sheet runs. */
export function securityHeaders() {
  const nonce = `'nonce-${randomBytes(16).toString('base64')}'`;
  const policy = [
    "default-src 'none'",
    `script-src ${nonce} 'strict-dynamic'`,
    `style-src 'self' ${nonce}`,
    // Meters and charts are sized by attribute, and a nonce cannot go on one.
    "style-src-attr 'unsafe-inline'",
    "img-src 'self'",
    "font-src 'self'",
    "connect-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ];
  return {
    'content-security-policy': policy.join('; '),
    'cross-origin-opener-policy': 'same-origin',
    // With `no-referrer`, browsers would send `Origin: null`, which the cross-site check refuses.
    'referrer-policy': 'same-origin',
    'x-content-type-options': 'nosniff',
  };
}
