import type { AnyRouter } from "@orpc/server";
import { z } from "zod";
import { Json, JsonObject } from "@/lib/domain/json";
import { ByteStream, operation, STABLE } from "./operation";

const ABOUT =
  'The operations that scripts may rely on. A failure has status 400 or above, and the body `{"error": MESSAGE}`.';

/** JSON Schemas for the `z.custom` types, which the converter cannot describe by itself. */
const CUSTOM_SCHEMAS = new Map<object, object>([
  [ByteStream.def, { type: "string", contentMediaType: "*/*" }],
  [Json.def, {}],
  [JsonObject.def, { type: "object" }],
]);

/** The operation that describes the stable ones among these. */
export function describing(router: AnyRouter) {
  return operation
    .route({ method: "GET", path: "/api/openapi.json" })
    .output(z.looseObject({ openapi: z.string() }))
    .handler(async () => {
      const { OpenAPIGenerator } = await import("@orpc/openapi");
      const { ZodToJsonSchemaConverter } = await import("@orpc/zod/zod4");
      const converter = new ZodToJsonSchemaConverter({
        interceptors: [
          ({ schema, next }) => {
            const described = CUSTOM_SCHEMAS.get(schema._zod.def);
            return described ? [true, described] : next();
          },
        ],
      });
      const document = await new OpenAPIGenerator({ schemaConverters: [converter] }).generate(
        router,
        {
          info: { title: "Whetstone", version: "1", description: ABOUT },
          filter: ({ contract }) => contract["~orpc"].route.tags === STABLE,
          security: [{}, { accessToken: [] }],
          components: {
            securitySchemes: { accessToken: { type: "http", scheme: "bearer" } },
          },
        },
      );
      return { ...document };
    });
}
