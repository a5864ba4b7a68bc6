import protobuf from "protobufjs";
import type { Json } from "@/lib/domain/json";
import { withoutBom } from "@/lib/domain/pasted-text";
import { decodeText } from "@/lib/utils/decode-text";
import { parseJsonOrThrow, stringifyJson } from "@/lib/utils/json";
import type { PartialSuccess } from "./partial-success";

/** The fields of OTLP's trace service that Whetstone reads or writes. A decoder skips all others. */
const MESSAGES = `
  syntax = "proto3";
  message Request { repeated ResourceSpans resource_spans = 1; }
  message ResourceSpans { repeated ScopeSpans scope_spans = 2; }
  message ScopeSpans { repeated Span spans = 2; }
  message Span {
    bytes trace_id = 1; bytes span_id = 2; bytes parent_span_id = 4; string name = 5;
    fixed64 start_time_unix_nano = 7; fixed64 end_time_unix_nano = 8;
    repeated KeyValue attributes = 9; uint32 dropped_attributes_count = 10;
    repeated Event events = 11; SpanStatus status = 15;
  }
  message Event { string name = 2; repeated KeyValue attributes = 3; }
  message SpanStatus { string message = 2; int32 code = 3; }
  message KeyValue { string key = 1; AnyValue value = 2; }
  message AnyValue {
    oneof value {
      string string_value = 1; bool bool_value = 2; int64 int_value = 3; double double_value = 4;
      ArrayValue array_value = 5; KeyValueList kvlist_value = 6;
    }
  }
  message ArrayValue { repeated AnyValue values = 1; }
  message KeyValueList { repeated KeyValue values = 1; }
  message Response { PartialSuccess partial_success = 1; }
  message PartialSuccess { int64 rejected_spans = 1; string error_message = 2; }
  message Failure { string message = 2; }
`;

type Reply = { partialSuccess?: PartialSuccess } | { message: string };

export type OtlpEncoding = {
  contentType: string;
  /** Gives the request in OTLP's JSON form. */
  decode: (body: Buffer) => Json;
  encode: (reply: Reply) => Uint8Array | string;
};

let root: protobuf.Root | undefined;

function messageType(name: string): protobuf.Type {
  root ??= protobuf.parse(MESSAGES).root;
  return root.lookupType(name);
}

export const OTLP_JSON: OtlpEncoding = {
  contentType: "application/json",
  decode: (body) => parseJsonOrThrow(withoutBom(decodeText(body, "The request"))),
  encode: (reply) => stringifyJson(reply),
};

export const OTLP_PROTOBUF: OtlpEncoding = {
  contentType: "application/x-protobuf",
  decode(body) {
    const type = messageType("Request");
    return type.toObject(type.decode(body), { longs: String, bytes: String, arrays: true });
  },
  encode: (reply) =>
    messageType("message" in reply ? "Failure" : "Response")
      .encode(reply)
      .finish(),
};
