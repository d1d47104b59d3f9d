/** Installs the browsers, fonts and database that tests need where apt can, and otherwise says what is missing. */
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { findChromeDriver, findChromium, findFirefox, findWebKit } from './browsers.mjs';
import { ScriptError, output, run, which } from './process.mjs';

/** @typedef {{ present: () => unknown, apt: string[], remedy: string }} Need */

/** Only Linux may lack fonts for Urdu and Chinese, and only there is fontconfig asked. */
function hasFonts() {
  return process.platform !== 'linux' || ['ur', 'zh-cn'].every((language) => output('fc-list', [`:lang=${language}`]));
}

/** The folder of PostgreSQL's programs, which Debian keeps off the PATH. */
export function findPostgres() {
  const [debian, onPath] = ['/usr/lib/postgresql', which('initdb')];
  const folders = existsSync(debian) ? readdirSync(debian).map((version) => join(debian, version, 'bin')) : [];
  return onPath ? dirname(realpathSync(onPath)) : folders.find((folder) => existsSync(join(folder, 'initdb')));
}

/** @satisfies {Record<string, Need>} */
const NEEDS = {
  chromium: {
    present: findChromium,
    apt: ['chromium'],
    remedy: 'Install Chromium or Chrome, or set CHROMIUM_BIN to its path.',
  },
  chromedriver: {
    present: findChromeDriver,
    apt: ['chromium-driver'],
    remedy: "Install the ChromeDriver of your browser's version, or set CHROMEDRIVER to its path.",
  },
  firefox: { present: findFirefox, apt: ['firefox-esr'], remedy: 'Install Firefox, or set FIREFOX_BIN to its path.' },
  webkit: {
    present: findWebKit,
    apt: ['webkit2gtk-driver', 'xvfb', 'xauth'],
    remedy: "Install WebKitGTK's WebDriver and Xvfb. They run on Linux only.",
  },
  postgres: { present: findPostgres, apt: ['postgresql'], remedy: 'Install PostgreSQL, with initdb on PATH.' },
  arm: {
    present: () => which('qemu-aarch64') && existsSync('/usr/aarch64-linux-gnu/lib/crt1.o'),
    apt: ['qemu-user', 'gcc-aarch64-linux-gnu', 'libc6-dev-arm64-cross'],
    remedy: 'Install qemu-user and a C toolchain for aarch64-linux-gnu. They run on Linux only.',
  },
  fonts: {
    present: hasFonts,
    apt: ['fontconfig', 'fonts-liberation', 'fonts-noto-core', 'fonts-noto-cjk'],
    remedy: 'Install fonts for Latin, Arabic and Chinese script, such as Noto.',
  },
};

/** @param {string[]} packages */
function aptInstall(packages) {
  const isRoot = process.getuid?.() === 0;
  if (!which('apt-get') || (!isRoot && output('sudo', ['--non-interactive', 'true']) === undefined)) return;
  console.error(`Installing ${packages.join(', ')} with apt-get.`);
  for (const args of [['update'], ['install', '--yes', '--no-install-recommends', ...packages]]) {
    const command = ['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', ...args];
    run(isRoot ? 'env' : 'sudo', command, { stdio: ['ignore', 'ignore', 2] });
  }
}

/** @param {(keyof typeof NEEDS)[]} names */
export function ensureSystem(names) {
  const missing = () => names.map((name) => NEEDS[name]).filter((need) => !need.present());
  const packages = missing().flatMap((need) => need.apt);
  if (packages.length === 0) return;
  try {
    aptInstall(packages);
  } catch (error) {
    console.error(/** @type {Error} */ (error).message);
  }
  const remedies = missing().map((need) => `\n  ${need.remedy}`);
  if (remedies.length > 0) {
    throw new ScriptError(
      `The tests need more than this machine has.${remedies.join('')}\nOn Debian: sudo apt-get install ${packages.join(' ')}`,
    );
  }
}
