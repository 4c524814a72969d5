/** Retakes docs/images/editor.png from the built product: `npx tsx test/browser/screenshot.ts`. */
import { chromium, expect } from "@playwright/test";
import { startServer } from "../support/server.ts";
import { launchOptions } from "./chromium.ts";
import { centreOf, Person } from "./person.ts";

const password = "only-for-the-screenshot";
const server = await startServer({ env: { MILLRACE_ADMIN_PASSWORD: password } });
const browser = await chromium.launch(launchOptions);
try {
  const admin = await Person.open(browser, server.url, { deviceScaleFactor: 2 });
  await admin.logIn("admin", password);
  await admin.addUser("Colleague", "colleague", password);
  await admin.openExample();
  await admin.run("Model flights");
  await admin.openJob("Model flights");
  await admin.component("Summarise").click();
  await admin.button("Sample", await admin.tab("Sample")).click();
  await admin.page.getByRole("table", { name: "Rows" }).waitFor();

  const colleague = await Person.open(browser, server.url);
  await colleague.logIn("colleague", password);
  await colleague.page.goto(admin.page.url());
  await colleague.component("Add airport").click();
  const { x, y } = await centreOf(colleague.component("Measures"));
  await colleague.page.mouse.move(x - 50, y + 100);
  await expect(admin.page.getByLabel("Cursor of Colleague")).toBeInViewport();
  await expect
    .poll(async () => (await centreOf(admin.page.getByLabel("Cursor of Colleague"))).y)
    .toBeGreaterThan(y + 95);
  await admin.page.mouse.move(0, 0);
  await admin.page.screenshot({ path: "docs/images/editor.png" });
} finally {
  await browser.close();
  await server.kill();
}
