import { useEffect, useEffectEvent, useState, useSyncExternalStore } from "react";
import { noteStatus } from "@/components/api/session";
import { parseJsonOrThrow } from "@/lib/utils/json";

/** `gone`: the run was deleted, or its link revoked. */
export type Connection = "fine" | "reconnecting" | "signed-out" | "gone";

type Stream<Message> = {
  /** Identifies the stream. Without it, no stream is opened. */
  key: string | undefined;
  /** Called for each connection, so that a reconnection resumes after the last event. */
  url: () => string;
  /** Returns true for the last message, so that the end of the stream is not treated as a lost connection. */
  onMessage: (message: Message, key: string) => boolean;
};

const RECONNECT_MS = 1000;

function onVisibilityChange(notify: () => void): () => void {
  document.addEventListener("visibilitychange", notify);
  return () => document.removeEventListener("visibilitychange", notify);
}

/** An EventSource does not tell why it was refused. */
async function refusalReason(url: string): Promise<Connection> {
  const response = await fetch(url).catch(() => undefined);
  response?.body?.cancel();
  if (response && noteStatus(response.status)) return "signed-out";
  return response?.status === 404 ? "gone" : "reconnecting";
}

/**
 * A browser allows six streams to one origin across all tabs, so a page has one, and a hidden tab
 * closes its stream and catches up when it is shown.
 */
export function useEventStream<Message>({ key, url, onMessage }: Stream<Message>): Connection {
  const [connection, setConnection] = useState<Connection>("fine");
  const visible = useSyncExternalStore(
    onVisibilityChange,
    () => !document.hidden,
    () => true,
  );
  const resumeUrl = useEffectEvent(url);
  const receive = useEffectEvent(onMessage);

  useEffect(() => {
    if (key === undefined || !visible) return;
    let stream: EventSource;
    let timer: number | undefined;
    let wanted = true;

    const connect = (): void => {
      stream = new EventSource(resumeUrl());
      stream.onopen = () => setConnection("fine");
      stream.onmessage = (message: MessageEvent<string>) => {
        if (receive(parseJsonOrThrow(message.data), key)) stream.close();
      };
      // The browser would give up after one bad answer, such as a proxy's during a restart.
      stream.onerror = async () => {
        const refused = stream.readyState === EventSource.CLOSED;
        stream.close();
        const state = refused ? await refusalReason(stream.url) : "reconnecting";
        if (!wanted) return;
        setConnection(state);
        if (state !== "gone") timer = window.setTimeout(connect, RECONNECT_MS);
      };
    };

    connect();
    return () => {
      wanted = false;
      stream.close();
      window.clearTimeout(timer);
      setConnection("fine");
    };
  }, [key, visible]);

  return connection;
}
