/** The system's browsers, and how tests start them. */
import { existsSync } from 'node:fs';
import { which } from './process.mjs';

/** These keep Chromium from calling home, which is slow and noisy on a closed network. */
export const CHROMIUM_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-gpu',
  '--disable-quic',
  '--disable-sync',
  '--no-first-run',
];

/**
 * Chromium reads only the last list of features to disable, so ours must repeat Playwright's.
 * Compare the two when you update Playwright.
 */
const DISABLED_BY_PLAYWRIGHT = `AimEnabled AvoidCorsURLLoaderRestartOnRedirect AvoidUnnecessaryBeforeUnloadCheckSync
  DestroyProfileOnBrowserClose HttpsFirstBalancedModeAutoEnable HttpsUpgrades LensOverlay MediaRouter
  NetworkTimeServiceQuerying OptimizationHints PaintHolding PreconnectToSearch SuppressFullscreenFromUnfocusedView
  TcpPortRandomizationWin ThirdPartyStoragePartitioning`.split(/\s+/);

/** Each test has a window of its own, for which these would start two processes that it never uses. */
const UNUSED_FEATURES = ['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup', 'SpareRendererForSitePerProcess'];

export function findChromium() {
  return (
    process.env.CHROMIUM_BIN ||
    which('chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable') ||
    [
      '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
      'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
    ].find(existsSync)
  );
}

export function findChromeDriver() {
  return process.env.CHROMEDRIVER || which('chromedriver');
}

export function findFirefox() {
  return (
    process.env.FIREFOX_BIN ||
    which('firefox', 'firefox-esr') ||
    ['/Applications/Firefox.app/Contents/MacOS/firefox', 'C:\\Program Files\\Mozilla Firefox\\firefox.exe'].find(
      existsSync,
    )
  );
}

/** WebKitGTK's driver and its browser, if they and a virtual display are installed. */
export function findWebKit() {
  const driver = which('WebKitWebDriver');
  const libraries = ['/usr/lib/x86_64-linux-gnu', '/usr/lib/aarch64-linux-gnu', '/usr/libexec'];
  const browser = libraries.map((folder) => `${folder}/webkit2gtk-4.1/MiniBrowser`).find(existsSync);
  return driver && browser && which('xvfb-run') && which('xauth') ? { driver, browser } : undefined;
}

/** Options for Playwright's `launch` and `launchPersistentContext`. */
export function chromiumOptions() {
  const disabled = `--disable-features=${[...DISABLED_BY_PLAYWRIGHT, ...UNUSED_FEATURES].join(',')}`;
  return { executablePath: findChromium(), args: [...CHROMIUM_FLAGS, disabled] };
}
