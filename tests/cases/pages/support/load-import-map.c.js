export { default as scoped } from 'who';
