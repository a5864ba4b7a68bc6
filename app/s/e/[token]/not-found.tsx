import type { ReactNode } from "react";
import { Revoked } from "@/components/share/revoked";

export default function NotShared(): ReactNode {
  return <Revoked what="an experiment" />;
}
