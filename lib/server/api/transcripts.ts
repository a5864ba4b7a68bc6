import { z } from "zod";
import { LIMITS } from "@/lib/domain/limits";
import { ImportReport } from "@/lib/domain/transcript-import";
import { importTranscripts } from "../transcripts/import-transcripts";
import { ByteStream, stable } from "./operation";

export const transcripts = {
  import: stable(
    "POST",
    "/api/transcripts",
    "Add transcripts to the project with the id `project`: by default the latest, and with `new` a new one",
  )
    .route({ inputStructure: "detailed" })
    .meta({ uploadBytes: LIMITS.transcriptUploadBytes })
    .input(
      z.object({
        body: ByteStream,
        query: z
          .object({ project: z.string().optional(), modelOf: z.string().optional() })
          .optional(),
      }),
    )
    .output(ImportReport)
    .handler(({ context, input }) =>
      importTranscripts({ bytes: input.body, ...input.query }, context),
    ),
};
