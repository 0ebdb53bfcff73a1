const { X509Certificate, createPublicKey, generateKeyPairSync } = require('node:crypto');

const pem = `-----BEGIN CERTIFICATE-----
MIIB5zCCAY2gAwIBAgIUG2JH/Xj/PFRxqOrV9V2HxEwXy5AwCgYIKoZIzj0EAwIw
KDESMBAGA1UECgwJU2hvcCwgTHRkMRIwEAYDVQQDDAlzaG9wLnRlc3QwHhcNMjcw
MTAyMTk0MzA5WhcNMzYxMjMwMTk0MzA5WjAoMRIwEAYDVQQKDAlTaG9wLCBMdGQx
EjAQBgNVBAMMCXNob3AudGVzdDBZMBMGByqGSM49AgEGCCqGSM49AwEHA0IABFZ6
bXFnVgOwbuGDMb4xZ5TnrbWkJNKP7PgrTJzEupSZ1unqxZ1BAEJ2fwMSHb188dK7
EU8Vg6oAKvMGFdgjgeejgZQwgZEwHQYDVR0OBBYEFBtu7Vh+2oA/7XURHWdWrp3a
JDORMB8GA1UdIwQYMBaAFBtu7Vh+2oA/7XURHWdWrp3aJDORMA8GA1UdEwEB/wQF
MAMBAf8wKQYDVR0RBCIwIIILKi5zaG9wLnRlc3SHBH8AAAGBC2FAc2hvcC50ZXN0
MBMGA1UdJQQMMAoGCCsGAQUFBwMBMAoGCCqGSM49BAMCA0gAMEUCIQCRpi2RYuF/
sGgkx3KnIV8GG6DQPqGJIhCZHYIIiuEhvQIgeyzrXEORHyVvoYnRFxDSJgtIviFv
2BjuYvEfKFSbj8s=
-----END CERTIFICATE-----
`;
const certificate = new X509Certificate(pem);
const stranger = generateKeyPairSync('ec', { namedCurve: 'P-256' });

console.log(certificate, certificate.ca, `${new X509Certificate(certificate.raw)}` === pem);
console.log(['a.shop.test', 'a.b.shop.test'].map((name) => certificate.checkHost(name)));
console.log(certificate.checkHost('a.shop.test', { wildcards: false }));
console.log(
  certificate.checkIP('127.0.0.1'),
  certificate.checkIP('::1'),
  certificate.checkEmail('a@shop.test'),
);
console.log(certificate.verify(createPublicKey(pem)), certificate.verify(stranger.publicKey));
console.log(certificate.checkIssued(certificate), certificate.checkPrivateKey(stranger.privateKey));
for (const misuse of [() => new X509Certificate('nothing'), () => certificate.checkHost('a\0b')]) {
  try {
    misuse();
  } catch (error) {
    console.log(error.code);
  }
}
