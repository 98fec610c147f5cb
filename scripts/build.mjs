// Builds the package. npm runs this after an install in a clone, and before it makes a tarball.
import { ensurePackage, ensureSite } from "./lib/outputs.mjs";

// Only a tarball needs the site. To install from git, npm installs in a clone with this second
// variable set, and then packs that clone.
const { npm_command: command = "", _PACOTE_NO_PREPARE_: fromGit } = process.env;

await ensurePackage();
if (["pack", "publish"].includes(command) || fromGit) await ensureSite();
