import { respond } from "@/app/api/respond";

export function GET(): Promise<Response> {
  return respond(({ projects }) => projects.list());
}
