// Prints the milliseconds from the start of navigation until a report is ready and painted.
import { pathToFileURL } from "node:url";
import { launchChromium, openReport } from "./chromium.mjs";

const [file] = process.argv.slice(2);
if (!file) {
  console.error("usage: node open-time.mjs FILE");
  process.exit(2);
}

const browser = await launchChromium();
try {
  const page = await browser.newPage();
  await openReport(page, pathToFileURL(file).href);
  // A timer set in a frame callback runs once that frame is laid out and painted.
  const milliseconds = await page.evaluate(() => new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
  }));
  console.log(String(Math.round(milliseconds)));
} finally {
  await browser.close();
}
