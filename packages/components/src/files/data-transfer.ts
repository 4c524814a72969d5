import { pipeline, type Readable } from "node:stream";
import { createGzip } from "node:zlib";
import { locationLabel, urlWithin, withZip } from "@millrace/connectors";
import { defineStep, PropertyError } from "@millrace/engine";
import { countOf, UserError } from "@millrace/model";
import { step } from "../shared/ports.ts";
import { sourceAccess, targetAccess, transferProperties } from "./data-transfer-properties.ts";
import { assertPlace } from "./places.ts";

export const dataTransfer = defineStep({
  type: "data-transfer-object",
  label: "Data Transfer",
  group: "Load",
  icon: "arrow-right-left",
  help: "Copies a file from one place to another, and can unpack a zip or gzip it on the way. It replaces a file of the same name.",
  ...step,
  properties: transferProperties,

  moves: ({ sourceUrl3 = "", targetUrl2 = "", targetObjectName }) => ({
    from: { kind: "file", name: sourceUrl3 },
    to: { kind: "file", name: targetObjectName ? urlWithin(targetUrl2, targetObjectName) : targetUrl2 },
  }),

  async plan({ properties, files, outside }) {
    const { sourceUrl3: sourceUrl, targetUrl2: folder, unpackZipFile, gzipData } = properties;
    const givenName = properties.targetObjectName.trim().replace(/^\/+/, "");
    await assertPlace(properties.sourceType, sourceUrl, "sourceUrl3");
    await assertPlace(properties.targetType, folder, "targetUrl2");
    if (leadsUpward(givenName)) {
      throw new PropertyError(`"${givenName}" leads outside the target folder.`, { property: "targetObjectName" });
    }

    return {
      async run({ signal, beforeWrite }) {
        const source = await files.stat(sourceUrl, { ...(await sourceAccess(properties, outside)), signal });
        if (!source) throw new UserError(`There is no file ${locationLabel(sourceUrl)}.`);
        const access = { ...(await targetAccess(properties, outside)), signal };

        /** One file takes the given name. Several keep their own, in a folder of that name. */
        async function copy(all: readonly { name: string; open(): Readable }[]): Promise<string> {
          const urls: string[] = [];
          for (const file of all) {
            const ownName = gzipData ? `${file.name}.gz` : file.name;
            const isRenamed = givenName && all.length === 1 && !givenName.endsWith("/");
            const url = urlWithin(folder, isRenamed ? givenName : givenName ? urlWithin(givenName, ownName) : ownName);
            // A failure reaches the write through the last stream.
            await files.write(url, gzipData ? pipeline(file.open(), createGzip(), () => {}) : file.open(), access);
            urls.push(locationLabel(url));
          }
          if (urls.length === 1) return `${urls[0]}`;
          return `${countOf(urls.length, "file")} in ${locationLabel(urlWithin(folder, givenName))}`;
        }

        const isStandIn = /^(S3|Azure|Google)/.test(properties.targetType) && !(await files.isInBucket(folder));
        const note = isStandIn ? " A folder stands in for that bucket." : "";
        await beforeWrite();
        if (unpackZipFile) return { message: `Unpacked ${source.url} to ${await withZip(source, copy)}.${note}` };
        const name = source.url.slice(source.url.lastIndexOf("/") + 1);
        if (!givenName && (!name || leadsUpward(name)))
          throw new UserError("The source has no name. Give a Target Name.");
        return { message: `Copied ${source.url} to ${await copy([{ name, open: source.open }])}.${note}` };
      },
    };
  },
});

function leadsUpward(name: string): boolean {
  return name.split(/[/\\]/).includes("..");
}
