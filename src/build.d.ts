// Filled in by scripts/build.js.
declare const CLAWD_VERSION: string;
/** A digest of the sources, which tells a running supervisor from a newer installation. */
declare const CLAWD_BUILD: string;
/** The folder that holds the bundles. */
declare const CLAWD_DIST: string;
