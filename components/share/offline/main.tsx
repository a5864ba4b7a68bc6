import { parseJsonOrThrow } from "@/lib/utils/json";
import "@/app/globals.css";
import "./fonts.css";
import { createRoot } from "react-dom/client";
import type { GateReport } from "@/lib/domain/gate-report";
import type { RunFile } from "@/lib/domain/run-file";
import { conversationIn } from "@/lib/trace/run-file";
import { unfurl } from "@/lib/trace/share/unfurl";
import { OfflineReport } from "./offline-report";
import { OfflineRun } from "./offline-run";

const data = parseJsonOrThrow<RunFile | { report: GateReport; runFile: RunFile }>(
  document.getElementById("whetstone-run")?.textContent ?? "",
);
const report = "report" in data ? data.report : undefined;
const conversation = conversationIn("report" in data ? data.runFile : data);
document.title = `${report?.verdict ?? unfurl(conversation.runs).title} · Whetstone`;
const place = document.getElementById("viewer");
if (place) {
  createRoot(place).render(
    report ? (
      <OfflineReport report={report} runs={conversation} />
    ) : (
      <OfflineRun conversation={conversation} />
    ),
  );
}
