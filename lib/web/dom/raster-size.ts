// A module of its own, so that the package loads with the first image.
export { imageDimensionsFromData as rasterSize } from 'image-dimensions';
