import { ExportPlayerResponseSchema, type JsonObject, toJson } from "@turnhall/sdk";
import { client } from "../api/client";
import { saveFile } from "../ui/saveFile";

/** Saves all that is stored about the player as one JSON file. */
export async function downloadData(): Promise<void> {
  const data: JsonObject = {};
  let pageToken = "";
  do {
    const page = await client.community.exportPlayer({ pageToken });
    pageToken = page.nextPageToken;
    const parts = toJson(ExportPlayerResponseSchema, { ...page, nextPageToken: "" }) as JsonObject;
    for (const [name, part] of Object.entries(parts)) {
      const earlier = data[name];
      if (Array.isArray(earlier) && Array.isArray(part)) data[name] = earlier.concat(part);
      else data[name] = part;
    }
  } while (pageToken);
  saveFile({ text: JSON.stringify(data, null, 2), mediaType: "application/json", fileName: "turnhall-data.json" });
}
