/** The build copies the library itself into this folder, so that installing Askbook brings no other package. */
export * from 'undici';
