// Bytes that are put back on a stream with an encoding come out as text if they are read whole.
const { Readable } = require('node:stream');

const withBytes = () => {
  const stream = new Readable({ read() {}, encoding: 'utf8' });
  stream.unshift(Buffer.from('abc'));
  return stream;
};
console.log(withBytes().read(), withBytes().read(2));
withBytes().on('data', console.log);
