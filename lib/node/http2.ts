import { unsupportedFunctions } from '../internal/unsupported.ts';

const HEADERS = `:status :method :authority :scheme :path :protocol accept-encoding accept-language
  accept-ranges accept access-control-allow-credentials access-control-allow-headers
  access-control-allow-methods access-control-allow-origin access-control-expose-headers
  access-control-request-headers access-control-request-method age authorization cache-control
  connection content-disposition content-encoding content-length content-type cookie date etag
  forwarded host if-modified-since if-none-match if-range last-modified link location range
  referer server set-cookie strict-transport-security transfer-encoding te
  upgrade-insecure-requests upgrade user-agent vary x-content-type-options x-frame-options
  keep-alive proxy-connection x-xss-protection alt-svc content-security-policy early-data
  expect-ct origin purpose timing-allow-origin x-forwarded-for priority accept-charset
  access-control-max-age allow content-language content-location content-md5 content-range dnt
  expect expires from if-match if-unmodified-since max-forwards prefer proxy-authenticate
  proxy-authorization refresh retry-after trailer tk via warning www-authenticate http2-settings`;
const METHODS = 'CONNECT DELETE GET HEAD OPTIONS PATCH POST PUT TRACE';
// In the order of their codes, from zero.
const ERRORS = `NO_ERROR PROTOCOL_ERROR INTERNAL_ERROR FLOW_CONTROL_ERROR SETTINGS_TIMEOUT STREAM_CLOSED
  FRAME_SIZE_ERROR REFUSED_STREAM CANCEL COMPRESSION_ERROR CONNECT_ERROR ENHANCE_YOUR_CALM
  INADEQUATE_SECURITY HTTP_1_1_REQUIRED`;

function named(prefix: string, words: string, value: (word: string, index: number) => unknown) {
  const nameOf = (word: string) => word.replace(':', '').replaceAll('-', '_').toUpperCase();
  return words.split(/\s+/).map((word, index) => [prefix + nameOf(word), value(word, index)]);
}

export default {
  ...unsupportedFunctions(
    'http2',
    `connect createServer createSecureServer getDefaultSettings getPackedSettings
    getUnpackedSettings performServerHandshake Http2ServerRequest Http2ServerResponse`,
  ),
  // Packages read these while they load.
  constants: Object.fromEntries([
    ...named('HTTP2_HEADER_', HEADERS, String),
    ...named('HTTP2_METHOD_', METHODS, String),
    ...named('NGHTTP2_', ERRORS, (_, code) => code),
  ]),
  sensitiveHeaders: Symbol('sensitiveHeaders'),
};
