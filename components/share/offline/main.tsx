import { parseJsonOrThrow } from "@/lib/utils/json";
import "@/app/globals.css";
import "./fonts.css";
import { createRoot } from "react-dom/client";
import { conversationIn } from "@/lib/trace/run-file";
import { unfurl } from "@/lib/trace/share/unfurl";
import { OfflineRun } from "./offline-run";

const conversation = conversationIn(
  parseJsonOrThrow(document.getElementById("whetstone-run")?.textContent ?? ""),
);
document.title = `${unfurl(conversation.runs).title} · Whetstone`;
const place = document.getElementById("viewer");
if (place) createRoot(place).render(<OfflineRun conversation={conversation} />);
