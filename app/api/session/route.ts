import { respond } from "@/app/api/respond";

/** Like every route it answers 401 without a session, which is all that a page wants to know. */
export function GET(): Promise<Response> {
  return respond(async () => ({}));
}
