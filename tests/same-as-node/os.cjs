const os = require('node:os');

for (const fact of [
  'arch',
  'endianness',
  'homedir',
  'hostname',
  'machine',
  'platform',
  'release',
  'tmpdir',
  'totalmem',
  'type',
  'version',
  'userInfo',
  'getPriority',
  'availableParallelism',
]) {
  console.log(fact, os[fact]());
}
console.log(
  os.constants,
  os.networkInterfaces().lo,
  os.cpus().map(({ model }) => model),
);
try {
  os.getPriority(2 ** 31 - 1);
} catch (error) {
  console.log(error.name, error.code, error.message, error.info.code);
}
