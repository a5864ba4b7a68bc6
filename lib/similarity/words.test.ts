import { expect, test } from "vitest";
import { keywordsOf, stemsOf, wordsOf } from "./words";

test.each(["get_user_id", "getUserId", "GetUserID", "get-user-id", "GET_USER_ID", "get.user id"])(
  "splits %s",
  (name) => expect(wordsOf(name)).toEqual(["get", "user", "id"]),
);

test("keeps acronyms, accents and other scripts", () => {
  expect(wordsOf("parseHTTPResponse userIDs v2")).toEqual(
    "parse http response user ids v 2".split(" "),
  );
  expect(wordsOf("Größe 날씨 天气")).toEqual(["größe", "날씨", "天", "气"]);
});

test("gives inflections one stem", () => {
  expect(stemsOf("searching orders")).toEqual(stemsOf("search_order"));
});

test("leaves grammar and numbers out of keywords", () => {
  expect(keywordsOf("What's our churn rate in 2026?")).toEqual(["churn", "rate"]);
});

test("reads an accent the same however it is encoded", () => {
  expect(wordsOf("Mare\u0301e")).toEqual(["mar\u00e9e"]);
});
