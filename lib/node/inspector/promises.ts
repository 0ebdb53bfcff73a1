import inspector from '../inspector.ts';

export default { ...inspector };
