import type { ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";

const COMPONENTS: Components = {
  // Loading an image would send whatever the model put in its address to that host.
  img: ({ alt }) => <span className="text-faint">[image{alt && `: ${alt}`}]</span>,
  a: ({ href, children }) => (
    <a href={href} target="_blank" rel="noreferrer nofollow" className="link">
      {children}
    </a>
  ),
};

/** Raw HTML in the text stays text. */
export default function Markdown({ text }: { text: string }): ReactNode {
  return (
    <div className="space-y-2 [&_:is(h1,h2,h3,h4,h5,h6,strong)]:font-semibold [&_:is(ol,ul)]:pl-5 [&_:not(pre)>code]:rounded [&_:not(pre)>code]:bg-hover [&_:not(pre)>code]:px-1 [&_blockquote]:border-l-2 [&_blockquote]:pl-3 [&_code]:font-mono [&_code]:text-xs [&_li]:marker:text-faint [&_ol]:list-decimal [&_p]:whitespace-pre-line [&_pre]:whitespace-pre-wrap [&_pre]:rounded-md [&_pre]:border [&_pre]:bg-canvas [&_pre]:p-2 [&_ul]:list-disc">
      <ReactMarkdown components={COMPONENTS}>{text}</ReactMarkdown>
    </div>
  );
}
