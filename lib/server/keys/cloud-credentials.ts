import type { defaultProvider } from "@aws-sdk/credential-provider-node";
import type { GoogleAuth } from "google-auth-library";
import type { Provider } from "@/lib/domain/model";
import { PROVIDERS } from "@/lib/models/providers";
import type { Credentials } from "@/lib/models/remote/connection";
import { messageOf } from "@/lib/utils/errors";
import type { Environment } from "../config";
import { awsRegionOf } from "./environment-addresses";

type Sign = NonNullable<Credentials["sign"]>;

/** Captures the region. An S3 bucket may have any name, so `s3` and its like must not pass for one. */
const BEDROCK_ORIGIN =
  /^https:\/\/(?:vpce-[\w-]+\.)?bedrock-runtime(?:-fips)?\.([a-z]{2}(?:-[a-z]+)+-\d)\.(?:vpce\.)?amazonaws\.com$/;
const VERTEX_ORIGIN =
  /^https:\/\/(?:[a-z\d-]+-aiplatform|aiplatform(?:\.(?:us|eu)\.rep)?)\.googleapis\.com$/;
/** These credentials can do far more than ask a model, and a project's author writes the path. */
const MODEL_PATH = /(\/converse-stream|:streamGenerateContent|:streamRawPredict)$/;

// Each library keeps its credentials and renews them, so the process has one of each.
let aws: ReturnType<typeof defaultProvider> | undefined;
let google: GoogleAuth | undefined;

async function signForAws(url: string, body: string, region: string): ReturnType<Sign> {
  const { AwsV4Signer } = await import("aws4fetch");
  aws ??= (await import("@aws-sdk/credential-provider-node")).defaultProvider();
  const found = await aws().catch((error) => {
    throw new Error(
      `No AWS credentials were found. Set AWS_PROFILE, or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or give a Bedrock API key. AWS's SDK said: ${messageOf(error)}`,
    );
  });
  const signer = new AwsV4Signer({
    ...found,
    url,
    body,
    region,
    method: "POST",
    service: "bedrock",
  });
  return Object.fromEntries((await signer.sign()).headers);
}

async function signForGoogle(url: string): ReturnType<Sign> {
  const projectId = url.match(/\/projects\/([^/]+)\//)?.[1];
  if (!projectId) {
    throw new Error(
      `Vertex AI needs a key or a project. Set GOOGLE_CLOUD_PROJECT, or use the base URL ${PROVIDERS.vertex.cloud?.exampleUrl}.`,
    );
  }
  const { GoogleAuth } = (await import("google-auth-library")).default;
  // Given a project, the library does not look for one with `gcloud` or on the metadata server.
  google ??= new GoogleAuth({
    projectId,
    scopes: "https://www.googleapis.com/auth/cloud-platform",
  });
  const headers = await google.getRequestHeaders().catch((error) => {
    throw new Error(
      `No Google Cloud credentials were found. Run \`gcloud auth application-default login\`, or set GOOGLE_APPLICATION_CREDENTIALS. Google's SDK said: ${messageOf(error)}`,
    );
  });
  return Object.fromEntries(headers);
}

/**
 * Signs with the credentials that the cloud's own SDK finds on this machine. They go only to that
 * cloud's model endpoints, and to `usualOrigin`, which the environment may have named.
 */
export function cloudSigner(
  provider: Provider,
  origin: string | undefined,
  usualOrigin: string | undefined,
  environment: Environment,
): Sign | undefined {
  if (!origin || (provider !== "bedrock" && provider !== "vertex")) return undefined;
  const own = origin.match(provider === "bedrock" ? BEDROCK_ORIGIN : VERTEX_ORIGIN);
  if (!own && origin !== usualOrigin) return undefined;
  return async ({ url, body }) => {
    if (!MODEL_PATH.test(new URL(url).pathname)) throw new Error("This is not a model's address.");
    if (provider === "vertex") return signForGoogle(url);
    return signForAws(url, body, own?.[1] ?? awsRegionOf(environment) ?? "us-east-1");
  };
}
