export default load<object>('punycode/punycode.js');
