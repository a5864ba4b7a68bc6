import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { createElement, Fragment, type ReactNode } from "react";

const SAFE_LINK = /^(https?:|mailto:)/i;

function all(tokens: Token[]): ReactNode {
  return createElement(Fragment, {}, ...tokens.map((token) => draw(token as MarkedToken)));
}

function row(cells: Tokens.TableCell[]): ReactNode {
  const drawn = cells.map(({ header, align, tokens }) =>
    createElement(header ? "th" : "td", { style: { textAlign: align ?? "left" } }, all(tokens)),
  );
  return createElement("tr", {}, ...drawn);
}

/** Only the elements listed here are rendered. Anything else, including raw HTML, stays text. */
function draw(token: MarkedToken): ReactNode {
  switch (token.type) {
    case "space":
    case "def":
      return null;
    case "br":
    case "hr":
      return createElement(token.type);
    case "blockquote":
    case "del":
    case "em":
    case "strong":
      return createElement(token.type, {}, all(token.tokens));
    case "heading":
      return createElement(`h${token.depth}`, {}, all(token.tokens));
    case "paragraph":
      return <p>{all(token.tokens)}</p>;
    case "text":
      return token.tokens ? all(token.tokens) : token.text;
    case "escape":
      return token.text;
    case "codespan":
      return <code>{token.text}</code>;
    case "code":
      return (
        <pre>
          <code>{token.text}</code>
        </pre>
      );
    case "list":
      return token.ordered ? (
        <ol start={Number(token.start)}>{all(token.items)}</ol>
      ) : (
        <ul>{all(token.items)}</ul>
      );
    case "list_item":
      return <li>{all(token.tokens)}</li>;
    case "table":
      return (
        <div className="overflow-x-auto">
          <table className="wrap-normal [&_:is(td,th)]:border [&_:is(td,th)]:px-2 [&_:is(td,th)]:py-1 [&_th]:bg-canvas [&_th]:font-medium">
            <thead>{row(token.header)}</thead>
            {createElement("tbody", {}, ...token.rows.map(row))}
          </table>
        </div>
      );
    case "link":
      if (!SAFE_LINK.test(token.href)) return all(token.tokens);
      return (
        <a href={token.href} target="_blank" rel="noreferrer nofollow" className="link">
          {all(token.tokens)}
        </a>
      );
    case "image":
      // Loading an image would send whatever the model put in its address to that host.
      return <span className="text-faint">[image{token.text && `: ${token.text}`}]</span>;
    default:
      return token.raw;
  }
}

function drawText(text: string): ReactNode {
  try {
    return all(Lexer.lex(text));
  } catch {
    // Thousands of nested quotes overflow the stack.
    return <p>{text}</p>;
  }
}

export default function Markdown({ text }: { text: string }): ReactNode {
  return (
    <div className="space-y-2 [&_:is(h1,h2,h3,h4,h5,h6,strong)]:font-semibold [&_:is(ol,ul)]:pl-5 [&_:not(pre)>code]:rounded [&_:not(pre)>code]:bg-hover [&_:not(pre)>code]:px-1 [&_blockquote]:border-l-2 [&_blockquote]:pl-3 [&_code]:font-mono [&_code]:text-xs [&_li]:marker:text-faint [&_ol]:list-decimal [&_p]:whitespace-pre-line [&_pre]:whitespace-pre-wrap [&_pre]:rounded-md [&_pre]:border [&_pre]:bg-canvas [&_pre]:p-2 [&_ul]:list-disc">
      {drawText(text)}
    </div>
  );
}
