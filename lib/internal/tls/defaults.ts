import { hasOption, option } from '../launch.ts';

const lowestAsked = ['1.0', '1.1', '1.2', '1.3'].find((each) => hasOption(`--tls-min-v${each}`));

/** The properties of `node:tls` that programs may change. */
export const defaults = {
  // Forward secrecy and authenticated encryption come first, and broken ciphers are left out.
  DEFAULT_CIPHERS:
    option('--tls-cipher-list') ??
    `TLS_AES_256_GCM_SHA384 TLS_CHACHA20_POLY1305_SHA256 TLS_AES_128_GCM_SHA256
    ECDHE-RSA-AES128-GCM-SHA256 ECDHE-ECDSA-AES128-GCM-SHA256 ECDHE-RSA-AES256-GCM-SHA384
    ECDHE-ECDSA-AES256-GCM-SHA384 DHE-RSA-AES128-GCM-SHA256 ECDHE-RSA-AES128-SHA256
    DHE-RSA-AES128-SHA256 ECDHE-RSA-AES256-SHA384 DHE-RSA-AES256-SHA384 ECDHE-RSA-AES256-SHA256
    DHE-RSA-AES256-SHA256 HIGH !aNULL !eNULL !EXPORT !DES !RC4 !MD5 !PSK !SRP !CAMELLIA`.replace(
      /\s+/g,
      ':',
    ),
  DEFAULT_ECDH_CURVE: 'auto',
  DEFAULT_MIN_VERSION: `TLSv${lowestAsked ?? '1.2'}`.replace('.0', ''),
  DEFAULT_MAX_VERSION:
    hasOption('--tls-max-v1.2') && !hasOption('--tls-max-v1.3') ? 'TLSv1.2' : 'TLSv1.3',
};
